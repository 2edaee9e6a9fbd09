//! What a person means by the `Status:` of a queue entry.

use crate::notes;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Pending,
    Approved,
    /// With the reason, if the line gives one.
    Rejected(Option<String>),
    /// Neither a yes nor a no: nothing is guessed.
    Unclear,
}

const PENDING: &[&str] = &[
    "pending review",
    "pending",
    "awaiting",
    "waiting",
    "needs review",
    "in review",
    "under review",
    "unreviewed",
    "proposed",
    "open",
    "new",
    "待审核",
    "待审",
    "待定",
];
const APPROVED: &[&str] = &[
    "approved",
    "approve",
    "accepted",
    "accept",
    "agreed",
    "promoted",
    "lgtm",
    "已批准",
    "批准",
    "通过",
    "同意",
    "genehmigt",
    "angenommen",
    "aprobado",
    "aprobada",
    "aprovado",
    "aprovada",
    "承認済み",
    "承認",
    "одобрено",
    "принято",
];
const REJECTED: &[&str] = &[
    "rejected",
    "reject",
    "declined",
    "decline",
    "denied",
    "deny",
    "refused",
    "dismissed",
    "not approved",
    "not accepted",
    "won't do",
    "wontfix",
    "已拒绝",
    "拒绝",
    "驳回",
    "不批准",
    "不通过",
    "不同意",
    "abgelehnt",
    "rechazado",
    "rechazada",
    "rejeitado",
    "rejeitada",
    "却下",
    "отклонено",
];

/// Beside a date and names, a yes may go on only with these. Anything else may take it back.
const PLEASANTRIES: &[&str] = &[
    "by", "on", "today", "thanks", "thank", "you", "good", "great", "nice", "catch", "looks", "fine", "lgtm",
    "as", "is",
];

/// Not names, however they are written.
const DOUBTS: &[&str] = &[
    "if",
    "but",
    "once",
    "when",
    "after",
    "unless",
    "pending",
    "provided",
    "or",
    "not",
    "no",
    "wait",
    "only",
    "revoked",
    "withdrawn",
    "mistake",
    "accident",
];

pub fn read(status: &str) -> Answer {
    let words = from_first_word(status);
    let decoration = &status[..status.len() - words.len()];
    if let Some(rest) = after(words, PENDING) {
        // "Pending review → Approved": the old status was struck out or left standing.
        return by_words(from_first_word(rest)).unwrap_or(Answer::Pending);
    }
    by_words(words).unwrap_or_else(|| match words {
        _ if decoration.contains(['❌', '✗', '✘', '🚫', '⛔', '👎']) => {
            Answer::Rejected(reason(words))
        }
        "" if decoration.contains(['✅', '✓', '✔', '☑', '👍']) => Answer::Approved,
        "" => Answer::Pending,
        _ => Answer::Unclear,
    })
}

fn by_words(words: &str) -> Option<Answer> {
    // "No decision yet" and "OK to wait" answer nothing, so a short word must stand alone.
    let alone =
        |list| after(words, list).filter(|rest| !rest.trim_start().starts_with(char::is_alphanumeric));
    if let Some(rest) = after(words, APPROVED).or_else(|| alone(&["yes", "okay", "ok"])) {
        return Some(if is_only_a_signature(rest) { Answer::Approved } else { Answer::Unclear });
    }
    let rest = after(words, REJECTED).or_else(|| alone(&["no"]))?;
    Some(if rest.starts_with('?') { Answer::Unclear } else { Answer::Rejected(reason(rest)) })
}

fn is_only_a_signature(rest: &str) -> bool {
    let rest = undated(rest);
    let words = rest.split(|c: char| !c.is_alphanumeric() && !"-_'".contains(c));
    let words: Vec<_> = words.filter(|word| word.contains(char::is_alphabetic)).collect();
    let is_harmless = |(at, word): (usize, &&str)| {
        let is_name =
            word.starts_with(char::is_uppercase) || at > 0 && words[at - 1].eq_ignore_ascii_case("by");
        after(word, PLEASANTRIES).is_some()
            || is_name && after(word, DOUBTS).or(after(word, REJECTED)).is_none()
    };
    !rest.contains(['?', '？']) && words.iter().enumerate().all(is_harmless)
}

fn undated(text: &str) -> String {
    notes::find_date(text).map_or_else(|| text.to_owned(), |(date, _)| text.replace(&text[date], ""))
}

/// What follows the first of `phrases` that `text` begins with, as whole words in any letter case.
fn after<'a>(text: &'a str, phrases: &[&str]) -> Option<&'a str> {
    phrases.iter().find_map(|phrase| {
        let (start, rest) = text.split_at_checked(phrase.len())?;
        let ends_word = !rest.starts_with(|c: char| c.is_ascii_alphanumeric());
        (start.to_lowercase() == *phrase && ends_word).then_some(rest)
    })
}

fn from_first_word(text: &str) -> &str {
    text.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '`')
}

fn reason(rest: &str) -> Option<String> {
    let mut rest = rest.trim_start_matches(|c: char| " :：,，.;-–—→>❌".contains(c)).trim_end();
    if let Some(inside) = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        rest = inside;
    }
    let rest = after(rest, &["because", "reason"]).map_or(rest, |rest| rest.trim_start_matches([' ', ':']));
    // Who rejected it, and when, is not why.
    let undated = undated(rest);
    let words: Vec<_> =
        undated.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).collect();
    let is_stamp = matches!(words[..], [] | ["on"] | ["by", _] | ["by", _, "on"]);
    (!is_stamp).then(|| rest.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_yes_is_read_in_ordinary_spellings() {
        for status in [
            "✅ Approved",
            "approved",
            "APPROVED.",
            "⏳ Approved",
            "Approve",
            "accepted by Ada",
            "approved by ada, thanks",
            "Approved (Ada King, 2026-03-10)",
            "Одобрено",
            "✅",
            "Yes",
            "ok!",
            "Approved (2026-03-10)",
            "~~Pending review~~ Approved",
            "⏳ Pending review → approved",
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
            "❌ too vague",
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
        for status in ["⏳ Pending review", "pending approval", "Awaiting Ada", "", "⏳"] {
            assert_eq!(read(status), Answer::Pending, "{status}");
        }
        for status in [
            "Approved?",
            "Approved by mistake, rejecting",
            "Approved — Revoked",
            "Approved: no",
            "Approved, wait for Ada",
            "Approved for staging only",
            "承認しない",
            "approved if Ada agrees",
            "Approved / Rejected",
            "No decision yet",
            "Aproved",
            "unapproved",
            "✅ looked at it",
            "deferred",
        ] {
            assert_eq!(read(status), Answer::Unclear, "{status}");
        }
    }
}
