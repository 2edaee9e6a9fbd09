//! All that touches the world: files, Git, forges, the environment and other programs.

pub mod check_script;
pub mod env;
pub mod forge;
pub mod git;
pub mod ledger;
pub mod reader;
pub mod signals;
pub mod store;
pub mod transcripts;
