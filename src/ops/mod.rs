//! One function for each use of the product, shared by the command line, the hooks and MCP.

pub mod decide;
pub mod edit;
pub mod init;
mod knowledge;
pub mod list;
pub mod log;
pub mod naming;
pub mod propose;
pub mod show;
mod uncommitted;
mod workspace;
mod writer;

pub use knowledge::Knowledge;
pub use workspace::{Operator, Workspace};
pub use writer::{Applied, Writer};
