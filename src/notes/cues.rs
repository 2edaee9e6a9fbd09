//! What a heading or a label says about the text that follows it.

use super::words::{List, Scan, Words, is_blank, length};
use super::{dates, sift};
use crate::text::wording::is_cjk;

/// The most words that a heading or label may have beside the one that names lessons.
const TOPIC_WORDS: usize = 4;

/// What is announced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Lessons,
    /// A lesson after "Rule:".
    Rule,
    /// Lessons, unless the note tags the ones that it drew from them.
    Mistakes,
    /// Thoughts, of which those that give advice are lessons.
    Reflections,
}

impl Cue {
    /// The cue for text that stands near the announced lessons, but may not be one.
    pub fn weakened(self) -> Self {
        if self == Self::Mistakes { self } else { Self::Reflections }
    }
}

/// What a heading, or a line that introduces a list, is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Title<'a> {
    /// "Lessons learned".
    List(Cue),
    /// "Lesson: retries need a limit".
    Lesson(Cue, &'a str),
    /// "Root cause".
    Background,
    Other,
}

/// A heading without its numbering, symbols, entry id and date.
pub fn bare_title(text: &str) -> &str {
    let mut text = undecorated(text);
    if let Some((id, rest)) = text.strip_prefix('[').and_then(|open| open.split_once(']'))
        && id.contains(|c: char| c.is_ascii_digit())
    {
        text = rest;
    }
    let text = dates::take(text).1;
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || ".:)、 -–—".contains(c));
    if text[..text.len() - rest.len()].trim_end().ends_with(|c: char| c.is_ascii_digit())
        && !text.contains(':')
    {
        text
    } else {
        rest
    }
}

/// What follows a list marker that Markdown does not know: `1、`, `（2）`, `③`, `・` or `–`.
pub fn after_marker(text: &str) -> Option<&str> {
    let number = text.strip_prefix('（').unwrap_or(text);
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit() || "一二三四五六七八九十".contains(c));
    let numbered = rest.strip_prefix(['、', '）']).filter(|_| rest.len() < number.len());
    numbered
        .or_else(|| text.strip_prefix(|c| c == '・' || ('①'..='⑳').contains(&c)))
        .or(text.strip_prefix("– "))
}

/// `text` without the emoji and bullets in front of it.
pub fn undecorated(text: &str) -> &str {
    after_marker(text).unwrap_or(text).trim_start_matches(|c: char| {
        c.is_whitespace() || !c.is_ascii() && !c.is_alphanumeric() && !"“‘「『《（【«„¿¡".contains(c)
    })
}

pub fn title<'a>(text: &'a str, words: &Words) -> Title<'a> {
    if text.len() > 400 {
        return label(text, words).map_or(Title::Other, |(cue, lesson)| Title::Lesson(cue, lesson));
    }
    let scan = words.scan(text);
    if scan.is_empty() {
        return Title::Other;
    }
    let dashed = || text.split_once(['—', '–']).or(text.split_once(" - "));
    if let Some((name, lesson)) = field(text).or_else(dashed)
        && let Some(cue) = announced(&words.scan(name))
        && length(lesson) >= 3
        && !name.trim_end().ends_with(['s', 'S'])
    {
        return Title::Lesson(cue, lesson.trim());
    }
    if scan.is_qualified(List::Background) {
        return Title::Background;
    }
    if scan.has(List::Unrelated) && !scan.starts_with(List::Lessons) || scan.starts_with(List::Unrelated) {
        return Title::Other;
    }
    let is_short = length(text) <= 2 * TOPIC_WORDS;
    let names = |list| {
        scan.around(list)
            .any(|(before, after)| heads_phrase(before, after, words) && (is_short || is_blank(before)))
    };
    if scan.has(List::Plans) && !scan.has(List::Headings) {
        if names(List::Lessons) {
            Title::List(Cue::Reflections)
        } else if is_short {
            Title::Background
        } else {
            Title::Other
        }
    } else if names(List::Mistakes) || names(List::Lessons) && scan.starts_with(List::Failures) {
        Title::List(Cue::Mistakes)
    } else if names(List::Lessons) || scan.has(List::Headings) || scan.is_qualified(List::Labels) {
        Title::List(Cue::Lessons)
    } else if names(List::Reflections) || scan.is_qualified(List::Rules) {
        Title::List(Cue::Reflections)
    } else {
        Title::Other
    }
}

/// Reads a line that may introduce a list. It is prose, so it must be more exact than a heading.
pub fn lead_in<'a>(text: &'a str, words: &Words) -> Title<'a> {
    let name = text.trim_end_matches([':', '：']);
    if name.len() > 80 || name.contains([':', '：']) || length(name) > TOPIC_WORDS + 2 {
        return Title::Other;
    }
    let scan = words.scan(name);
    match title(name, words) {
        _ if announced(&scan) == Some(Cue::Rule) && !name.ends_with(['s', 'S']) => Title::List(Cue::Rule),
        Title::List(_)
            if !scan.names_field()
                && !scan.ends_with(List::Lessons)
                && !scan.starts_with(List::Lessons)
                && !scan.has(List::Headings) =>
        {
            Title::Other
        }
        title => title,
    }
}

/// Whether a word is what its phrase is about: "Deploy lesson" and "Lessons from the outage", but
/// not "Fixed the lesson parser".
fn heads_phrase(before: &str, after: &str, words: &Words) -> bool {
    let is_pause = |c: char| ":：—–-(（)）/&+|,，、·与和及".contains(c);
    let before = before.rsplit(is_pause).next().unwrap_or(before);
    let after = after.split(is_pause).next().unwrap_or(after).trim_start();
    let goes_on = || {
        let scan = words.scan(after);
        let is_participle = length(after) == 1 && after.trim_end().ends_with("ed");
        scan.starts_with(List::Connectives) || scan.is_qualified(List::Qualifiers) || is_participle
    };
    length(before) <= TOPIC_WORDS
        && (is_blank(after) || after.starts_with(is_cjk) && length(after) <= 1 || goes_on())
}

/// The name and value of `Name: value`.
pub fn field(text: &str) -> Option<(&str, &str)> {
    text.split_once([':', '：'])
        .filter(|(name, _)| name.len() <= 60 && !name.contains('"'))
        .map(|(name, value)| (name, value.trim_start()))
}

/// The lesson after a label that opens `text` or one of its sentences.
pub fn label<'a>(text: &'a str, words: &Words) -> Option<(Cue, &'a str)> {
    if let Some((name, lesson)) = text.strip_prefix(['[', '【']).and_then(|open| open.split_once([']', '】']))
        && name.len() < 20
        && words.scan(name).is(List::Lessons)
    {
        return Some((Cue::Lessons, lesson.trim_start_matches([':', '：', ' '])));
    }
    let dashed = |at: usize| {
        [" — ", " – ", " - "].into_iter().find_map(|dash| Some((&text[..at], text[at..].strip_prefix(dash)?)))
    };
    if let Some((name, lesson)) =
        text.bytes().take(20).enumerate().filter(|(_, byte)| *byte == b' ').find_map(|(at, _)| dashed(at))
        && words.scan(name).is_qualified(List::Lessons)
        && sift::advises(&words.scan(lesson))
    {
        return Some((Cue::Lessons, lesson));
    }
    if !text.contains(':') && !text.contains('：') {
        return None;
    }
    let (mut start, mut in_code) = (0, false);
    for (at, mark) in text.match_indices([':', '：', '`']) {
        in_code ^= mark == "`";
        if mark == "`" || in_code {
            continue;
        }
        let (clause, lesson) = (without_aside(&text[start..at]), &text[at + mark.len()..]);
        let name = clause
            .rsplit([
                '.', '!', '?', ';', '。', '！', '？', '；', ',', '，', '—', '–', '→', '(', '（', ']', '|',
            ])
            .next()
            .unwrap_or(clause);
        let name = name.rsplit(" - ").next().unwrap_or(name);
        if name.len() <= 60
            && !name.contains(['"', '“'])
            && !lesson.starts_with([':', '/'])
            && let Some(cue) = announced(&words.scan(name))
        {
            let in_brackets = clause[..clause.len() - name.len()].ends_with(['(', '（']);
            let lesson = if in_brackets {
                lesson.rsplit_once([')', '）']).map_or(lesson, |(inside, _)| inside)
            } else {
                lesson
            };
            return Some((cue, lesson.trim()));
        }
        start = at + mark.len();
    }
    None
}

/// "Lesson" of "Lesson (again)".
pub fn without_aside(name: &str) -> &str {
    let aside = name.trim_end().strip_suffix([')', '）']).and_then(|open| open.rsplit_once(['(', '（']));
    aside.map_or(name, |(name, _)| name)
}

/// What a label announces. Any topic may stand before "lesson", but "rule" has too many other
/// senses for that ("update rule", "firewall rule").
fn announced(name: &Scan) -> Option<Cue> {
    let about_topic = || {
        name.around(List::Lessons)
            .any(|(before, after)| is_blank(after) && length(before) < TOPIC_WORDS && !before.contains("'s "))
    };
    if name.has(List::Rules)
        && name.is_made_of(&[List::Rules, List::Labels, List::Remedies, List::Qualifiers])
    {
        Some(Cue::Rule)
    } else if name.is_qualified(List::Lessons)
        || name.is_qualified(List::Labels)
        || about_topic() && !name.has(List::Unrelated)
    {
        Some(Cue::Lessons)
    } else {
        None
    }
}
