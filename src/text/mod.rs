//! Text as people save it, and as it is safe to write. Nothing here knows of lessons.

pub mod document;
pub mod front_matter;
pub mod markdown;
pub mod phrases;
pub mod secrets;
pub mod wording;
pub mod words;

pub use document::{Document, decode, lines_at};

/// A file's content, or `None` where there is no such file.
pub type Content = Option<Vec<u8>>;
