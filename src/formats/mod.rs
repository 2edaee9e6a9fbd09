//! Records as files: their own, the queue, and the blocks in rule files. Nothing here does I/O.

pub mod block;
pub mod handwritten;
mod item;
pub mod queue;
pub mod record_file;
mod record_front;
#[cfg(test)]
mod round_trips;
pub mod scope;
mod section;
pub mod size;
pub mod teach;
pub mod templates;

use crate::error::{Flaw, FlawKind};

/// The flaw of a text that holds Git's conflict markers. `first_line` is the text's line in its file.
fn conflict_in(text: &str, first_line: usize) -> Result<(), Flaw> {
    match text.lines().position(|line| line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> ")) {
        Some(index) => {
            Err(Flaw::new(first_line + index, "a merge left conflict markers here")
                .of_kind(FlawKind::Conflict))
        }
        None => Ok(()),
    }
}
