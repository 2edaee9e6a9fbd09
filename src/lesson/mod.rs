//! The values that every other module speaks of. Nothing here does I/O.

mod change;
mod detail;
pub mod escaping;
mod event;
mod guard;
mod history;
mod id;
mod kinds;
pub mod marks;
pub mod merge;
mod normal_form;
mod record;
mod sighting;
mod transitions;

pub use change::Change;
pub use detail::{Detail, PullLink, closure_reason};
pub use event::{Event, Kind, Verdict};
pub use guard::{Checkpoint, Guard};
pub use history::{Action, Step, StepText};
pub use id::Id;
pub(crate) use kinds::vocabulary;
pub use kinds::{Level, Link, Request, Review, Severity, State, Tag};
pub use record::{Evidence, Record, Stored};
pub use sighting::{Sighting, Warning};
pub use transitions::{Amendment, Signature};

/// A calendar day in the writer's own time zone.
pub type Day = jiff::civil::Date;

/// The version of the record, queue and ledger formats that this build writes.
pub const FORMAT: u32 = 1;

/// The longest lesson, in characters.
pub const MAX_LESSON_CHARS: usize = 2_000;
