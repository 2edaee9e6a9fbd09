//! Finds lines that were meant as tagged lessons and would not be read as such.

use super::findings::Findings;
use super::outline::{self, Kind, Outline};
use super::words::{Words, is_blank};
use super::{Settings, front, quoted, tagged};
use crate::lesson::{Tag, marks};

const TAGS: [Tag; 3] = [Tag::Rule, Tag::Pattern, Tag::Heuristic];

/// Words that are one slip away from a tag, and that people put in brackets on purpose.
const OTHER_WORDS: &[&str] = &["role", "rude", "mule", "rune", "ruler", "patent", "lantern"];

#[derive(Clone, Debug, PartialEq)]
pub struct Lint {
    pub line: usize,
    pub kind: LintKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LintKind {
    /// `[RULES]`, `[PATERN]`.
    MistypedTag,
    /// The right word, with wrong brackets, severity or citation.
    MalformedTag,
}

/// The faulty tags in a Markdown file.
pub fn lint(text: &str, settings: &Settings) -> Vec<Lint> {
    if text.len() as u64 > super::MAX_NOTE_BYTES {
        return Vec::new();
    }
    let (words, text) = (&Words::new(settings), outline::uniform(text));
    let mut unused = Findings::new("");
    let body = quoted::blank_out(&text, front::split(&text, words).end, &mut unused);
    let Ok(mut outline) = Outline::parse(&body, words) else { return Vec::new() };
    quoted::drop_requoted(&mut outline, words, &mut unused);
    let blocks =
        outline.blocks.iter().filter(|block| !matches!(block.kind, Kind::Code { .. } | Kind::Quotation));
    blocks
        .filter_map(|block| {
            let text = outline.text(block);
            let (kind, message) = match tagged::find(text, words) {
                Some(at) => (LintKind::MalformedTag, faulty_marks(&text[at..])?),
                None => {
                    faulty_tag(text.trim_start_matches(|c: char| !c.is_alphabetic() && !"[【`".contains(c)))?
                }
            };
            Some(Lint { line: block.line, kind, message })
        })
        .collect()
}

/// What is wrong with the severity or citation of a tagged line.
fn faulty_marks(line: &str) -> Option<String> {
    let text = marks::split(line).text.to_lowercase();
    let (_, aside) = text.rsplit_once('(').filter(|(before, _)| before.matches('`').count() % 2 == 0)?;
    // A template lists the choices: `(severity: HIGH/MEDIUM/LOW)`.
    if aside.starts_with("severity:") && !aside.contains(['/', '|']) {
        Some("the severity is not read; write (severity: LOW), MEDIUM, HIGH or CRITICAL".to_owned())
    } else if aside.starts_with("same as l-") {
        Some("the citation is not read; write (same as L-…) with the lesson's id".to_owned())
    } else {
        None
    }
}

/// What is wrong with a line that opens with something like a tag.
fn faulty_tag(line: &str) -> Option<(LintKind, String)> {
    let inside = line.strip_prefix(['[', '【']).map(str::trim_start);
    let rest = inside.unwrap_or(line);
    let (word, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphabetic).count());
    let lower = word.get(..word.len().min(16))?.to_ascii_lowercase();
    let slips = |tag: &Tag| strsim::osa_distance(&lower, tag.as_str());
    let tag = TAGS.into_iter().find(|tag| slips(tag) <= 1 + usize::from(*tag != Tag::Rule))?;
    let right = format!("[{}]", tag.as_str().to_uppercase());
    let closed = after.split_once([']', '】']).filter(|(within, _)| within.len() < 24);
    // In lower case, a word in brackets is more often a topic, as in `[rules] Updated the linter`.
    let is_shouted = !word.contains(char::is_lowercase);
    if is_blank(after) || marks::leading_tag(line).is_some() {
        None
    } else if slips(&tag) > 0 {
        let is_topic = !is_shouted && lower.strip_suffix('s') == Some(tag.as_str())
            || OTHER_WORDS.contains(&lower.as_str());
        (inside.is_some()
            && !is_topic
            && closed.is_some_and(|(within, _)| within.is_empty() || within.starts_with(':')))
        .then(|| (LintKind::MistypedTag, format!("[{word}] is not a tag; did you mean {right}?")))
    } else {
        let message = match (inside, closed) {
            (Some(_), Some((within, _))) if within.starts_with(':') => format!(
                "the severity is not read; write {right} and (severity: LOW), MEDIUM, HIGH or CRITICAL"
            ),
            (Some(_), None) if is_shouted => format!("the tag is not closed; write {right}"),
            (Some(_), Some(("", _))) => format!("the brackets are not read; write {right}"),
            (None, Some(("", _))) => format!("the tag is not opened; write {right}"),
            _ => return None,
        };
        Some((LintKind::MalformedTag, message))
    }
}
