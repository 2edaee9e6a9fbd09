//! Decides whether a tool call or a change breaks a lesson. Nothing here does I/O.

mod act;
mod command;
mod judge;
mod options;
mod ours;
mod patch;
mod rule;
mod shell;
pub mod suggest;
#[cfg(test)]
mod tests;
mod text;
pub mod wording;

pub use act::{Act, Effects, FileChange, Files};
pub use judge::{Breach, Cause, Judge};
pub use ours::is_ours;
pub use rule::{Rule, validate};
