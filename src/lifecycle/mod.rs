//! Whether a lesson works: its observations, its next state, and its debt. Nothing here does I/O.

mod assess;
mod debt;
mod events;
pub mod import;
pub mod issue;
mod machine;
mod needs;
mod observe;
pub mod proof;
mod rate;
mod steps;
#[cfg(test)]
mod tests;

pub use assess::{Assessment, is_retired};
pub use debt::{Debt, Lapse};
pub use events::{Closure, Guarded, Outcome, Prevention, Trial, first_closures, outcomes_of};
pub use observe::{DaysOfUse, Facts, Observation, Observed, Observer};
pub use rate::Rate;
pub use steps::{Step, proposal_from, steps};
