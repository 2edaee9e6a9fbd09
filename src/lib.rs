//! Turns an agent's repeated mistakes into rules that a person approved.
//!
//! The command line and its JSON are the interface for programs. This library offers only [`run`].

mod agents;
mod check;
mod cli;
mod config;
mod edge;
mod error;
mod files;
mod formats;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod guard;
mod hooks;
mod install;
mod lesson;
mod lifecycle;
mod matching;
mod mcp;
mod notes;
mod ops;
mod packet;
mod plan;
mod pulls;
mod recurrence;
mod reflect;
mod report;
mod rules;
mod sessions;
mod sync;
mod text;
mod tidy;
mod workspace;

pub use cli::run;
