//! The figures and drawings of `status` and `report`. Nothing here does I/O.

mod chart;
mod effect;
mod funnel;
pub mod html;
mod trend;

pub use chart::{Chart, marked_steps};
pub use effect::{Effect, Effects};
pub use funnel::Funnel;
pub use trend::{Trend, trends};
