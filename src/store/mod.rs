//! The workspace on disk.

pub mod notes;
