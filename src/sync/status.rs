//! What a person means by the `Status:` of a queue entry: a plain yes, a no with its reason, or nothing new.

use crate::notes;
use crate::text::words;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Pending,
    Approved,
    /// With the reason, if the line gives one.
    Rejected(Option<String>),
    /// Anything else. Nothing is guessed.
    Unclear,
}

/// The marks that may stand before each answer.
const PENDING_MARKS: &str = "⏳⌛";
const YES_MARKS: &str = "✅✓✔☑👍";
const NO_MARKS: &str = "❌✗✘🚫⛔👎";
/// The most words of a name after "by".
const NAME_WORDS: usize = 3;

pub fn read(status: &str) -> Answer {
    let words = status.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '`');
    let marks: Vec<_> = status[..status.len() - words.len()]
        .chars()
        .filter(|c| !c.is_whitespace() && *c != '\u{FE0F}')
        .collect();
    let rest = |list: &str, allowed: &str| {
        let is_marked_so = marks.iter().all(|mark| allowed.contains(*mark));
        after(words, list).or(words.is_empty().then_some("")).filter(|_| is_marked_so)
    };
    if rest("pending", PENDING_MARKS).is_some_and(|rest| rest.trim_matches([' ', '.', '…']).is_empty()) {
        Answer::Pending
    } else if rest("yes", YES_MARKS).is_some_and(is_signature) {
        Answer::Approved
    } else {
        // "No decision yet" answers nothing, so the short word needs a mark before its reason.
        let short = || {
            rest("short-no", NO_MARKS).filter(|rest| !rest.trim_start().starts_with(char::is_alphanumeric))
        };
        let is_in_doubt = |rest: &&str| {
            rest.trim_start().starts_with(['?', '？', '/', '~', '→', '>'])
                || rest.trim_start().starts_with("->")
        };
        rest("no", NO_MARKS)
            .or_else(short)
            .filter(|rest| !is_in_doubt(rest))
            .map_or(Answer::Unclear, |rest| Answer::Rejected(reason(rest)))
    }
}

/// Whether `text` is no more than `by NAME` and a date, in either order.
fn is_signature(text: &str) -> bool {
    let undated = notes::find_date(text)
        .map_or_else(|| text.to_owned(), |(date, _)| text.replacen(&text[date], ",", 1));
    let parts = undated.split([',', '(', ')', '—', '–', ':', '!', '。']).map(|part| {
        part.split_whitespace().filter(|word| !matches!(*word, "." | "-" | "on")).collect::<Vec<_>>()
    });
    let is_name = |name: &[&str]| {
        let is_part = |word: &&str| {
            word.chars().all(|c| c.is_alphanumeric() || "@.-_'".contains(c))
                && after(word, "no-names").is_none()
                && (name.len() == 1 || !word.starts_with(char::is_lowercase))
        };
        (1..=NAME_WORDS).contains(&name.len()) && name.iter().all(is_part)
    };
    match &parts.filter(|words| !words.is_empty()).collect::<Vec<_>>()[..] {
        [] => true,
        [words] => words[0].eq_ignore_ascii_case("by") && is_name(&words[1..]),
        _ => false,
    }
}

/// What follows the longest phrase of the list `[status.NAME]` that `text` begins with, as whole words.
fn after<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let phrases = words::of("status").filter(|(list, _)| *list == name);
    let rests = phrases.filter_map(|(_, phrase)| {
        let (start, rest) = text.split_at_checked(phrase.len())?;
        (start.to_lowercase() == phrase && !rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
            .then_some(rest)
    });
    rests.min_by_key(|rest| rest.len())
}

fn reason(rest: &str) -> Option<String> {
    let mut rest = rest.trim_start_matches(|c: char| " :：,，.;-–—❌".contains(c)).trim_end();
    if let Some(inside) = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        rest = inside;
    }
    let rest = after(rest, "because").map_or(rest, |rest| rest.trim_start_matches([' ', ':']));
    // Who rejected it, and when, is not why.
    (!is_signature(rest)).then(|| rest.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_yes_may_have_a_name_and_a_date() {
        for status in [
            "✅ Approved",
            "approved",
            "APPROVED.",
            "Approve",
            "accepted by Ada",
            "approved by ada",
            "Approved by Ada King, 2026-03-10",
            "Approved on 2026-03-10 by @ada",
            "Одобрено",
            "✅",
            "Yes",
            "ok!",
            "Approved (2026-03-10)",
            "已批准",
        ] {
            assert_eq!(read(status), Answer::Approved, "{status}");
        }
    }

    #[test]
    fn a_no_keeps_its_reason() {
        for status in [
            "❌ Rejected: too vague",
            "rejected — too vague",
            "REJECTED (too vague)",
            "Rejected because too vague",
            "declined, too vague",
            "No: too vague",
            "不通过：too vague",
            "Not approved - too vague",
            "Rejected. Reason: too vague",
        ] {
            assert_eq!(read(status), Answer::Rejected(Some("too vague".to_owned())), "{status}");
        }
        for status in ["Rejected", "❌", "rejected:", "Rejected by Ada", "Rejected on 2026-03-10"] {
            assert_eq!(read(status), Answer::Rejected(None), "{status}");
        }
    }

    #[test]
    fn nothing_else_is_a_decision() {
        for status in ["⏳ Pending review", "pending approval", "", "⏳"] {
            assert_eq!(read(status), Answer::Pending, "{status}");
        }
        for status in [
            "~~Approved~~",
            "[ ] Approved",
            "❌ Approved",
            "⏳ Approved",
            "✅ Rejected: why",
            "Approve Tomorrow",
            "Approved (Conditional)",
            "Accept Maybe",
            "Approved, Except In Production",
            "Awaiting approve",
            "~~Rejected~~ Approved",
            "Rejected → Approved",
            "Pending review → approved",
            "Approved?",
            "Approved by mistake",
            "Approved by Ada, Except In Production",
            "Approved by Ada If Tested",
            "Approved: no",
            "承認しない",
            "No decision yet",
            "Aproved",
            "✅ looked at it",
            "deferred",
        ] {
            assert_eq!(read(status), Answer::Unclear, "{status}");
        }
    }
}
