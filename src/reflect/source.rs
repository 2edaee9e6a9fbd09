//! The text that a reader is given, line by line, and the marks that say what has been read.

use std::fmt::Write;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::lesson::{Day, Id};
use crate::text::{secrets, wording};

/// A longer line is read in pieces, so that any line fits on any sheet.
const PIECE_BYTES: usize = 1_500;

const MASK: &str = "[masked]";

/// The digest of something that was put before a reader.
pub type Mark = Id;
pub type Marks = FxHashSet<Mark>;

/// Who may see what was found, from the widest circle to the narrowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Privacy {
    /// Whoever has the notes.
    #[default]
    Shared,
    /// It comes from a file that Git ignores.
    Ignored,
    /// It comes from a session.
    Session,
}

/// A note, or a session.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: Arc<str>,
    pub privacy: Privacy,
    /// In order.
    pub lines: Vec<Line>,
}

/// A line that has words in it, or one piece of a long one.
#[derive(Clone, Debug)]
pub struct Line {
    /// 1-based.
    pub number: usize,
    pub day: Option<Day>,
    /// It may hold secrets. `Source::masked_texts` gives what a reader may see.
    pub text: String,
    pub mark: Mark,
}

impl Source {
    /// `lines` are each a number, a day and the text as it was written.
    ///
    /// A line's mark comes from its day and its text. So it stays read when it moves, or its note
    /// goes into an archive, and the same words on another day are read again.
    pub fn new<'a>(
        path: &str,
        privacy: Privacy,
        lines: impl Iterator<Item = (usize, Option<Day>, &'a str)>,
    ) -> Self {
        let scope = if privacy == Privacy::Session { path } else { "" };
        let mut copies = FxHashMap::<_, usize>::default();
        let (mut kept, mut key) = (Vec::new(), String::new());
        for (number, day, written) in lines {
            let written = written.trim();
            if !written.contains(char::is_alphanumeric) {
                continue;
            }
            let copy = *copies.entry((day, written)).and_modify(|copy| *copy += 1).or_default();
            // A secret that was cut in two would not be known for one afterwards.
            let whole = if written.len() > PIECE_BYTES { secrets::mask(written) } else { written.into() };
            let date = day.map_or(0, |it| {
                i32::from(it.year()) * 10_000 + i32::from(it.month()) * 100 + i32::from(it.day())
            });
            for (place, text) in
                pieces(&whole).enumerate().filter(|(_, it)| it.contains(char::is_alphanumeric))
            {
                key.clear();
                _ = write!(key, "{scope}\n{date}\n{copy}\n{place}\n{text}");
                kept.push(Line { number, day, text: text.to_owned(), mark: Id::of_key(&key) });
            }
        }
        Self { path: path.into(), privacy, lines: kept }
    }

    /// The text of each line without its secrets. They are masked as one text, since a private key
    /// runs over many lines.
    pub fn masked_texts(&self) -> Vec<String> {
        let text = self.lines.iter().map(|line| line.text.replace('\n', " ")).collect::<Vec<_>>().join("\n");
        let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
        for secret in secrets::find(&text) {
            masked.extend([&text[done..secret.start], MASK]);
            masked.extend(text[secret.clone()].matches('\n').flat_map(|end| [end, MASK]));
            done = secret.end;
        }
        masked.push_str(&text[done..]);
        masked.split('\n').map(wording::clean).collect()
    }

    /// The lines that no reader has seen. With `since`, only those dated then or later.
    pub fn unread<'a>(&'a self, read: &'a Marks, since: Option<Day>) -> impl Iterator<Item = &'a Line> {
        self.lines.iter().filter(move |line| line.day >= since && !read.contains(&line.mark))
    }
}

/// Cuts between words where there are any.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let limit = (0..=PIECE_BYTES.min(text.len())).rfind(|at| text.is_char_boundary(*at))?;
        let space = text[..limit].rfind(' ').filter(|at| limit < text.len() && *at > limit / 2);
        let (piece, rest) = text.split_at(space.unwrap_or(limit));
        text = rest.trim_start();
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// How much no reader has seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Unread {
    /// The notes and the sessions that have such lines.
    pub notes: usize,
    pub sessions: usize,
    pub characters: usize,
}

impl Unread {
    pub fn of<'a>(sources: impl IntoIterator<Item = &'a Source>, read: &Marks, since: Option<Day>) -> Self {
        let mut unread = Self::default();
        sources.into_iter().for_each(|source| unread.add(source, read, since));
        unread
    }

    pub fn add(&mut self, source: &Source, read: &Marks, since: Option<Day>) {
        let characters: usize = source.unread(read, since).map(|line| line.text.chars().count()).sum();
        let files = if source.privacy == Privacy::Session { &mut self.sessions } else { &mut self.notes };
        *files += usize::from(characters > 0);
        self.characters += characters;
    }

    /// Such as "3 notes and 1 session". `None` if everything was read.
    pub fn files(&self) -> Option<String> {
        let counts =
            [(self.notes, "note"), (self.sessions, "session")].into_iter().filter(|(count, _)| *count > 0);
        let counts: Vec<_> = counts
            .map(|(count, noun)| format!("{} {noun}{}", wording::thousands(count), wording::plural(count)))
            .collect();
        (!counts.is_empty()).then(|| counts.join(" and "))
    }

    /// What is unread and the command that mends it, for `scan`.
    pub fn advice(&self) -> Option<String> {
        let files = self.files()?;
        Some(format!(
            "no model has read {files}; `lessons reflect` has your agent look there for repeats in other words"
        ))
    }
}
