//! One function for each use of the product, shared by the command line, the hooks and MCP.

pub mod assess;
pub mod audit;
pub mod check;
pub mod close;
pub mod dead_end;
pub mod decide;
pub mod deferral;
pub mod due;
pub mod edit;
pub mod enforce;
pub mod find;
pub mod init;
pub mod inject;
pub mod install;
mod knowledge;
pub mod link;
pub mod list;
pub mod log;
pub mod maintain;
pub mod merge;
pub mod naming;
pub mod note;
pub mod outcome;
pub mod pr;
pub mod propose;
pub mod review;
pub mod scan;
pub mod show;
pub mod sync;
mod uncommitted;
pub mod vote;
mod workspace;
mod writer;

pub use knowledge::Knowledge;
pub use workspace::{Operator, Workspace};
pub use writer::{Applied, Writer};
