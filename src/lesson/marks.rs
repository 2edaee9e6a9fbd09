//! The marks around a lesson's words: its tag, severity and citation.

use super::{Severity, Tag};
use crate::text::markdown::prose_matches;

/// No tag, severity or citation is longer than this, brackets aside.
const LONGEST: usize = 64;

/// A line taken apart.
#[derive(Debug, Default, PartialEq)]
pub struct Marked {
    pub text: String,
    pub tag: Option<Tag>,
    pub severity: Option<Severity>,
    /// The id, or start of one, in `(same as L-…)`.
    pub cites: Option<String>,
}

/// Takes a leading `[TAG]`, and any `(severity: …)` and `(same as …)`, off a line.
pub fn split(line: &str) -> Marked {
    let mut marked = Marked::default();
    let mut line = line.trim();
    if let Some((tag, severity, after)) = leading_tag(line) {
        (marked.tag, marked.severity, line) = (Some(tag), severity, after);
    }
    let (mut text, mut done) = (String::with_capacity(line.len()), 0);
    for open in prose_matches(line, &['(', '（', '[']) {
        if let Some((inside, after)) = bracketed(&line[open..], &[')', '）', ']'])
            && open >= done
            && read_aside(inside, &mut marked)
        {
            text.push_str(line[done..open].trim_end());
            done = line.len() - after.len();
        }
    }
    // A stop on either side of a closing aside is one stop.
    text.push_str(if text.ends_with('.') && &line[done..] == "." { "" } else { &line[done..] });
    let text = text.trim();
    // Without brackets, a severity counts only as a closing remark: `… — severity: high`.
    let remark = text.trim_end_matches('.').rsplit_once(['.', ',', ';', '|', '-', '–', '—', '。']);
    marked.text = match remark {
        Some((head, tail))
            if tail.contains(':') && !tail.contains(['`', '(']) && read_aside(tail, &mut marked) =>
        {
            head.trim_end_matches([' ', '-'])
        }
        _ => text,
    }
    .to_owned();
    marked
}

/// Reads `[RULE]` or `[RULE:HIGH]` at the start of `text`, and gives what follows it.
pub fn leading_tag(text: &str) -> Option<(Tag, Option<Severity>, &str)> {
    let (inside, after) = bracketed(text.starts_with('[').then_some(text)?, &[']'])?;
    let mut words = inside
        .split([':', ',', '/', '|', '-', ' '])
        .filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("severity"));
    let name = words.next()?;
    let tag = [Tag::Rule, Tag::Pattern, Tag::Heuristic]
        .into_iter()
        .find(|tag| tag.as_str().eq_ignore_ascii_case(name))?;
    let severity = words.next().map(str::parse).transpose().ok()?;
    words.next().is_none().then(|| (tag, severity, after.trim_start_matches([':', '：']).trim_start()))
}

/// The text inside and after the bracket that `text` opens with, if it closes soon.
fn bracketed<'a>(text: &'a str, closing: &[char]) -> Option<(&'a str, &'a str)> {
    let mut chars = text.chars();
    chars.next()?;
    let rest = chars.as_str();
    let (at, close) = rest.char_indices().take(LONGEST).find(|(_, c)| closing.contains(c))?;
    Some((&rest[..at], &rest[at + close.len_utf8()..]))
}

/// The level in `: 🔴 high — lost jobs`. In `high means paging`, the word is only talked about.
fn level_in(text: &str) -> Option<Severity> {
    let text = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let (word, remark) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    word.parse().ok().filter(|_| !remark.trim_start().starts_with(char::is_alphanumeric))
}

/// Takes the marks from an aside that holds nothing else, but for a remark on the severity.
fn read_aside(inside: &str, marked: &mut Marked) -> bool {
    let (mut severity, mut cites) = (None, None);
    for part in inside.to_lowercase().split([',', ';']).map(str::trim) {
        let bare = |value: &str| value.trim_matches([':', '：', '=', ' ', '`']).to_owned();
        let level = part.strip_prefix("severity").or(part.strip_suffix(" severity"));
        let id = part.strip_prefix("same as").or(part.strip_prefix("same-as")).map(bare);
        let digits = id.as_deref().and_then(|id| id.strip_prefix("l-"));
        if let Some(level) = level.and_then(level_in) {
            severity = Some(level);
        } else if let Some(digits) = digits.filter(|digits| {
            (1..=8).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_alphanumeric())
        }) {
            cites = Some(format!("L-{digits}"));
        } else if severity.is_none() {
            return false;
        }
    }
    marked.severity = severity.or(marked.severity);
    marked.cites = cites.or(marked.cites.take());
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_severity_is_taken_off() {
        for line in [
            "[RULE] Pin it (severity: HIGH)",
            "[rule]: Pin it (Severity = high)",
            "[RULE] Pin (severity: high) it",
            "[RULE] Pin it [severity: high]",
            "[RULE] Pin it（severity：high）",
            "[RULE] Pin it (high severity)",
            "[RULE] Pin it — severity: HIGH",
            "[RULE] Pin it. Severity: high.",
            "[RULE:HIGH] Pin it",
            "[RULE] Pin it (severity: 🔴 HIGH — lost jobs)",
            "[RULE] Pin it (severity: high, seen twice)",
            "[RULE - HIGH] Pin it",
            "[RULE, severity: high] Pin it",
        ] {
            let expected = Marked {
                text: "Pin it".into(),
                tag: Some(Tag::Rule),
                severity: Some(Severity::High),
                cites: None,
            };
            assert_eq!(split(line), expected, "{line}");
        }
    }

    #[test]
    fn a_citation_is_an_id_or_the_start_of_one() {
        assert_eq!(split("Pin it (same as L-7K3F9Q2M)").cites.as_deref(), Some("L-7k3f9q2m"));
        let both = split("Pin it (severity: low; same as `L-7k3`)");
        assert_eq!(
            (both.text.as_str(), both.severity, both.cites.as_deref()),
            ("Pin it", Some(Severity::Low), Some("L-7k3"))
        );
    }

    #[test]
    fn words_that_only_resemble_marks_stay() {
        for line in [
            "Call `log(severity: high)` first",
            "Page someone on severity: high",
            "Pin it (severity: huge)",
            "Pin it (severity high means paging)",
            "Pin it (same as L-shaped desks)",
            "Pin it (see above (twice))",
            "[rule of three] Pin it",
            "[untagged] Pin it",
        ] {
            assert_eq!(split(line), Marked { text: line.into(), ..Marked::default() });
        }
    }
}
