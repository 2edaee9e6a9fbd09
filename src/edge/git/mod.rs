//! The one door to Git. Only this module starts `git` or imports git2.

pub mod additions;
pub mod branch;
mod changes;
mod commit;
mod dates;
pub mod first_seen;
pub mod history;
mod hooks;
mod journal;
mod lock;
pub mod paths;
mod records;
pub mod remote;
mod repo;
mod run;
mod tree;
mod unmerged;

pub use changes::Changed;
pub use commit::{COMMITTING, Commit, Staging};
pub use lock::Lock;
pub use repo::Repo;
pub use tree::{Entry, Tree};
pub use unmerged::Stages;
