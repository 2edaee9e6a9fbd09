//! The one merge of two records, and the occasions for it: two versions of one lesson (`versions`),
//! and two lessons that prove to be one (`lessons`).

mod fields;
mod lessons;
mod versions;

pub(super) use lessons::absorb_for;
pub use lessons::{Obstacle, Terms, absorb, rejection_of};
pub use versions::{join, older, rebase};
