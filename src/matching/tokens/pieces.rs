//! Divides a text by its characters alone, before any word is looked up.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::matching::lexicon::{Role, fold};
use crate::text::markdown::{Span, spans};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Word,
    /// A word with a capital that the start of a sentence does not explain.
    Name,
    /// A word in a code span, a path or an identifier.
    Code,
    /// `-u` or `--no-verify`, whole.
    Flag,
    /// `20`, `3.11` or `23:00`.
    Number,
    /// A run of Chinese, Japanese or Korean characters.
    Unspaced,
    /// Punctuation that ends a clause.
    Mark(Role),
}

pub struct Piece<'a> {
    pub range: Range<usize>,
    pub folded: Cow<'a, str>,
    pub sort: Sort,
}

pub fn split(text: &str) -> Vec<Piece<'_>> {
    let mut splitter = Splitter { text, pieces: Vec::with_capacity(text.len() / 4) };
    let mut start = 0;
    for span in spans(text) {
        let (Span::Code(part) | Span::Prose(part)) = span;
        splitter.span(start..start + part.len(), matches!(span, Span::Code(_)));
        start += part.len();
    }
    let mut pieces = splitter.pieces;
    // In A Title Or A SHOUT, capitals name nothing.
    let count = |sort| pieces.iter().filter(|piece| piece.sort == sort).count();
    if count(Sort::Name) > count(Sort::Word) {
        pieces.iter_mut().filter(|piece| piece.sort == Sort::Name).for_each(|piece| piece.sort = Sort::Word);
    }
    pieces
}

pub fn is_hiragana(c: char) -> bool {
    ('\u{3041}'..='\u{309F}').contains(&c)
}

fn is_unspaced(c: char) -> bool {
    matches!(c,
        '々' | '\u{3041}'..='\u{30FA}' | 'ー' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}'
        | '\u{F900}'..='\u{FAFF}' | '\u{FF66}'..='\u{FF9F}' | '\u{20000}'..='\u{323AF}')
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || (!c.is_ascii() && !is_unspaced(c) && (c.is_alphanumeric() || is_combining_mark(c)))
}

struct Splitter<'a> {
    text: &'a str,
    pieces: Vec<Piece<'a>>,
}

impl Splitter<'_> {
    fn span(&mut self, range: Range<usize>, in_code: bool) {
        let text = &self.text[..range.end];
        let mut at = range.start;
        while let Some(c) = text[at..].chars().next() {
            let (before, rest) = (&text[range.start..at], &text[at..]);
            let (length, sort) = if is_unspaced(c) {
                (rest.find(|c| !is_unspaced(c)).unwrap_or(rest.len()), Some(Sort::Unspaced))
            } else if c.is_ascii_digit() {
                (number_length(rest), Some(Sort::Number))
            } else if let Some(scheme) =
                ["https://", "http://"].iter().find(|scheme| rest.starts_with(**scheme))
            {
                (scheme.len(), None)
            } else if is_letter(c) {
                let length = word_length(rest);
                (length, Some(self.sort_of_word(before, &rest[..length], &rest[length..], in_code)))
            } else if let Some(word) = comparison(c, &rest[c.len_utf8()..]) {
                self.pieces.push(Piece {
                    range: at..at + c.len_utf8(),
                    folded: word.into(),
                    sort: Sort::Word,
                });
                (c.len_utf8(), None)
            } else if let Some(length) = flag_length(before, rest) {
                (length, Some(Sort::Flag))
            } else {
                (c.len_utf8(), mark(c, before, &rest[c.len_utf8()..]).filter(|_| !in_code).map(Sort::Mark))
            };
            if let Some(sort) = sort {
                self.push(at..at + length, sort);
            }
            // `--build` is also about building.
            if sort == Some(Sort::Flag) && rest.starts_with("--") {
                self.span(at + 2..at + length, true);
            }
            at += length;
        }
    }

    fn sort_of_word(&self, before: &str, word: &str, after: &str, in_code: bool) -> Sort {
        let is_joined = |mut outwards: std::iter::Peekable<&mut dyn Iterator<Item = char>>| {
            outwards.next_if(|c| "._=".contains(*c)).is_some() && outwards.next().is_some_and(is_letter)
        };
        let is_dot_file = before.strip_suffix('.').is_some_and(|rest| rest.is_empty() || rest.ends_with(' '));
        let opens_sentence = self.pieces.last().is_none_or(|piece| piece.sort == Sort::Mark(Role::End));
        let follows_code = self.pieces.last().is_some_and(|piece| piece.sort == Sort::Code);
        let is_in_path =
            before.strip_suffix('/').is_some_and(|rest| follows_code || !rest.ends_with(is_letter));
        let has_inner_capital =
            word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase);
        if in_code
            || is_dot_file
            || before.ends_with(['$', '@'])
            || is_in_path
            || word.contains(|c: char| c.is_ascii_digit() || "+#".contains(c))
            || word.starts_with(char::is_lowercase) && has_inner_capital
            || is_joined((&mut before.chars().rev() as &mut dyn Iterator<Item = char>).peekable())
            || is_joined((&mut after.chars() as &mut dyn Iterator<Item = char>).peekable())
        {
            Sort::Code
        } else if has_inner_capital || !opens_sentence && word.starts_with(char::is_uppercase) {
            Sort::Name
        } else {
            Sort::Word
        }
    }

    fn push(&mut self, range: Range<usize>, sort: Sort) {
        let folded = if sort == Sort::Unspaced { "".into() } else { fold(&self.text[range.clone()]) };
        self.pieces.push(Piece { range, folded, sort });
    }
}

/// The length of the start of `text` that is `member`s, with single `joiner`s between them.
fn run_length(text: &str, member: impl Fn(char) -> bool, joiners: &str) -> usize {
    let ends = |&(at, c): &(usize, char)| {
        !(member(c) || joiners.contains(c) && text[at + c.len_utf8()..].starts_with(&member))
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

fn word_length(text: &str) -> usize {
    match text.as_bytes() {
        [b'c' | b'C', b'+', b'+', ..] => 3,
        [b'c' | b'C' | b'f' | b'F', b'#', ..] => 2,
        _ => run_length(text, is_letter, "'’"),
    }
}

fn number_length(text: &str) -> usize {
    run_length(text, |c| c.is_ascii_digit(), ".:,-")
}

fn flag_length(before: &str, text: &str) -> Option<usize> {
    let name = text.strip_prefix("--").or_else(|| text.strip_prefix('-'))?;
    let stands_alone = !before.ends_with(|c| is_letter(c) || c == '-');
    (stands_alone && name.starts_with(|c: char| c.is_ascii_alphabetic()))
        .then(|| text.len() - name.len() + run_length(name, |c| c.is_ascii_alphanumeric(), "-"))
}

/// The word for a sign that compares something with a number.
fn comparison(c: char, after: &str) -> Option<&'static str> {
    let word = match c {
        '<' | '≤' => "below",
        '>' | '≥' => "above",
        _ => return None,
    };
    after.trim_start_matches(['=', ' ']).starts_with(|c: char| c.is_ascii_digit()).then_some(word)
}

fn mark(c: char, before: &str, after: &str) -> Option<Role> {
    let is_last = !after.starts_with(is_letter);
    match c {
        '.' | ';' | ':' | '!' | '?' if is_last => Some(Role::End),
        '。' | '；' | '：' | '！' | '？' | '—' | '\n' => Some(Role::End),
        '-' | '–' if is_last && before.ends_with([' ', '-']) => Some(Role::End),
        ',' | '，' | '、' | '(' | ')' | '（' | '）' | '→' => Some(Role::Comma),
        _ => None,
    }
}
