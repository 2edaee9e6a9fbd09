//! What the lines under a queue entry say, whoever wrote them.

use super::status::{self, Answer};
use crate::config::routes;
use crate::config::routes::Routes;
use crate::formats::queue;
use crate::formats::queue::Entry;
use crate::lesson::{Day, Evidence, Id, Link, Record, Request, escaping};
use crate::notes;
use crate::text::markdown;

/// What follows `label` at the start of a line, with or without a colon.
fn labelled<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(label.len())?;
    let is_label = start.eq_ignore_ascii_case(label) && !rest.starts_with(char::is_alphanumeric);
    is_label.then(|| rest.trim_start_matches([' ', ':', '：', '-', '–', '—', '=']))
}

fn lines<'a>(entry: &'a Entry, label: &'a str) -> impl DoubleEndedIterator<Item = &'a str> {
    entry.details.iter().filter_map(move |line| labelled(line, label))
}

/// Whether text that was read from Markdown is what we would have written for `ours`.
fn reads_as(text: &str, ours: &str) -> bool {
    let id = Id::of(text);
    id == Id::of(ours) || id == Id::of(&markdown::flatten(&escaping::escape(ours)))
}

/// The entry's status. Where a person added a second one below ours, theirs counts.
pub fn answer(entry: &Entry) -> Answer {
    match lines(entry, "status").next_back().map_or(Answer::Pending, status::read) {
        Answer::Rejected(None) => {
            let given = lines(entry, "reason").chain(lines(entry, "why")).find(|reason| !reason.is_empty());
            Answer::Rejected(given.map(str::to_owned))
        }
        answer => answer,
    }
}

pub fn has_status(entry: &Entry) -> bool {
    lines(entry, "status").any(|status| !status.is_empty())
}

/// Whether the entry has an answer or a place that `record` lacks.
pub fn has_answer(entry: &Entry, record: &Record, routes: &Routes) -> bool {
    let is_moved = record.request() == Some(Request::Promote)
        && target(entry, routes).is_some_and(|target| target != record.target);
    has_status(entry) && !status_agrees(entry, record) || is_moved
}

/// Whether someone wrote a remark under the entry that `record` lacks.
pub fn has_remark(entry: &Entry, record: &Record) -> bool {
    let mut kept = record.clone();
    keep(entry, "", &mut kept);
    kept.body != record.body
}

/// Whether the status is the one that we write for a rejection with this reason.
pub fn shows_rejection(entry: &Entry, reason: &str) -> bool {
    let ours = format!("❌ Rejected: {reason}");
    lines(entry, "status").next_back().is_some_and(|status| reads_as(status, &ours))
        || matches!(answer(entry), Answer::Rejected(Some(given)) if reads_as(&given, reason))
}

/// Whether the status is what the record says.
pub fn status_agrees(entry: &Entry, record: &Record) -> bool {
    match (record.request(), &record.reason()) {
        (Some(_), _) => answer(entry) == Answer::Pending,
        (None, Some(reason)) => shows_rejection(entry, reason),
        (None, None) => answer(entry) == Answer::Rejected(None),
    }
}

/// Whether the entry shows the record, however it was wrapped, and whatever was added under it.
pub fn agrees(entry: &Entry, record: &Record, routes: &Routes) -> bool {
    let proposal = queue::proposal(record, routes);
    entry.id == Some(record.id)
        && entry.says(&record.title)
        && status_agrees(entry, record)
        && entry.details.iter().any(|line| reads_as(line, &proposal))
}

/// The place after "Proposed for". `Some(None)` is packets only.
pub fn target(entry: &Entry, routes: &Routes) -> Option<Option<String>> {
    // People write `agents.md` for AGENTS.md, and on most disks that would be another file.
    let usual = |path: String| {
        [&routes.rule.file, &routes.pattern.file]
            .into_iter()
            .find(|file| file.eq_ignore_ascii_case(&path))
            .cloned()
            .unwrap_or(path)
    };
    let mut words = lines(entry, "proposed").next()?.split_whitespace().take(3);
    words.find_map(|word| match word.trim_matches(['`', ',', ':', '"', '(', ')']).trim_end_matches('.') {
        "packet" | "packets" => Some(None),
        word => routes::rule_path(word).ok().map(usual).map(Some),
    })
}

/// Adds the evidence and remarks that the record lacks, and says whether there were any.
pub fn keep(entry: &Entry, path: &str, record: &mut Record) -> bool {
    let before = (record.evidence.len(), record.body.len());
    for line in &entry.details {
        let quotes = labelled(line, "evidence").or_else(|| dated(line).map(|_| line.as_str()));
        match quotes {
            Some(quotes) => split(quotes).into_iter().for_each(|quote| keep_quote(quote, path, record)),
            None if labelled(line, "proposed").or(labelled(line, "status")).is_some() => {}
            None => keep_remark(line, record),
        }
    }
    before != (record.evidence.len(), record.body.len())
}

pub fn keep_remark(remark: &str, record: &mut Record) {
    if remark.is_empty() || markdown::flatten(&record.body).contains(remark) {
        return;
    }
    let item = format!("- {}", escaping::escape(remark));
    if !record.body.contains(&item) {
        let in_list = record.body.lines().next_back().is_some_and(|line| line.starts_with("- "));
        let gap = if record.body.is_empty() {
            ""
        } else if in_list {
            "\n"
        } else {
            "\n\n"
        };
        record.body.extend([gap, &item]);
    }
}

fn keep_quote(quote: &str, path: &str, record: &mut Record) {
    let (day, text) = match (dated(quote), labelled(quote, "undated")) {
        (Some((day, "")), _) => (Some(day), record.title.as_str()),
        (Some((day, text)), _) => (Some(day), text),
        (None, Some(text)) => (None, text),
        (None, None) => (notes::find_date(quote).and_then(|(_, date)| date.ok()), quote),
    };
    let is_count = text.strip_suffix(" earlier").is_some_and(|count| count.parse::<usize>().is_ok());
    // We shorten what we quote, and Markdown may have eaten some of its punctuation.
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let shown = letters(text.trim_end_matches(" (unconfirmed)"));
    let is_known =
        |known: &Evidence| letters(&known.text).contains(&shown) && (known.day == day || day.is_none());
    if !is_count && !shown.is_empty() && !record.evidence.iter().any(is_known) {
        let link = if record.evidence.is_empty() { Link::First } else { Link::Cited };
        record.evidence.push(Evidence { day, path: path.to_owned(), line: 0, link, text: text.to_owned() });
    }
}

/// The sightings of an evidence line. A semicolon ends one only where the next begins with its date.
fn split(line: &str) -> Vec<&str> {
    let (mut quotes, mut start) = (Vec::new(), 0);
    for (at, mark) in line.match_indices([';', '；']) {
        let rest = line[at + mark.len()..].trim_start();
        if dated(rest).is_some() || rest.starts_with("undated —") {
            quotes.push(line[start..at].trim());
            start = at + mark.len();
        }
    }
    quotes.push(line[start..].trim());
    quotes
}

/// The date that `text` begins with, and the rest.
fn dated(text: &str) -> Option<(Day, &str)> {
    let start = text.char_indices().nth(40).map_or(text, |(end, _)| &text[..end]);
    let (range, date) = notes::find_date(start).filter(|(range, _)| range.start == 0)?;
    Some((date.ok()?, text[range.end..].trim_start_matches([' ', ':', '：', ',', '-', '–', '—'])))
}
