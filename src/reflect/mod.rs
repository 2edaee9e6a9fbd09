//! Has a language model read what no word list can, and checks what it says. Nothing here does I/O.
//!
//! The unread lines of each `source` go on a `sheet`, with the `known` lessons nearest to them. A
//! reader's `answer` is checked against that sheet and kept as a `file`. All the files together
//! are the `readings`, from which on everything is counting.

pub mod answer;
pub mod file;
mod handout;
mod known;
mod quote;
mod readings;
pub mod sheet;
mod source;

pub use handout::{ATTEMPTS, Handout};
pub use known::{Known, known_lessons, known_rules};
pub use readings::{Readings, Stored};
pub use sheet::{Sheet, Size};
pub use source::{Line, Mark, Marks, Privacy, Source, Unread};
