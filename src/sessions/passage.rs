//! What a reader is given of a session: rows of labelled text, each short enough for any sheet.

use jiff::Timestamp;

use crate::lesson::Id;

pub const MAX_BYTES: usize = 1_500;

const BETWEEN_FIELDS: &str = " | ";

#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// 1-based, in the client's file. Several passages may share one.
    pub line: usize,
    pub at: Option<Timestamp>,
    /// One line, such as `Agent: ran … | Person: …`, with secrets masked.
    pub text: String,
    /// What is stored once a reader has seen it.
    pub mark: Id,
}

impl Passage {
    /// The mark holds no file's name, so what a client copies into a resumed or forked session is read
    /// once. It holds the time, so the same words on another occasion are read again.
    pub(super) fn of_session(line: usize, at: Option<Timestamp>, text: String) -> Self {
        let mark = Id::of_key(&format!("session\n{}\n{text}", at.map_or(0, Timestamp::as_second)));
        Self { line, at, text, mark }
    }

    /// The mark holds no time, or saving the file again would count all that it says on a second day.
    pub(super) fn of_memory(line: usize, at: Option<Timestamp>, text: String) -> Self {
        Self { line, at, mark: Id::of_key(&format!("memory\n{text}")), text }
    }
}

/// Each field as `Label: text`, as many in a row as fit. An empty field is left out, and a long one
/// goes on in the next row, under its label again.
pub(super) fn rows(fields: &[(&str, &str)]) -> Vec<String> {
    let mut rows: Vec<String> = Vec::new();
    for &(label, mut text) in fields {
        let room = MAX_BYTES - label.len() - ": ".len();
        while !text.is_empty() {
            let (piece, rest) = text.split_at(end_of_piece(text, room));
            let field = [label, ": ", piece].concat();
            match rows.last_mut() {
                Some(row) if row.len() + BETWEEN_FIELDS.len() + field.len() <= MAX_BYTES => {
                    row.extend([BETWEEN_FIELDS, &field]);
                }
                _ => rows.push(field),
            }
            text = rest.trim_start();
        }
    }
    rows
}

/// Between words, unless that would leave the row half empty.
fn end_of_piece(text: &str, room: usize) -> usize {
    if text.len() <= room {
        return text.len();
    }
    let limit = (0..=room).rfind(|at| text.is_char_boundary(*at)).unwrap_or_default();
    text[..limit].rfind(' ').filter(|space| *space > room / 2).unwrap_or(limit)
}
