//! How decisions read in the history, for every command that commits one.

use crate::lesson::{Action, Change};
use crate::plan::message::Message;

/// The commit message for decisions, read from the last line of each record's history.
pub fn message(changes: &[Change]) -> Message {
    let kept = changes.iter().filter_map(|change| change.after.as_ref());
    let decided: Vec<_> = kept.filter_map(|record| Some((record, record.history().last()?))).collect();
    let verb = |action| match action {
        Action::Approved => "Approve",
        Action::Rejected => "Reject",
        Action::Retired => "Retire",
        Action::Declined => "Decline request on",
        Action::Merged => "Merge into",
        _ => "Edit",
    };
    let subject = match &decided[..] {
        [(record, step)] => format!("{} lesson: {}", verb(step.action), record.title),
        [(_, first), rest @ ..] if rest.iter().all(|(_, step)| step.action == first.action) => {
            format!("{} {} lessons", verb(first.action), decided.len())
        }
        _ => format!("Decide on {} lessons", decided.len()),
    };
    let message = decided.iter().fold(Message::new(&subject), |message, (record, step)| {
        let by = step.by.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
        let lines = [
            format!("{} {}", record.id, record.title),
            format!("Now {}, {}{by}: {}", step.state, step.action, step.detail),
        ];
        let evidence = if step.action == Action::Edited { &[][..] } else { &record.evidence };
        message.paragraph(lines).evidence(evidence)
    });
    changes.iter().filter_map(Change::record).fold(message, |message, record| message.lesson(record.id))
}
