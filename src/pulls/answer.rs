//! What people did on a pull request, as changes of its record. Nothing here does I/O.

use jiff::Timestamp;

use super::name::Name;
use crate::edge::forge::{Activity, Deed, Pull};
use crate::lesson::{PullLink, Record, Signature};
use crate::text::wording;

const REASON_CHARS: usize = 1_000;

/// A person's no.
#[derive(Clone, Debug, PartialEq)]
pub struct Closure {
    pub by: String,
    pub at: Timestamp,
    pub reason: Option<String>,
}

/// How a pull request came to be closed.
#[derive(Clone, Debug, PartialEq)]
pub enum Closed {
    ByPerson(Closure),
    /// For this cause, which rejects nothing.
    Otherwise(String),
}

/// The latest closure. `bots` are accounts that the forge takes for people.
pub fn closure(activity: &[Activity], bots: &[String]) -> Closed {
    let Some(closed) = activity.iter().rfind(|it| it.deed == Deed::Closed) else {
        return Closed::Otherwise("the forge does not say who closed it".to_owned());
    };
    let login = closed.by.to_lowercase();
    let is_named_as_bot = login == "bot" || ["[bot]", "-bot", "_bot"].iter().any(|end| login.ends_with(end));
    let is_listed = bots.iter().any(|bot| bot.trim_start_matches('@').eq_ignore_ascii_case(&login));
    if closed.is_bot || is_named_as_bot || is_listed {
        return Closed::Otherwise(format!("{} is a bot", wording::clean(&closed.by)));
    }
    // What came before a reopening belongs to a closure that was taken back.
    let reopening = activity.iter().rposition(|it| it.deed == Deed::Reopened);
    let since = &activity[reopening.unwrap_or(0)..];
    if since.iter().any(|it| it.deed == Deed::BranchDeleted && it.at <= closed.at) {
        return Closed::Otherwise("deleting its branch closed it".to_owned());
    }
    let said = since.iter().filter(|it| it.by == closed.by).filter_map(|it| match &it.deed {
        Deed::Said(text) => Some(((it.at, true), own_words(text))),
        Deed::SaidOnLine(text) if reopening.is_none_or(|place| activity[place].at < it.at) => {
            Some(((it.at, false), own_words(text)))
        }
        _ => None,
    });
    let last = said.filter(|(_, words)| !words.is_empty()).max_by_key(|(order, _)| *order);
    Closed::ByPerson(Closure { by: closed.by.clone(), at: closed.at, reason: last.map(|(_, words)| words) })
}

/// A comment on one line, without what it quotes.
fn own_words(comment: &str) -> String {
    let lines: Vec<_> = comment.lines().filter(|line| !line.trim_start().starts_with('>')).collect();
    wording::shorten(&wording::clean(&lines.join(" ")), REASON_CHARS)
}

/// The record once `pull` is closed, if that is news. It answers the request `name` and no other.
pub fn closed(record: &Record, name: Name, pull: &Pull, closure: &Closure, now: Timestamp) -> Option<Record> {
    let (link, reason) = (PullLink(pull.url.clone()), closure.reason.as_deref());
    if name.is_open_in(record) {
        record.pull_closed(link, reason, Signature { at: closure.at, by: &closure.by }, now)
    } else {
        record.closure_explained(link, reason?)
    }
}

/// The record once `pull` is open again. `asked` is what its branch asks.
pub fn reopened(record: &Record, name: Name, pull: &Pull, asked: &Record, now: Timestamp) -> Option<Record> {
    record.pull_reopened(PullLink(pull.url.clone()), asked, now).filter(|_| was_answered_last(name, record))
}

/// The record with the name of whoever merged `pull`.
pub fn merged(record: &Record, name: Name, pull: &Pull, now: Timestamp) -> Option<Record> {
    let signed = Signature { at: pull.merged_at?, by: &wording::clean(pull.merged_by.as_ref()?) };
    record.pull_merged(&PullLink(pull.url.clone()), signed, now).filter(|_| was_answered_last(name, record))
}

fn was_answered_last(name: Name, record: &Record) -> bool {
    Name::next(record).number == name.number + 1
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

    fn rejection(activity: &[Activity], bots: &[String]) -> Option<Closure> {
        if let Closed::ByPerson(closure) = closure(activity, bots) { Some(closure) } else { None }
    }

    #[test]
    fn a_branch_that_was_deleted_after_the_closure_did_not_cause_it() {
        let deleted =
            |second| Activity { at: Timestamp::constant(second, 0), ..did("ada", Deed::BranchDeleted) };
        let closes = || did("ada", Deed::Closed);
        assert_eq!(rejection(&[said("ada", "Reword it"), closes(), deleted(0)], &[]), None);
        assert!(rejection(&[closes(), deleted(1)], &[]).is_some());
        assert!(rejection(&[closes(), deleted(0), did("ada", Deed::Reopened), closes()], &[]).is_some());
    }

    #[test]
    fn the_reason_is_the_last_thing_that_the_closer_said_in_their_own_words() {
        let reason = |activity: &[Activity]| rejection(activity, &[]).unwrap().reason.unwrap_or_default();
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
        assert_eq!(reason(&[said("ada", "Old"), closes(), did("ada", Deed::Reopened), closes()]), "");
    }

    #[test]
    fn a_bot_rejects_nothing() {
        for by in ["stale[bot]", "Triage-Bot", "Janitor"] {
            assert_eq!(
                rejection(&[did("ada", Deed::Closed), did(by, Deed::Closed)], &["@janitor".to_owned()]),
                None,
                "{by}"
            );
        }
        assert_eq!(rejection(&[Activity { is_bot: true, ..did("actions", Deed::Closed) }], &[]), None);
        assert_eq!(rejection(&[did("talbot", Deed::Closed)], &[]).unwrap().by, "talbot");
    }
}
