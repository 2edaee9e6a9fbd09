//! Why a step was taken, and the one place where that is written as words and read back.
//!
//! Format 1 keeps these reasons as English, so the phrases here are frozen.

use std::fmt;

use super::{Action, Id, Review};

const BORN: &str = "born from outcomes: ";
const DECLARED_AS: &str = "worded in the configuration as ";
const NO_COMMENT: &str = "closed without a comment";
const PULL_REOPENED: &str = "its pull request was reopened";
const LINE_DELETED: &str = "its line was deleted from ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Detail {
    /// For people. Nothing depends on what they say.
    Words(String),
    /// A guardrail failed as often as `numbers` says.
    BornFromOutcomes {
        numbers: String,
        declared_as: Option<Id>,
    },
    /// The configuration gives its guardrail the wording with this id.
    DeclaredAs(Id),
    PullClosed {
        comment: Option<String>,
        pull: PullLink,
    },
    PullReopened(PullLink),
    /// Another record became part of this one.
    Absorbed {
        id: Id,
        review: Review,
        title: String,
    },
    /// A person took the rule that they had written by hand out of this file.
    LineDeleted(String),
}

/// The address of a pull request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PullLink(pub String);

impl PullLink {
    /// What names a pull request for good, since a repository can be renamed.
    pub fn number(&self) -> Option<u64> {
        let mut parts = self.0.rsplit('/');
        parts.next()?.parse().ok().filter(|_| matches!(parts.next(), Some("pull" | "pulls")))
    }
}

impl Detail {
    /// What a step that did `action` means by `text`. Writing it gives `text` again.
    pub(super) fn read(action: Action, text: String) -> Self {
        let typed = match action {
            Action::Proposed | Action::Declared => read_declaration(&text),
            Action::Rejected | Action::Declined => read_pull(&text).map(|(comment, pull)| Self::PullClosed {
                comment: (comment != NO_COMMENT).then(|| comment.to_owned()),
                pull,
            }),
            Action::Reopened => read_pull(&text).map(|(_, pull)| Self::PullReopened(pull)),
            Action::Merged => read_absorbed(&text),
            Action::Requested | Action::Retired => {
                text.strip_prefix(LINE_DELETED).map(|file| Self::LineDeleted(file.to_owned()))
            }
            Action::Approved | Action::Edited | Action::Withdrawn | Action::Moved => None,
        };
        typed.filter(|typed| typed.to_string() == text).unwrap_or(Self::Words(text))
    }

    /// The id of the wording that the configuration had then.
    pub fn declared_as(&self) -> Option<Id> {
        match self {
            Self::DeclaredAs(id) => Some(*id),
            Self::BornFromOutcomes { declared_as, .. } => *declared_as,
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Words(words) if words.is_empty())
    }
}

/// The reason that a record gives for the closure of its pull request.
pub fn closure_reason(comment: Option<&str>) -> &str {
    comment.unwrap_or(NO_COMMENT)
}

fn read_declaration(text: &str) -> Option<Detail> {
    let declared_as = |text: &str| text.strip_prefix(DECLARED_AS)?.parse().ok();
    let Some(rest) = text.strip_prefix(BORN) else { return declared_as(text).map(Detail::DeclaredAs) };
    let declared =
        rest.rsplit_once("; ").and_then(|(numbers, last)| Some((numbers, Some(declared_as(last)?))));
    let (numbers, declared_as) = declared.unwrap_or((rest, None));
    Some(Detail::BornFromOutcomes { numbers: numbers.to_owned(), declared_as })
}

fn read_pull(text: &str) -> Option<(&str, PullLink)> {
    let (words, address) = text.strip_suffix(')')?.rsplit_once(" (")?;
    Some((words, PullLink(address.to_owned()))).filter(|(_, pull)| pull.number().is_some())
}

fn read_absorbed(text: &str) -> Option<Detail> {
    let (id, rest) = text.split_once(" (")?;
    let (review, title) = rest.split_once("): ")?;
    Some(Detail::Absorbed { id: id.parse().ok()?, review: review.parse().ok()?, title: title.to_owned() })
}

impl<T: Into<String>> From<T> for Detail {
    fn from(words: T) -> Self {
        Self::Words(words.into())
    }
}

impl fmt::Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words(words) => f.write_str(words),
            Self::BornFromOutcomes { numbers, declared_as: None } => write!(f, "{BORN}{numbers}"),
            Self::BornFromOutcomes { numbers, declared_as: Some(id) } => {
                write!(f, "{BORN}{numbers}; {DECLARED_AS}{id}")
            }
            Self::DeclaredAs(id) => write!(f, "{DECLARED_AS}{id}"),
            Self::PullClosed { comment, pull } => {
                write!(f, "{} ({})", closure_reason(comment.as_deref()), pull.0)
            }
            Self::PullReopened(pull) => write!(f, "{PULL_REOPENED} ({})", pull.0),
            Self::Absorbed { id, review, title } => write!(f, "{id} ({review}): {title}"),
            Self::LineDeleted(file) => write!(f, "{LINE_DELETED}{file}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_phrases_of_format_1_keep_their_meaning() {
        let id: Id = "L-7k3f9q2m".parse().unwrap();
        let pull = || PullLink("https://example.com/a/b/pulls/7".to_owned());
        for (action, text, detail) in [
            (
                Action::Declared,
                "born from outcomes: 3 failed; threshold 20%; worded in the configuration as L-7k3f9q2m",
                Detail::BornFromOutcomes { numbers: "3 failed; threshold 20%".into(), declared_as: Some(id) },
            ),
            (Action::Declared, "worded in the configuration as L-7k3f9q2m", Detail::DeclaredAs(id)),
            (
                Action::Rejected,
                "closed without a comment (https://example.com/a/b/pulls/7)",
                Detail::PullClosed { comment: None, pull: pull() },
            ),
            (
                Action::Declined,
                "Not now (later) (https://example.com/a/b/pulls/7)",
                Detail::PullClosed { comment: Some("Not now (later)".into()), pull: pull() },
            ),
            (
                Action::Reopened,
                "its pull request was reopened (https://example.com/a/b/pulls/7)",
                Detail::PullReopened(pull()),
            ),
            (
                Action::Merged,
                "L-7k3f9q2m (rejected): Call f(x): twice",
                Detail::Absorbed { id, review: Review::Rejected, title: "Call f(x): twice".into() },
            ),
        ] {
            assert_eq!(Detail::read(action, text.to_owned()), detail);
        }
    }

    #[test]
    fn a_persons_reason_is_only_words() {
        for text in ["born from outcomes: no", "too vague (see above)", "L-7k3f9q2m (rejected): twin"] {
            assert_eq!(Detail::read(Action::Rejected, text.to_owned()), Detail::from(text));
        }
    }
}
