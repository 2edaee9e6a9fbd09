//! Takes what people and merges did to the files into the records. Nothing here writes or starts Git.
//!
//! The records are read first, then the queue, then the blocks. Last, the views are rewritten from
//! the records as they then are.

mod conflict;
mod draft;
mod entry;
mod lines;
mod queue;
mod records;
mod status;
mod whole;

pub use conflict::starts as conflicts;
use draft::Draft;
pub use draft::{Effect, Taken};
pub use entry::{agrees, has_answer, has_remark};
use jiff::Timestamp;
pub use lines::{is_spacer, says, why_not, words};
use queue::Queue;
pub use records::twins;
pub use whole::{Inputs, Unmerged, reconcile};

use crate::config::Config;
use crate::error::{FlawKind, Result};
use crate::files::{Snapshot, Source};
use crate::formats::block;
use crate::lesson::{Amendment, Change, Day, Record, Signature, Warning};
use crate::plan::message::Message;
use crate::plan::{Plan, Role};

/// What hand edits come to.
#[derive(Default)]
pub struct Reconciled {
    pub changes: Vec<Change>,
    /// The records of `changes`, and the views.
    pub plan: Plan,
    pub taken: Vec<Taken>,
    /// Edits that stay where they are, because their meaning is unclear.
    pub left: Vec<Warning>,
}

impl Reconciled {
    /// A commit message that lists what was taken.
    pub fn message(&self, subject: &str) -> Message {
        let message = Message::new(subject).paragraph(self.taken.iter().map(|taken| format!("- {taken}")));
        let ids = self.taken.iter().filter_map(|taken| taken.id);
        ids.chain(self.changes.iter().filter_map(|change| Some(change.record()?.id)))
            .fold(message, Message::lesson)
    }

    /// The commit message for what `adopt` gave.
    pub fn adoption_message(&self) -> Message {
        match &self.taken[..] {
            [only] => self.message(&format!("Adopt from the queue: {}", only.text)),
            all => self.message(&format!("Adopt {} handwritten queue entries", all.len())),
        }
    }
}

/// Makes pending lessons of the queue's handwritten entries, and decides nothing: an entry with any
/// answer in it waits for `sync`. A repeat of a known lesson adds its evidence to that record.
///
/// The plan is empty if there is no such entry, or the queue is in a format that is not ours.
pub fn adopt(
    source: &dyn Source,
    config: &Config,
    snapshot: &Snapshot,
    at: Timestamp,
    today: Day,
) -> Result<Reconciled> {
    let content = source.read(&config.queue)?;
    match crate::formats::queue::entries(content.as_deref().unwrap_or_default()) {
        Ok(entries) if entries.iter().any(|entry| entry.id.is_none()) => {}
        Err(flaw) if flaw.kind != FlawKind::Foreign => return Err(flaw.in_file(&config.queue)),
        _ => return Ok(Reconciled::default()),
    }
    let mut queue = Queue::read(content.as_deref(), None).map_err(|flaw| flaw.in_file(&config.queue))?;
    let mut draft = Draft::new(source, config, snapshot, Signature { at, by: "" });
    queue.adopt(&mut draft)?;
    let (changes, mut plan) = (draft.changes(), Plan::default());
    if !draft.taken.is_empty() {
        plan.records(&changes);
        let edits = queue.edits(&draft, today, true);
        if queue.holds_any() {
            // Somebody's answer is in the file, and only `sync` commits those.
            edits.into_iter().for_each(|edits| plan.queue(&config.queue, &config.routes, edits));
        } else {
            let after = queue.rewrite(&draft, &edits).map_err(|flaw| flaw.in_file(&config.queue))?;
            plan.write(&config.queue, Role::Queue, after);
        }
    }
    Ok(Reconciled { changes, plan, taken: draft.taken, left: draft.left })
}

/// The record with the wording of its rule line as the operator's, if the line says something else.
pub fn reworded(record: &Record, line: &block::Line, signed: Signature<'_>) -> Option<Record> {
    let text = lines::rewording(line, record).filter(|text| draft::too_long(text).is_none())?;
    Some(record.amended(&Amendment { text: Some(text), target: None }, signed))
}
