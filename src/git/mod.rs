//! The one door to Git. Only this module starts `git` or imports git2.

mod commit;
mod dates;
pub mod history;
mod journal;
mod lock;
mod repo;
mod run;
mod tree;

pub use commit::{Commit, Staging};
pub use lock::Lock;
pub use repo::Repo;
pub use tree::{Entry, Tree};
