//! Cuts a paragraph into sentences that can each be removed alone.

use std::ops::Range;

use pulldown_cmark::Event;

use super::Inline;
use crate::text::{markdown, wording};

/// A stop after one of these ends no sentence.
const ABBREVIATIONS: [&str; 9] = ["e.g", "i.e", "etc", "vs", "cf", "incl", "approx", "z.b", "ex"];

/// A sentence that opens with one of these makes no sense without the one before it.
const REFERS_BACK: [&str; 9] = ["it", "it's", "its", "they", "that", "otherwise", "instead", "then", "doing"];

/// Nobody wraps prose narrower than this, so a shorter line was ended on purpose.
const NARROWEST_WRAP: usize = 60;

/// Each sentence's text, and its place in `source`.
pub fn split(source: &str, inline: &[Inline<'_>]) -> Vec<(String, Range<usize>)> {
    let mut sentences = Sentences::default();
    // A cut inside emphasis or a link would leave half of its marks behind.
    let mut depth = 0;
    let mut line_start = inline.first().map_or(0, |(_, range)| range.start);
    for (place, (event, range)) in inline.iter().enumerate() {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        let next = inline.get(place + 1).map(|(_, next)| next.start);
        match (event, next) {
            (Event::SoftBreak | Event::HardBreak, Some(next)) => {
                let line = source.get(std::mem::replace(&mut line_start, next)..range.start);
                if depth == 0 && line_ends_sentence(line.unwrap_or_default(), &source[next..]) {
                    sentences.end();
                } else {
                    sentences.text.push(' ');
                }
            }
            (Event::Text(text), _) if depth == 0 && **text == source[range.clone()] => {
                let mut done = 0;
                for (at, stop) in text.match_indices(['.', '!', '?', '。', '！', '？']) {
                    let end = at + stop.len();
                    let rest = &source[range.start + end..];
                    let is_set_off = !stop.is_ascii() || rest.starts_with(' ');
                    if is_set_off
                        && ends_in_stop(&text[..end])
                        && opens_sentence(rest.trim_start_matches(' '))
                    {
                        sentences.push_plain(&text[done..end], range.start + done);
                        sentences.end();
                        done = end;
                    }
                }
                sentences.push_plain(&text[done..], range.start + done);
            }
            _ => {
                markdown::push_text(&mut sentences.text, event, source, range.clone());
                sentences.cover(range.clone());
            }
        }
    }
    sentences.end();
    sentences.done
}

#[derive(Default)]
struct Sentences {
    done: Vec<(String, Range<usize>)>,
    /// Of the sentence that is being read.
    text: String,
    range: Option<Range<usize>>,
}

impl Sentences {
    fn push_plain(&mut self, text: &str, at: usize) {
        self.text.push_str(text);
        if !text.trim().is_empty() {
            self.cover(at + text.len() - text.trim_start().len()..at + text.trim_end().len());
        }
    }

    fn cover(&mut self, range: Range<usize>) {
        let so_far = self.range.get_or_insert(range.clone());
        so_far.end = so_far.end.max(range.end);
    }

    fn end(&mut self) {
        let text = wording::clean(&std::mem::take(&mut self.text));
        self.done.extend(self.range.take().map(|range| (text, range)));
    }
}

fn line_ends_sentence(line: &str, rest: &str) -> bool {
    let line = line.trim_end().trim_end_matches(['*', '_']);
    let first = first_word(rest);
    let opens_order = ["always", "never"].contains(&first.as_str());
    let is_short = line.chars().count() + first.len() < NARROWEST_WRAP;
    let is_capital = rest.trim_start_matches(['*', '_']).starts_with(char::is_uppercase);
    let is_open = line.ends_with([',', ':', ';', '(']);
    opens_sentence(rest) && (ends_in_stop(line) || is_capital && !is_open && (is_short || opens_order))
}

fn ends_in_stop(text: &str) -> bool {
    let Some(before) = text.strip_suffix('.') else { return text.ends_with(['!', '?', '。', '！', '？']) };
    let is_abbreviation = |known: &&str| {
        let start = before.len().saturating_sub(known.len());
        before.get(start..).is_some_and(|end| end.eq_ignore_ascii_case(known))
            && !before[..start].ends_with(char::is_alphanumeric)
    };
    !before.ends_with('.') && !ABBREVIATIONS.iter().any(is_abbreviation)
}

fn opens_sentence(rest: &str) -> bool {
    let goes_on = |c: char| c.is_lowercase() || c.is_whitespace() || "(（）)」”<".contains(c);
    !rest.starts_with(goes_on) && !REFERS_BACK.contains(&first_word(rest).as_str())
}

fn first_word(text: &str) -> String {
    let letters = text.trim_start_matches(['*', '_']).chars().take(20);
    letters.take_while(|c| c.is_alphabetic() || *c == '\'').flat_map(char::to_lowercase).collect()
}
