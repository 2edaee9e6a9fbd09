//! The request that a branch answers, read back from the branch.
//!
//! Notes may be private, so the clone that sees a pull request closed may never have seen its
//! lesson. The branch holds the record as it is once approved, and that is enough.

use crate::edge::git::branch::Versions;
use crate::formats::record_file;
use crate::lesson::{Action, Evidence, Id, Link, Record, Request, Review, State};
use crate::text::Content;

/// The most sightings that are gathered in one record. Past it, clones would take turns to push.
const GATHERED: usize = 20;

pub fn record(content: &Content) -> Option<Record> {
    record_file::parse(content.as_deref()?).ok()
}

/// The lesson whose record lies at `path`, in the workspace that `folder` leads to.
pub fn id_at(path: &str, folder: &str) -> Option<Id> {
    let name = path.strip_prefix(folder)?.strip_prefix(record_file::DIR)?.strip_prefix('/')?;
    name.strip_suffix(".md")?.parse().ok()
}

/// The record of `id` as it was before the branch said yes.
pub fn before_approval(id: Id, files: &[Versions], folder: &str) -> Option<Record> {
    let file = files.iter().find(|file| id_at(&file.path, folder) == Some(id))?;
    let fork = record(&file.fork);
    if file.tip.is_none() {
        let mut others = files
            .iter()
            .filter(|file| id_at(&file.path, folder).is_some())
            .filter_map(|file| record(&file.tip));
        let into = others.find(|other| other.aliases.contains(&id))?;
        let mut asked = fork?;
        (asked.request, asked.merge_into) = (Some(Request::Retire), Some(into.id));
        return Some(asked);
    }
    let mut asked = record(&file.tip).filter(|record| record.id == id)?;
    let place = asked.history.iter().rposition(|step| step.action.is_decision())?;
    let request = match asked.history[place].action {
        Action::Retired => Request::Retire,
        _ if fork.as_ref().is_some_and(|fork| fork.review == Review::Approved) => Request::Reinstate,
        _ => Request::Promote,
    };
    asked.history.truncate(place);
    asked.state = asked.history.last().map_or(State::New, |step| step.state);
    asked.request = Some(request);
    if request == Request::Promote {
        (asked.review, asked.decided_by) = (Review::Pending, None);
        unconfirm(&mut asked, fork.as_ref());
    } else if let Some(fork) = fork {
        (asked.decided_by, asked.reason) = (fork.decided_by, fork.reason);
    }
    Some(asked)
}

/// Whether a person has given `record` other words or another file since its branch was made.
pub fn is_outdated(asked: &Record, record: &Record) -> bool {
    let mut edits = record.history.iter().filter(|step| step.action == Action::Edited && step.by.is_some());
    record.request != Some(Request::Retire)
        && (&asked.title, &asked.target) != (&record.title, &record.target)
        && edits.any(|step| !asked.history.contains(step))
}

/// Approval confirms likely links, and a rejection must not. One that a verdict confirmed is still
/// certain by that verdict.
fn unconfirm(asked: &mut Record, fork: Option<&Record>) {
    for evidence in asked.evidence.iter_mut().filter(|evidence| evidence.link == Link::Confirmed) {
        let wording = Id::of(&evidence.text);
        if !fork.is_some_and(|fork| fork.aliases.contains(&wording)) {
            evidence.link = Link::Likely;
            asked.aliases.retain(|alias| *alias != wording);
        }
    }
}

/// `known`, the record that this clone has, with the request of `asked` open on it. `None` if the
/// record has since gone another way.
pub fn with_request(known: &Record, asked: &Record) -> Option<Record> {
    let mut record = known.clone();
    gather(&mut record, asked);
    if known.request == asked.request {
        return Some(record);
    }
    let goes_on = asked.history.starts_with(&known.history);
    let still_fits = match asked.request? {
        Request::Retire => known.is_live() || asked.merge_into.is_some(),
        Request::Reinstate => !known.is_live(),
        Request::Promote => goes_on,
    };
    if known.request.is_some() || !still_fits {
        return None;
    }
    (record.request, record.merge_into) = (asked.request, asked.merge_into);
    if goes_on {
        (record.review, record.state, record.history) = (asked.review, asked.state, asked.history.clone());
    } else if let Some(step) = asked.last(Action::Requested) {
        let at = known.history.last().map_or(step.at, |last| last.at.max(step.at));
        record.log(at, Action::Requested, None, &step.detail);
    }
    Some(record)
}

/// Adds to `record` the certain sightings that only `other` quotes, and says how many. A note that
/// two clones hold under two names is one sighting.
pub fn gather(record: &mut Record, other: &Record) -> usize {
    let key = |evidence: &Evidence| (evidence.day, Id::of(&evidence.text));
    let had = record.evidence.len();
    for evidence in other.evidence.iter().filter(|evidence| evidence.link.is_certain()) {
        if record.evidence.len() < GATHERED && record.evidence.iter().all(|known| key(known) != key(evidence))
        {
            let link = if evidence.link == Link::First { Link::Exact } else { evidence.link };
            record.evidence.push(Evidence { link, ..evidence.clone() });
            record.add_alias(Id::of(&evidence.text));
        }
    }
    if record.evidence.len() > had {
        record.evidence.sort_by_key(|evidence| (evidence.day.is_none(), evidence.day));
    }
    record.evidence.len() - had
}
