//! The workspace on disk.

pub mod cache;
mod disk;
pub mod findings;
pub mod note_file;
pub mod notes;
pub mod sealed;

pub use disk::{Disk, is_executable, make_ignored_dir, put, read_file, remove_half_written};
