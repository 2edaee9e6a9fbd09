//! Turns an agent's repeated mistakes into rules that a person approved.
//!
//! The command line and its JSON are the interface for programs. This library offers only [`run`].

mod agents;
mod checker;
mod cli;
mod config;
mod decision;
mod env;
mod error;
mod findings;
mod forge;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod git;
mod ledger;
mod lesson;
mod lifecycle;
mod matching;
mod mcp;
mod notes;
mod ops;
mod overview;
mod packet;
mod promotion;
mod reconcile;
mod signals;
mod store;
mod views;

pub use cli::run;
