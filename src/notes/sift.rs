//! Tells a lesson from the other things that stand where lessons do.

use super::cues::Cue;
use super::findings::Reason;
use super::words::{List, Scan, Words, is_blank, length};
use crate::lesson::Id;
use crate::text::wording::is_cjk;

/// In more words than this, a "must" or "never" somewhere does not make the text advice.
pub const LONGEST_ASIDE: usize = 50;

/// Why a tagged line is no lesson. Its writer said that it is one, so little counts against it.
pub fn tagged(text: &str, words: &Words) -> Option<Reason> {
    if !text.contains(char::is_alphanumeric) {
        Some(Reason::Fragment)
    } else if is_placeholder(text) || text.len() < 60 && is_only_filler(&words.scan(text)) {
        Some(Reason::Filler)
    } else {
        None
    }
}

/// Why untagged text that `cue` announced is no lesson.
pub fn untagged(text: &str, words: &Words, cue: Cue) -> Option<Reason> {
    let needs_advice = cue == Cue::Reflections;
    let scan = words.scan(text);
    let advises = advises(&scan);
    Some(if is_packet_row(text) {
        Reason::OwnOutput
    } else if is_placeholder(text)
        || is_only_filler(&scan)
        || !advises
            && (scan.starts_with(List::Filler) && !scan.text.contains(" without ") || says_none(&scan))
    {
        Reason::Filler
    } else if !advises && scan.around(List::Credentials).any(|(_, after)| after.starts_with([':', '：'])) {
        Reason::Login
    } else if is_tool_output(text) && (!advises || text.starts_with(['{', '['])) {
        Reason::ToolOutput
    } else if text.ends_with([':', '：'])
        || length(text) < shortest(text, advises)
        || scan.starts_with(List::Continuations)
        || is_contents_entry(text)
    {
        Reason::Fragment
    } else if advises && !(needs_advice && (length(text) > LONGEST_ASIDE || scan.has(List::Progress))) {
        return None;
    } else if text.ends_with(['?', '？']) && !text.contains(['.', '。']) {
        Reason::Question
    } else if scan.starts_with(List::Status) && cue != Cue::Mistakes
        || scan.has(List::Progress)
        || text.starts_with(['✅', '☑', '✔', '⏳'])
        || text.ends_with(['✅', '✓'])
    {
        Reason::Status
    } else if needs_advice {
        Reason::NoAdvice
    } else {
        return None;
    })
}

/// A link to the heading that has its own words, as in "Slow labels (#slow-labels)".
fn is_contents_entry(text: &str) -> bool {
    let letters = |part: &str| {
        part.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>()
    };
    let link = text.strip_suffix(')').and_then(|open| open.rsplit_once(" (#"));
    link.is_some_and(|(words, anchor)| letters(words) == letters(anchor))
}

/// The fewest words of an untagged lesson. Six Chinese characters are more often a topic than a sentence.
fn shortest(text: &str, advises: bool) -> usize {
    if advises { 2 } else { 3 + usize::from(text.contains(is_cjk)) }
}

/// Whether the text says what to do: it has a word like "never", or a clause opens with a command.
pub fn advises(scan: &Scan) -> bool {
    scan.has(List::Advice) || has_command(scan)
}

pub fn has_command(scan: &Scan) -> bool {
    scan.around(List::Imperatives).any(|(before, after)| {
        let opens_clause = is_blank(before)
            || before.trim_end().ends_with(['.', ':', ';', ',', '—', '–', '→', '：', '，', '。', '；'])
            || before.ends_with(" - ");
        let is_subject = [" is ", " are ", " was ", " were "].iter().any(|verb| after.starts_with(verb));
        opens_clause && !after.starts_with([':', '-', '.']) && !is_blank(after) && !is_subject
    })
}

/// "None" and "No new lessons today", but not "No new dependencies".
fn is_only_filler(scan: &Scan) -> bool {
    scan.is_qualified(List::Empty)
        || scan.starts_with(List::Filler)
            && scan.is_made_of(&[List::Filler, List::Lessons, List::Rules, List::Qualifiers])
}

/// "None (no tasks today)", or a field whose value is that.
fn says_none(scan: &Scan) -> bool {
    scan.around(List::Empty).any(|(before, after)| {
        (is_blank(before) || before.trim_end().ends_with([':', '：']))
            && (is_blank(after)
                || is_blank(before) && is_report_of_none(after)
                || after.starts_with(['.', ',', '（', '。', '，'])
                || [" (", " - ", " —", " –"].iter().any(|pause| after.starts_with(pause)))
    })
}

/// Whether "None" goes on as in "None written today", and not as in "None of the tests ran".
fn is_report_of_none(after: &str) -> bool {
    let clause = after.split(['.', ',', ';', '—', '(']).next().unwrap_or_default();
    length(clause) <= 3
        && ["today", "yet", "so far", "this session", "this run"]
            .iter()
            .any(|when| clause.trim_end().ends_with(when))
}

/// What a template has in place of a lesson: `<what you learned>`, `{{lesson}}`, `(fill in)`.
fn is_placeholder(text: &str) -> bool {
    // A template may also list the severities to choose from.
    let text =
        text.rsplit_once(" (").filter(|(_, aside)| aside.contains(['/', '|'])).map_or(text, |(text, _)| text);
    [('<', '>'), ('{', '}'), ('[', ']'), ('(', ')'), ('（', '）')].iter().any(|&(open, close)| {
        text.starts_with(open)
            && !text.contains(['"', '!', '_'])
            && text.ends_with(close)
            && !text.trim_end_matches(close).contains(close)
    })
}

fn is_packet_row(text: &str) -> bool {
    text.split_once(" [").is_some_and(|(id, rest)| {
        id.parse::<Id>().is_ok() && (rest.starts_with("ADVISE") || rest.starts_with("CHECK"))
    })
}

/// Logs, JSON, bare addresses and rows of figures.
fn is_tool_output(text: &str) -> bool {
    const OPENINGS: &[&str] = &[
        "{\"",
        "[{",
        "$ ",
        "traceback (",
        "error:",
        "error[",
        "warning:",
        "fatal:",
        "npm err",
        "exit code",
        "[info",
        "[warn",
        "[error",
        "[debug",
        "heartbeat_ok",
        "no_reply",
    ];
    let count = |test: fn(&char) -> bool| text.chars().filter(test).count();
    OPENINGS
        .iter()
        .any(|opening| text.get(..opening.len()).is_some_and(|start| start.eq_ignore_ascii_case(opening)))
        || count(char::is_ascii_digit) > count(|c| c.is_alphabetic())
        || text.starts_with('`') && text.ends_with('`') && !text.trim_matches('`').contains('`')
}
