//! Decides whether a tool call or a change breaks a lesson. Nothing here does I/O.

mod act;
mod command;
mod judge;
mod options;
mod ours;
mod patch;
mod rule;
mod shell;

mod text;
pub mod wording;

pub use act::{Act, Effects, FileChange, Files};
pub use command::Pattern;
pub use judge::{Breach, Cause, Judge};
pub use rule::{Rule, validate};
#[cfg(any(test, fuzzing))]
pub use shell::commands;
pub use shell::is_one_command;
