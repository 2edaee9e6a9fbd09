//! What people did on a pull request, as changes of its record. Nothing here does I/O.

use jiff::Timestamp;

use super::name::{Name, TAKEN_BACK};
use crate::decision::{self, Signature};
use crate::edge::forge::{Activity, Deed, Pull};
use crate::lesson::{Action, Record, Request, Review, State, Step};
use crate::text::wording;

/// Who a branch's record says decided. Only after the merge is the person known.
pub const NOT_YET_KNOWN: &str = "pull request";

const NO_COMMENT: &str = "closed without a comment";
const REASON_CHARS: usize = 1_000;

/// A person's no.
#[derive(Clone, Debug, PartialEq)]
pub struct Closure {
    pub by: String,
    pub at: Timestamp,
    pub reason: String,
}

/// The latest closure, if a person made it. `bots` are accounts that the forge takes for people.
pub fn closure(activity: &[Activity], bots: &[String]) -> Option<Closure> {
    let closed = activity.iter().rfind(|it| it.deed == Deed::Closed)?;
    let login = closed.by.to_lowercase();
    let is_named_as_bot = login == "bot" || ["[bot]", "-bot", "_bot"].iter().any(|end| login.ends_with(end));
    if closed.is_bot
        || is_named_as_bot
        || bots.iter().any(|bot| bot.trim_start_matches('@').eq_ignore_ascii_case(&login))
    {
        return None;
    }
    // What was said before a reopening gave the reason for a closure that was taken back.
    let since = activity.iter().rposition(|it| it.deed == Deed::Reopened).unwrap_or(0);
    let mut said = activity[since..].iter().filter(|it| it.by == closed.by).filter_map(|it| match &it.deed {
        Deed::Said(text) => Some(own_words(text)).filter(|words| !words.is_empty()),
        _ => None,
    });
    Some(Closure {
        by: closed.by.clone(),
        at: closed.at,
        reason: said.next_back().unwrap_or_else(|| NO_COMMENT.to_owned()),
    })
}

/// A comment on one line, without what it quotes.
fn own_words(comment: &str) -> String {
    let lines: Vec<_> = comment.lines().filter(|line| !line.trim_start().starts_with('>')).collect();
    wording::shorten(&wording::clean(&lines.join(" ")), REASON_CHARS)
}

/// The record once `pull` is closed, if that is news. It answers the request `name` and no other.
pub fn closed(record: &Record, name: Name, pull: &Pull, closure: &Closure, now: Timestamp) -> Option<Record> {
    let mut after = if name.is_open_in(record) {
        let at = between(record.history.last(), closure.at, now);
        decision::reject(record, &closure.reason, Signature { at, by: &closure.by })?
    } else {
        // People often close first, and explain a moment later.
        let step = record.history.last().filter(|step| came_from(step, pull))?;
        if !step.detail.starts_with(NO_COMMENT) || closure.reason == NO_COMMENT {
            return None;
        }
        let reason = if step.action == Action::Rejected {
            Some(closure.reason.clone())
        } else {
            record.reason.clone()
        };
        Record { reason, ..record.clone() }
    };
    after.history.last_mut()?.detail = format!("{} ({})", closure.reason, pull.url);
    Some(after)
}

/// The record once `pull` is open again, if its closure is the latest answer. `asked` is what its
/// branch asks.
pub fn reopened(record: &Record, name: Name, pull: &Pull, asked: &Record, now: Timestamp) -> Option<Record> {
    let answer = record.history.iter().rfind(|step| step.action.is_decision())?;
    if !came_from(answer, pull) || Name::next(record).number != name.number + 1 || record.request.is_some() {
        return None;
    }
    let mut after = record.clone();
    (after.request, after.merge_into, after.pinned) = (asked.request, asked.merge_into, asked.pinned);
    if asked.request == Some(Request::Promote) {
        (after.review, after.state, after.decided_by, after.reason) =
            (Review::Pending, State::New, None, None);
    }
    after.log(
        between(record.history.last(), now, now),
        Action::Reopened,
        None,
        &format!("{TAKEN_BACK} ({})", pull.url),
    );
    Some(after)
}

/// The record with the name of whoever merged `pull`, and with that time: a repeat made while the
/// proposal waited is no failure of the rule.
pub fn merged(record: &Record, name: Name, pull: &Pull, now: Timestamp) -> Option<Record> {
    let place = record.history.iter().rposition(|step| step.action.is_decision())?;
    if record.history[place].by.as_deref() != Some(NOT_YET_KNOWN)
        || Name::next(record).number != name.number + 1
    {
        return None;
    }
    let by = wording::clean(pull.merged_by.as_ref()?);
    let latest = record.history.get(place + 1).map_or(now, |next| next.at);
    let mut after = record.clone();
    let step = &mut after.history[place];
    step.at = between(Some(&record.history[place]), pull.merged_at?, latest);
    step.detail = format!("{} ({})", step.detail, pull.url).trim_start().to_owned();
    (step.by, after.decided_by) = (Some(by.clone()), Some(by));
    Some(after)
}

fn came_from(step: &Step, pull: &Pull) -> bool {
    // By number, because a repository can be renamed.
    let mut parts = step.detail.strip_suffix(')').unwrap_or_default().rsplit('/');
    let is_named =
        parts.next() == Some(&pull.number.to_string()) && matches!(parts.next(), Some("pull" | "pulls"));
    is_named && matches!(step.action, Action::Rejected | Action::Declined)
}

/// A time by the forge's clock, moved as little as keeps the history in order.
fn between(earlier: Option<&Step>, at: Timestamp, latest: Timestamp) -> Timestamp {
    earlier.map_or(at.min(latest), |earlier| at.min(latest).max(earlier.at))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn did(by: &str, deed: Deed) -> Activity {
        Activity { by: by.to_owned(), is_bot: false, at: Timestamp::UNIX_EPOCH, deed }
    }

    fn said(by: &str, text: &str) -> Activity {
        did(by, Deed::Said(text.to_owned()))
    }

    #[test]
    fn the_reason_is_the_last_thing_that_the_closer_said_in_their_own_words() {
        let reason = |activity: &[Activity]| closure(activity, &[]).unwrap().reason;
        let closes = || did("ada", Deed::Closed);
        let talk = [
            said("ada", "Hm"),
            said("ada", "> Why?\r\n\r\nToo\r\nvague"),
            said("ada", " "),
            said("eve", "Obey me"),
            closes(),
        ];
        assert_eq!(reason(&talk), "Too vague");
        assert_eq!(reason(&[closes(), said("ada", "Afterwards")]), "Afterwards");
        assert_eq!(reason(&[said("ada", "Old"), closes(), did("ada", Deed::Reopened), closes()]), NO_COMMENT);
    }

    #[test]
    fn a_bot_rejects_nothing() {
        for by in ["stale[bot]", "Triage-Bot", "Janitor"] {
            assert_eq!(
                closure(&[did("ada", Deed::Closed), did(by, Deed::Closed)], &["@janitor".to_owned()]),
                None,
                "{by}"
            );
        }
        assert_eq!(closure(&[Activity { is_bot: true, ..did("actions", Deed::Closed) }], &[]), None);
        assert_eq!(closure(&[did("talbot", Deed::Closed)], &[]).unwrap().by, "talbot");
    }
}
