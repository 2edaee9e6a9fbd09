//! The queue: open proposals and rejections, in a shape that people also write by hand.

use std::ops::Range;

use minijinja::context;
use pulldown_cmark::{Event, Tag as Markup, TagEnd};

use super::block::sentence;
use super::item::item_text;
use super::{section, templates};
use crate::config::routes::Routes;
use crate::error::{Flaw, FlawKind};
use crate::lesson::{Action, Day, FORMAT, Id, Record, Request, Severity, Tag, escaping, marks};
use crate::text::document::{Document, Part, PartKind};
use crate::text::{markdown, wording};

/// The most sightings that an entry quotes, and the most characters of each.
const QUOTED: (usize, usize) = (4, 160);

/// One entry, ours or handwritten.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// `None` for a handwritten one.
    pub id: Option<Id>,
    pub tag: Option<Tag>,
    pub severity: Option<Severity>,
    /// The lesson as plain text.
    pub title: String,
    /// The lines nested under it, as plain text: "Evidence: …", "Status: …" and any others.
    pub details: Vec<String>,
    /// From the heading above it.
    pub day: Option<Day>,
    /// 1-based.
    pub line: usize,
    pub range: Range<usize>,
}

impl Entry {
    /// Whether its words are still those of `title`.
    pub fn says(&self, title: &str) -> bool {
        Id::of(&self.title) == Id::of(title)
            || Id::of(&self.title) == Id::of(&markdown::flatten(&escaping::escape(title)))
    }
}

/// A change to the queue.
#[derive(Clone, Debug)]
pub enum Edit {
    /// Rewrites the lesson's entry, or adds one under `day`. A handwritten entry in one of the
    /// lesson's wordings is taken for its entry.
    Put { record: Box<Record>, day: Day },
    /// Removes the entries that carry any of these ids, or are handwritten in those wordings.
    Drop(Vec<Id>),
}

pub fn entries(bytes: &[u8]) -> Result<Vec<Entry>, Flaw> {
    let document = Document::new(bytes);
    parse(&document, &document.parts())
}

fn parse(document: &Document<'_>, parts: &[Part]) -> Result<Vec<Entry>, Flaw> {
    super::conflict_in(&document.text, 1).map_err(|flaw| {
        let at = document.text.split_inclusive('\n').take(flaw.line - 1).map(str::len).sum();
        Flaw { line: document.line(at), ..flaw }
    })?;
    let format = declared_format(document)?;
    let (mut entries, mut day, mut other) = (Vec::new(), None, None);
    let mut parts = parts.iter().peekable();
    while let Some(part) = parts.next() {
        let mut range = document.whole_lines(part.range.clone());
        // With too small an indent, an entry's own lines parse as items beside it.
        let mut below = Vec::new();
        let is_its_own = |next: &&Part| {
            let written = &document.text[document.whole_lines(next.range.clone())];
            let indent = |text: &str| text.len() - text.trim_start().len();
            let is_below = is_field(written)
                || indent(written) > indent(&document.text[range.start..])
                    && leading_number(written).is_none();
            [part.kind, next.kind] == [PartKind::Item; 2] && is_below
        };
        below.extend(
            std::iter::from_fn(|| parts.next_if(is_its_own))
                .map(|next| document.whole_lines(next.range.clone())),
        );
        let written = &document.text[range.clone()];
        range.end = below.last().map_or(range.end, |last| last.end);
        let below = below.into_iter().flat_map(|range| pieces(&document.text[range]).0);
        let line = document.line(range.start);
        match part.kind {
            PartKind::Heading => {
                day = heading_day(written);
                other = other.or((written.starts_with("###") && day.is_none()).then_some(line));
            }
            PartKind::Item => match read_entry(written, below, day, line, range) {
                Some(entry) => entries.push(entry),
                None => other = other.or(Some(line)),
            },
            PartKind::Table | PartKind::Code | PartKind::OpenFence => other = other.or(Some(line)),
            _ => {}
        }
    }
    match other.filter(|_| format.is_none() && entries.is_empty()) {
        Some(line) => {
            let cause = "this queue is in a format that lessons does not know (`queue:` in .lessons/config.yaml can name another file)";
            Err(Flaw::new(line, cause).of_kind(FlawKind::Foreign))
        }
        None => Ok(entries),
    }
}

fn declared_format(document: &Document<'_>) -> Result<Option<u64>, Flaw> {
    let Some(yaml) = &document.front_matter else { return Ok(None) };
    if yaml.len() > 64 << 10 {
        return Err(Flaw::new(1, "the front matter is larger than the limit of 64 KiB"));
    }
    let front: serde_yaml::Value = serde_yaml::from_str(yaml).map_err(|error| Flaw::yaml(&error, 1))?;
    match front.get("format").and_then(serde_yaml::Value::as_u64) {
        Some(format) if format > u64::from(FORMAT) => Err(Flaw::newer(2, format, FORMAT)),
        format => Ok(format),
    }
}

fn heading_day(heading: &str) -> Option<Day> {
    let mut numbers = heading.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let year = numbers.find(|digits| digits.len() == 4)?.parse().ok()?;
    Day::new(year, numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?).ok()
}

fn without_bullet(text: &str) -> &str {
    let text = text.trim_start();
    text.strip_prefix(['-', '*', '+', '•'])
        .filter(|rest| rest.starts_with(char::is_whitespace))
        .map_or(text, str::trim_start)
}

/// Whether `text` opens like one of the lines below an entry, which people also write without a bullet.
fn is_field(text: &str) -> bool {
    let start: String = without_bullet(text).chars().take(20).filter(|c| *c != '*').collect();
    let start = start.to_lowercase().replace('：', ":").replace(" :", ":");
    ["status:", "evidence:", "proposed for "].iter().any(|name| start.starts_with(name))
}

/// An item's own line and then each line below it, as plain text, and the id on its own line.
fn pieces(written: &str) -> (Vec<String>, Option<Id>) {
    let source = written.trim_start();
    let (mut pieces, mut depth, mut head_end) = (vec![String::new()], 0, source.len());
    for (event, at) in markdown::parser(source).into_offset_iter() {
        let begins_another = match event {
            Event::Start(Markup::Item) => {
                depth += 1;
                depth > 1
            }
            Event::End(TagEnd::Item) => {
                depth -= 1;
                false
            }
            // The id ends the title, so a remark below it never becomes rule text.
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph) => {
                is_field(&source[at.end..])
                    || pieces.len() == 1
                        && source[..at.end].trim_end().ends_with("-->")
                        && item_text(&source[..at.end]).1.is_some()
            }
            _ => false,
        };
        if begins_another {
            head_end = head_end.min(if matches!(event, Event::End(_)) { at.end } else { at.start });
            pieces.push(String::new());
        } else if let Some(piece) = pieces.last_mut() {
            markdown::push_text(piece, &event, source, at);
        }
    }
    let plain = pieces
        .iter()
        .enumerate()
        .map(|(place, piece)| wording::clean(if place == 0 { piece } else { without_bullet(piece) }));
    (plain.collect(), item_text(&source[..head_end]).1)
}

fn read_entry(
    written: &str,
    below: impl Iterator<Item = String>,
    day: Option<Day>,
    line: usize,
    range: Range<usize>,
) -> Option<Entry> {
    let (mut pieces, id) = pieces(written);
    let head = pieces.remove(0);
    let marked = marks::split(&head);
    let details = pieces.into_iter().chain(below).filter(|piece| !piece.is_empty()).collect();
    let entry = Entry {
        id,
        tag: marked.tag,
        severity: marked.severity,
        title: marked.text,
        details,
        day,
        line,
        range,
    };
    let is_entry = id.is_some() || entry.tag.is_some() || entry.details.iter().any(|line| is_field(line));
    (is_entry && !entry.title.is_empty()).then_some(entry)
}

/// The queue after `edits`. Entries that they do not name, and all other text, stay as they are.
pub fn edit(file: Option<&[u8]>, routes: &Routes, edits: &[Edit]) -> Result<Option<Vec<u8>>, Flaw> {
    let is_blank = file.is_none_or(|bytes| crate::text::decode(bytes).trim().is_empty());
    if is_blank && edits.iter().all(|edit| matches!(edit, Edit::Drop(_))) {
        return Ok(file.map(<[u8]>::to_vec));
    }
    let document = Document::new(file.filter(|_| !is_blank).unwrap_or(templates::QUEUE.as_bytes()));
    let entries = parse(&document, &document.parts())?;
    let names: Vec<Id> =
        entries.iter().map(|entry| entry.id.unwrap_or_else(|| Id::of(&entry.title))).collect();
    let (mut splices, mut added) = (Vec::new(), Vec::new());
    for edit in edits {
        let ids: Vec<Id> = match edit {
            Edit::Put { record, .. } => record.ids().collect(),
            Edit::Drop(ids) => ids.clone(),
        };
        let mut found =
            entries.iter().zip(&names).filter(|(_, name)| ids.contains(name)).map(|(entry, _)| entry);
        if let Edit::Put { record, day } = edit {
            match found.next() {
                Some(entry) => {
                    let number = leading_number(&document.text[entry.range.clone()]).unwrap_or(1);
                    splices.push((entry.range.clone(), render(record, routes, number, &entry.details)));
                }
                None => added.push((*day, record)),
            }
        }
        splices.extend(found.map(|entry| (with_blank_above(&document, entry.range.clone()), String::new())));
    }
    let spliced = document.splice(splices);
    let mut bytes = spliced.clone();
    added.sort_by_key(|(day, _)| *day);
    for same_day in added.chunk_by(|a, b| a.0 == b.0) {
        let records: Vec<&Record> = same_day.iter().map(|(_, record)| &***record).collect();
        bytes = add(&Document::new(&bytes), routes, same_day[0].0, &records);
    }
    if !added.is_empty() {
        let (before, now) = (self::entries(&spliced)?, self::entries(&bytes)?);
        let is_new = |entry: &&Entry| added.iter().any(|(_, record)| entry.id == Some(record.id));
        let others = now.iter().filter(|entry| !is_new(entry)).map(|entry| &entry.title);
        if now.len() != before.len() + added.len() || !others.eq(before.iter().map(|entry| &entry.title)) {
            let cause = "an entry added here would not be read: close the open fence, comment or HTML";
            return Err(Flaw::new(document.line(section::end(&document)), cause));
        }
    }
    let emptied: Vec<_> = entries.iter().filter_map(|entry| entry.day).collect();
    Ok(Some(drop_empty_days(&Document::new(&bytes), &emptied)))
}

fn add(document: &Document<'_>, routes: &Routes, day: Day, records: &[&Record]) -> Vec<u8> {
    let parts = document.parts();
    let written = |part: &Part| &document.text[part.range.clone()];
    let heading = parts
        .iter()
        .rposition(|part| part.kind == PartKind::Heading && heading_day(written(part)) == Some(day));
    let last = heading.map(|index| {
        let under = parts[index + 1..].iter().take_while(|part| part.kind != PartKind::Heading);
        under.filter(|part| part.kind == PartKind::Item).last().unwrap_or(&parts[index])
    });
    let under = heading
        .iter()
        .flat_map(|index| parts[index + 1..].iter().take_while(|part| part.kind != PartKind::Heading));
    let first_number = under
        .filter(|part| part.kind == PartKind::Item)
        .filter_map(|part| leading_number(written(part)))
        .last()
        .unwrap_or(0)
        + 1;
    let entries: Vec<_> = records
        .iter()
        .zip(first_number..)
        .map(|(record, number)| render(record, routes, number, &[]))
        .collect();
    let edit = match last {
        Some(part) => document.set_apart(document.whole_lines(part.range.clone()).end, &entries.join("\n")),
        None => document.set_apart(section::end(document), &format!("## {day}\n\n{}", entries.join("\n"))),
    };
    document.splice(vec![edit])
}

/// Removes the headings of `days` that have nothing left under them.
fn drop_empty_days(document: &Document<'_>, days: &[Day]) -> Vec<u8> {
    let parts = document.parts();
    let empty = parts.iter().enumerate().filter(|(index, part)| {
        let written = document.text[part.range.clone()].trim_matches(['#', ' ', '\r', '\n']);
        let only_a_day = written.parse().is_ok_and(|day| days.contains(&day));
        let next_is_peer = parts.get(index + 1).is_none_or(|next| {
            // An underlined heading would run on from the entry above, once the blank line is gone.
            let written = &document.text[next.range.clone()];
            next.kind == PartKind::Heading && written.starts_with('#') && !written.starts_with("###")
        });
        part.kind == PartKind::Heading && only_a_day && next_is_peer
    });
    let lines = empty.map(|(_, part)| with_blank_above(document, document.whole_lines(part.range.clone())));
    document.splice(lines.map(|range| (range, String::new())).collect())
}

fn with_blank_above(document: &Document<'_>, range: Range<usize>) -> Range<usize> {
    let above = &document.text[..range.start];
    // Blanked front matter is all line breaks, and is no blank line.
    let has_text = !above.trim().is_empty();
    let blank = ["\n\n", "\n\r\n"].into_iter().find(|end| has_text && above.ends_with(end));
    range.start - blank.map_or(0, |end| end.len() - 1)..range.end
}

fn leading_number(item: &str) -> Option<usize> {
    item.trim_start().split(['.', ')']).next()?.parse::<u32>().ok().map(|number| number as usize)
}

/// An entry. Of the `earlier` lines under it, those that a person added are kept.
fn render(record: &Record, routes: &Routes, number: usize, earlier: &[String]) -> String {
    let indent = " ".repeat(number.to_string().len() + 2);
    let (most, length) = QUOTED;
    let skipped = record.evidence.len().saturating_sub(most);
    let quotes = record.evidence[skipped..].iter().map(|evidence| {
        let day = wording::day(evidence.day);
        let doubt = if evidence.link.is_certain() { "" } else { " (unconfirmed)" };
        format!("{day} — {}{doubt}", wording::shorten(&evidence.text, length))
    });
    let evidence: Vec<_> =
        (skipped > 0).then(|| format!("{skipped} earlier")).into_iter().chain(quotes).collect();
    let status = match (&record.request(), &record.reason()) {
        (None, Some(reason)) => format!("❌ Rejected: {reason}"),
        (None, None) => "❌ Rejected".to_owned(),
        (Some(_), _) => "⏳ Pending review".to_owned(),
    };
    // An untagged lesson is proposed as a pattern or a rule, and its entry says which.
    let as_rule = record.tag == Tag::Rule
        || record.tag == Tag::Untagged && record.target.as_ref() == Some(&routes.rule.file);
    let values = context! {
        number,
        indent => indent.as_str(),
        id => record.id.to_string(),
        tag => if as_rule { "RULE" } else { "PATTERN" },
        title => in_bold(&sentence(&record.title)),
        evidence => if evidence.is_empty() { String::new() } else { in_line(&evidence.join("; ")) },
        proposal => escaping::escape(&proposal(record, routes)),
        status => in_line(&status),
    };
    let ours = |line: &&String| {
        ["evidence", "proposed", "status"].iter().any(|start| line.to_lowercase().starts_with(start))
    };
    let theirs = earlier.iter().filter(|line| !ours(line) && !line.is_empty());
    let kept: String = theirs.map(|line| format!("{indent}- {}\n", escaping::escape(line))).collect();
    templates::render(templates::QUEUE_ENTRY, values) + &kept
}

/// Escapes text that follows other words on its line, so that how it begins does not matter.
fn in_line(text: &str) -> String {
    escaping::escape(&format!("x {text}")).split_off(2)
}

/// Escapes text that stands inside `**`, where a star or a final backslash would end the bold early.
fn in_bold(text: &str) -> String {
    let plain = in_line(text);
    if markdown::flatten(&format!("**x {plain}**")) == markdown::flatten(&format!("x {plain}")) {
        return plain;
    }
    // Stars around the text make `escape` choose its strictest form.
    let strict = escaping::escape(&format!("*x* {text}"));
    strict.split_once(' ').map_or(plain, |(_, rest)| rest.to_owned())
}

/// What approving the entry would do.
pub fn proposal(record: &Record, routes: &Routes) -> String {
    let why = record
        .last(Action::Requested)
        .filter(|_| matches!(record.request(), Some(Request::Retire | Request::Reinstate)));
    request(record, routes) + &why.map(|step| format!(": {}", step.detail)).unwrap_or_default()
}

/// The same without the reason.
pub fn request(record: &Record, routes: &Routes) -> String {
    let place = match &record.target {
        Some(file) => format!("{file} {} section", routes.heading(file)),
        None => record.place().to_owned(),
    };
    match (record.request(), record.merge_into()) {
        (Some(Request::Retire), Some(other)) => format!("Proposed for merging into {other}"),
        (Some(Request::Retire), None) => format!("Proposed for retirement from {place}"),
        (Some(Request::Reinstate), _) => format!("Proposed for reinstatement in {place}"),
        _ => format!("Proposed for {place}"),
    }
}
