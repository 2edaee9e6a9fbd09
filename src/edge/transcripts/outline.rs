//! All that is remembered of a transcript: enough to tell how much of it is unread, and none of its words.

use std::collections::VecDeque;
use std::io;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::find::Transcript;
use super::scope::Scope;
use super::stream::{self, Streamed};
use crate::lesson::Id;
use crate::sessions::Passage;
use crate::text::wording::count_cjk;

/// Only the newest this many passages of a workspace are looked at. They are some 2,000 sheets.
pub const MAX_PASSAGES: usize = 500_000;

#[derive(Serialize, Deserialize)]
pub struct Outline {
    pub streamed: Streamed,
    /// Oldest first.
    pub entries: VecDeque<Entry>,
}

/// Stands for one passage.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Entry {
    pub mark: Id,
    pub second: Option<i64>,
    pub characters: usize,
    /// How many of those are Chinese or Japanese, and cost a token each.
    pub dense: usize,
}

impl Outline {
    pub fn read(file: &Transcript, scope: &Scope) -> io::Result<Self> {
        let mut entries = VecDeque::new();
        let streamed = stream::passages(file, scope, |passage| {
            // One more than the limit is kept, to show that it was passed.
            if entries.len() > MAX_PASSAGES {
                entries.pop_front();
            }
            entries.push_back(Entry::of(&passage));
        })?;
        entries.shrink_to_fit();
        Ok(Self { streamed, entries })
    }

    /// False once the session's folder has joined or left the workspace.
    pub fn holds_in(&self, scope: &Scope) -> bool {
        self.streamed.folder.as_deref().and_then(|folder| scope.root_of(folder)) == self.streamed.root
    }
}

impl Entry {
    pub fn of(passage: &Passage) -> Self {
        let second = passage.at.map(Timestamp::as_second);
        let dense = count_cjk(&passage.text);
        Self { mark: passage.mark, second, characters: passage.text.chars().count(), dense }
    }
}
