//! A file's whole text, for a reader that judges its meaning.

use super::outline::{Kind, Outline};
use crate::lesson::Day;

/// One file that lessons are read from.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub path: String,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// 1-based.
    pub number: usize,
    /// As it is written, with composed accents. Secrets are not masked.
    pub text: String,
    /// The day of its note or, in a lesson file, of its entry.
    pub day: Option<Day>,
    /// It repeats an earlier note, a chat or our own output, so it has no day.
    pub is_quotation: bool,
}

/// The lines of `text`. `body` is what `outline` was parsed from, and `front` the front matter's length in lines.
pub fn of(text: &str, body: &str, front: usize, outline: &Outline, file_day: Option<Day>) -> Vec<Line> {
    let (mut body, mut blocks, mut block) = (body.lines(), outline.blocks.iter().peekable(), None);
    let line = |(number, text): (usize, &str)| {
        block = std::iter::from_fn(|| blocks.next_if(|next| next.line <= number)).last().or(block);
        let was_removed = body.next().is_none_or(str::is_empty) && !text.is_empty() && number > front;
        let is_quotation = was_removed || block.is_some_and(|block| block.kind == Kind::Quotation);
        let day = block.map_or(file_day, |block| block.day.filter(|_| !block.recap));
        Line { number, text: text.to_owned(), day: day.filter(|_| !is_quotation), is_quotation }
    };
    (1..).zip(text.lines()).map(line).collect()
}
