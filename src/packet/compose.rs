//! Fits whole rows into a budget, and words them so that no text can pass for a row or a tag.

use rustc_hash::FxHashSet;

use super::Status;
use super::rank::{Ranking, Reason};
use crate::config::packet::Settings;
use crate::lesson::{Id, Level, Record};
use crate::text::wording;

const TAG: &str = "learning_from_prior_runs";

/// So many of the best lessons get their room before the dead ends do.
const LEADING: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub rows: usize,
    pub fallback: usize,
    pub chars: usize,
    /// An agent's own cap.
    pub bytes: usize,
}

/// What a packet holds beside lessons.
#[derive(Clone, Copy, Debug)]
pub struct Extras<'a> {
    pub status: Status,
    /// What could not be read.
    pub faults: &'a [String],
    /// For an agent whose shell does not know its run.
    pub run: Option<&'a str>,
    /// Oldest first.
    pub dead_ends: &'a [String],
    /// A line of our own, after the closing tag.
    pub postscript: Option<&'a str>,
}

#[derive(Clone, Debug, Default)]
pub struct Packet {
    /// Whole lines. Empty if the budget cannot hold even the tags.
    pub text: String,
    pub rows: Vec<Id>,
    /// The lessons that matched and were left out.
    pub omitted: usize,
    pub dead_ends: Vec<String>,
    /// For each eligible lesson, in the ranking's order.
    pub reasons: Vec<Reason>,
}

/// A packet that is being filled. Nothing is added that would take it past its limits.
struct Draft<'a> {
    personal: &'a FxHashSet<Id>,
    limits: Limits,
    status: Status,
    attributes: String,
    notice: String,
    lessons: String,
    dead_ends: String,
    postscript: String,
    rows: usize,
    omitted: usize,
}

impl Draft<'_> {
    fn text(&self) -> String {
        let Self { attributes, notice, lessons, dead_ends, postscript, rows, omitted, status, .. } = self;
        let status = if *status == Status::Ok { String::new() } else { format!(" status=\"{status}\"") };
        let opening = format!("<{TAG}{attributes} rows=\"{rows}\" omitted=\"{omitted}\"{status}>");
        format!("{opening}\n{notice}{lessons}{dead_ends}</{TAG}>\n{postscript}")
    }

    fn fits(&self) -> bool {
        let text = self.text();
        text.len() <= self.limits.bytes && text.chars().count() <= self.limits.chars
    }

    /// Adds `text` to one of its parts, if there is room.
    fn add(&mut self, part: fn(&mut Self) -> &mut String, text: &str) -> bool {
        let length = part(self).len();
        part(self).push_str(text);
        let fits = self.fits();
        if !fits {
            part(self).truncate(length);
        }
        fits
    }

    fn add_row(&mut self, record: &Record, reason: Reason) -> Reason {
        if self.rows >= self.limits.rows {
            return Reason::RowLimit;
        }
        let counts = (self.rows, self.omitted);
        let is_fallback = reason == Reason::Fallback;
        (self.rows, self.omitted) = (self.rows + 1, self.omitted - usize::from(!is_fallback));
        if self.add(|draft| &mut draft.lessons, &row(record, is_fallback, self.personal.contains(&record.id)))
        {
            return reason;
        }
        (self.rows, self.omitted) = counts;
        Reason::Budget
    }
}

pub fn compose(ranking: &Ranking<'_>, extras: Extras<'_>, limits: Limits) -> Packet {
    let matched = ranking.eligible.partition_point(|(_, found)| !ranking.has_task || found.score > 0);
    let mut draft = Draft {
        personal: &ranking.personal,
        limits,
        status: extras.status,
        attributes: String::new(),
        notice: String::new(),
        lessons: String::new(),
        dead_ends: String::new(),
        postscript: String::new(),
        rows: 0,
        omitted: matched,
    };
    let labels = [("who", ranking.who.as_deref()), ("stage", ranking.stage.as_deref()), ("run", extras.run)];
    for (name, value) in labels.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        let value =
            wording::shorten(&wording::clean(value), 200).replace('&', "&amp;").replace('"', "&quot;");
        let value = value.replace('<', "&lt;").replace('>', "&gt;");
        draft.add(|draft| &mut draft.attributes, &format!(" {name}=\"{value}\""));
    }
    notices(extras).iter().any(|notice| draft.add(|draft| &mut draft.notice, notice));
    extras.postscript.map(|line| draft.add(|draft| &mut draft.postscript, &format!("{line}\n")));

    let (mut reasons, mut dead_ends) = (Vec::with_capacity(ranking.eligible.len()), Vec::new());
    let reason = if ranking.has_task { Reason::Matched } else { Reason::NoTask };
    let (leading, following) = ranking.eligible[..matched].split_at(matched.min(LEADING));
    reasons.extend(leading.iter().map(|(record, _)| draft.add_row(record, reason.clone())));
    for text in extras.dead_ends.iter().rev() {
        let line = format!("[UNREVIEWED] A dead end in this run: {}\n", inert(text));
        if draft.add(|draft| &mut draft.dead_ends, &line) {
            dead_ends.push(text.clone());
        }
    }
    reasons.extend(following.iter().map(|(record, _)| draft.add_row(record, reason.clone())));
    // Where a lesson that matched found no room, there is none to fill.
    let mut spare = if draft.omitted == 0 { limits.fallback } else { 0 };
    for (record, _) in &ranking.eligible[matched..] {
        let is_in = spare > 0 && draft.add_row(record, Reason::Fallback).is_in();
        spare -= usize::from(is_in);
        reasons.push(if is_in { Reason::Fallback } else { Reason::Unmatched });
    }

    let rows = ranking.eligible.iter().zip(&reasons).filter(|(_, reason)| reason.is_in());
    Packet {
        text: if draft.fits() { draft.text() } else { String::new() },
        rows: rows.map(|((record, _), _)| record.id).collect(),
        omitted: draft.omitted,
        dead_ends,
        reasons,
    }
}

/// A warning, if `record` is in force and no packet has room for it, even alone.
pub fn oversized(record: &Record, settings: &Settings) -> Option<String> {
    let alone = format!("<{TAG} rows=\"1\" omitted=\"0\">\n{}</{TAG}>\n", row(record, false, false));
    (record.is_live() && alone.chars().count() > settings.budget).then(|| {
        format!(
            "{} is too long for a packet of {} characters, so none will hold it",
            record.id, settings.budget
        )
    })
}

fn row(record: &Record, is_fallback: bool, is_personal: bool) -> String {
    let level = match (record.level, &record.check_hook) {
        (Level::Check, Some(hook)) => format!("CHECK->{}", inert(hook).replace(']', "%5D")),
        (Level::Check, None) => "CHECK".to_owned(),
        (Level::Advise, _) => "ADVISE".to_owned(),
    };
    let mark = if is_fallback { " [FALLBACK]" } else { "" };
    let owner = if is_personal { " [PERSONAL]" } else { "" };
    let paths = if record.paths.is_empty() {
        String::new()
    } else {
        format!(" (for {})", inert(&record.paths.join(", ")))
    };
    format!("{} [{level}]{owner} {}{paths}{mark}\n", record.id, inert(&record.title))
}

/// What to say of the faults: in full, and for a tight budget in brief.
fn notices(extras: Extras<'_>) -> Vec<String> {
    let brief = match extras.status {
        Status::Ok => return Vec::new(),
        Status::Degraded => "[DEGRADED] Some lessons may be missing",
        Status::Unavailable => "[UNAVAILABLE] Lessons were unavailable",
    };
    let first = extras.faults.first().map(|fault| wording::shorten(&inert(fault), 200)).unwrap_or_default();
    let more = match extras.faults.len() {
        0 | 1 => String::new(),
        count => format!(" (and {} more)", count - 1),
    };
    vec![format!("{brief}: {first}{more}. `lessons doctor` says what to do.\n"), format!("{brief}.\n")]
}

/// Untrusted text as one line that has none of our tags or marks. `Vec<T>` and `</dev/null` stay as they are.
fn inert(text: &str) -> String {
    let text = wording::clean(text).replace("[FALLBACK]", "(FALLBACK)");
    let mut parts = text.split('<');
    let mut safe = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let name = part.trim_start_matches([' ', '/']);
        let is_ours = name.get(..TAG.len()).is_some_and(|name| name.eq_ignore_ascii_case(TAG));
        safe.extend([if is_ours { "&lt;" } else { "<" }, part]);
    }
    safe
}
