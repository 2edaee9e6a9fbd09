//! One function for each use of the product, shared by the command line, the hooks and MCP.

pub mod audit;
pub mod check;
pub mod close;
pub mod dead_end;
pub mod decide;
pub mod doctor;
pub mod edit;
pub mod enforce;
pub mod find;
pub mod init;
pub mod inject;
pub mod link;
pub mod list;
pub mod log;
pub mod maintain;
pub mod note;
pub mod outcome;
pub mod propose;
pub mod report;
pub mod review;
pub mod scan;
pub mod show;
pub mod status;
pub mod sync;
pub mod vote;
