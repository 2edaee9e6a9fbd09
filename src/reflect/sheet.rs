//! Puts as much before a reader as it can take in at once.

use std::cmp::Reverse;

use minijinja::context;
use serde::{Deserialize, Serialize};

use super::known::{alike_together, nearest_first};
use super::{Known, Mark, Marks, Privacy, Source, Unread};
use crate::formats::templates;
use crate::lesson::{Day, Id, vocabulary};
use crate::matching::Matcher;
use crate::text::wording;

const READ: &str = include_str!("../../templates/sheet-read.md");
const GROUP: &str = include_str!("../../templates/sheet-group.md");

const RULES: &str = include_str!("../../templates/sheet-rules.md");
/// Known lessons get at most one part in this many of a read sheet. They are sent again with each.
const KNOWN_ON_READ_SHEET: usize = 8;

/// On a group sheet, earlier lessons get at most one part in this many.
const EARLIER_ON_GROUP_SHEET: usize = 4;

/// A note that does not fit waits for the next sheet, if no more than one part in this many is free.
const NEARLY_FULL: usize = 5;

/// Line numbers and the names of files add about one part in this many to the notes.
const LINE_NUMBERS_IN_ROWS: usize = 12;

/// The keys, marks and indentation around one item of `--json`.
const JSON_ITEM_BYTES: usize = 56;

/// The most of a heading that is repeated above lines that are added under it.
const HEADING_CHARS: usize = 100;

vocabulary! {
    /// What a sheet asks for.
    Kind {
        /// The lessons in some lines.
        Read = "read",
        /// The lessons that are one.
        Group = "group",
        /// The rules in force that repeat or contradict each other.
        Rules = "rules",
    }
}

/// The limit of a sheet, in the unit that limits its reader.
#[derive(Clone, Copy, Debug)]
pub enum Size {
    /// Of its text, for a program that we start.
    Characters(usize),
    /// Of its text, which a client cuts off.
    Bytes(usize),
    /// The same, for JSON, which has each line twice.
    JsonBytes(usize),
}

impl Size {
    pub fn most(self) -> usize {
        let (Self::Characters(most) | Self::Bytes(most) | Self::JsonBytes(most)) = self;
        most
    }

    /// What a line of the sheet's text takes up.
    fn of(self, text: &str) -> usize {
        match self {
            Self::Characters(_) => text.chars().count() + 1,
            Self::Bytes(_) => text.len() + 1,
            Self::JsonBytes(_) => text.len() + text.matches(['"', '\\', '\n']).count() + 2,
        }
    }

    /// The same, for a line that JSON also lists under `name`.
    fn of_item(self, name: &str, text: &str) -> usize {
        match self {
            Self::JsonBytes(_) => 2 * self.of(text) + name.len() + JSON_ITEM_BYTES,
            _ => self.of(text),
        }
    }

    fn of_known(self, known: &Known) -> usize {
        self.of_item("", &known_row(known))
    }
}

/// One question to a reader, with all that is needed to check its answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sheet {
    pub id: String,
    pub kind: Kind,
    /// All that a reader needs.
    pub text: String,
    pub known: Vec<Known>,
    pub lines: Vec<SheetLine>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SheetLine {
    pub path: String,
    pub number: usize,
    pub day: Option<Day>,
    pub text: String,
    pub mark: Mark,
    pub privacy: Privacy,
}

impl Sheet {
    fn new(kind: Kind, body: String, known: Vec<Known>, lines: Vec<SheetLine>) -> Self {
        let id = Id::of_key(&body).digits().to_owned();
        Self { text: format!("{}{body}", title(&id)), id, kind, known, lines }
    }

    /// What counts as done once it is answered, each with who may know of it.
    pub fn marks(&self) -> Vec<(Mark, Privacy)> {
        match self.kind {
            Kind::Read => self.lines.iter().map(|line| (line.mark, line.privacy)).collect(),
            Kind::Group | Kind::Rules => {
                let known = self.known.iter();
                known.flat_map(|it| it.uncompared.iter().map(|mark| (*mark, it.privacy))).collect()
            }
        }
    }

    /// Such as "memory/2026-03-09.md and 3 more".
    pub fn subject(&self) -> String {
        let mut paths: Vec<_> = self.lines.iter().map(|line| &line.path).collect();
        paths.dedup();
        match paths[..] {
            [] => format!("{} lessons to compare", self.known.len()),
            [path] => path.clone(),
            [path, ..] => format!("{path} and {} more", paths.len() - 1),
        }
    }
}

/// What is still to be put before a reader.
pub struct Work<'a> {
    pub sources: Vec<&'a Source>,
    /// What was answered, or is set aside.
    pub done: &'a Marks,
    pub since: Option<Day>,
    pub known: &'a [Known],
    pub rules: &'a [Known],
    pub matcher: &'a Matcher,
}

impl Work<'_> {
    /// The rules if they were asked for, then the newest unread lines, and last the lessons that those gave.
    pub fn next_sheet(&self, size: Size) -> Option<Sheet> {
        self.group_sheet(Kind::Rules, size)
            .or_else(|| self.read_sheet(size))
            .or_else(|| self.group_sheet(Kind::Group, size))
    }

    /// How many sheets are left, and how many characters they have. What a reader will find is not
    /// known yet, so this takes every sheet to have its full share of known lessons.
    pub fn estimate(&self, unread: &Unread, size: Size) -> (usize, usize) {
        let measure =
            |kind| self.group_sheet(kind, size).map_or((0, 0), |sheet| (1, sheet.text.chars().count()));
        let (for_rules, for_notes) = (
            measure(Kind::Rules),
            if unread.characters == 0 { measure(Kind::Group) } else { Self::to_read(unread, size) },
        );
        (for_rules.0 + for_notes.0, for_rules.1 + for_notes.1)
    }

    fn to_read(unread: &Unread, size: Size) -> (usize, usize) {
        let copies = if matches!(size, Size::JsonBytes(_)) { 3 } else { 1 };
        let rows = unread.characters + unread.characters / LINE_NUMBERS_IN_ROWS;
        let room = size.most().saturating_sub(READ.len() + size.most() / KNOWN_ON_READ_SHEET);
        let read_sheets = (copies * rows).div_ceil(room.max(1));
        // The sentences that are found come to about the same share again, when they are grouped.
        let known = rows / KNOWN_ON_READ_SHEET;
        let group_sheets = (copies * known).div_ceil(room.max(1)).max(1);
        (read_sheets + group_sheets, rows + 2 * known + read_sheets * READ.len() + group_sheets * GROUP.len())
    }

    fn read_sheet(&self, size: Size) -> Option<Sheet> {
        let latest = |source: &Source| source.unread(self.done, self.since).map(|line| line.day).max();
        let mut unread: Vec<_> = self.sources.iter().filter_map(|it| Some((latest(it)?, *it))).collect();
        unread.sort_by_key(|(day, source)| Reverse((*day, &source.path)));
        let has_sessions = unread.iter().any(|(_, source)| source.privacy == Privacy::Session);
        let render = |known: Vec<String>, rows: Vec<String>| {
            templates::render(READ, context! { known, rows, has_sessions })
        };

        let all_known: usize = self.known.iter().map(|known| size.of_known(known)).sum();
        let for_known = all_known.min(size.most() / KNOWN_ON_READ_SHEET);
        let mut room = size.most().saturating_sub(frame(size, &render(Vec::new(), Vec::new())) + for_known);
        let (mut rows, mut lines) = (Vec::new(), Vec::new());
        let mut shown = Marks::default();
        'sources: for (_, source) in unread {
            // Two notes of one day may have a line in common, which is read once.
            let wanted =
                source.unread(self.done, self.since).map(|line| line.mark).filter(|mark| shown.insert(*mark));
            let entries = entries(source, &wanted.collect());
            let cost = |entry: &Entry| {
                entry.above.iter().map(|it| size.of(it)).sum::<usize>()
                    + size.of_item(&source.path, &entry.row)
            };
            if !lines.is_empty()
                && room < size.most() / NEARLY_FULL
                && entries.iter().map(cost).sum::<usize>() > room
            {
                break;
            }
            for entry in entries {
                if cost(&entry) > room && !lines.is_empty() {
                    break 'sources;
                }
                room = room.saturating_sub(cost(&entry));
                rows.extend(entry.above.into_iter().chain([entry.row]));
                lines.push(entry.line);
            }
        }
        if lines.is_empty() {
            return None;
        }
        let texts: Vec<_> = lines.iter().map(|line| line.text.as_str()).collect();
        let known = self.nearest_within(self.known.iter().collect(), &texts, size, for_known);
        let body = render(known.iter().map(known_row).collect(), rows);
        Some(Sheet::new(Kind::Read, body, known, lines))
    }

    fn group_sheet(&self, kind: Kind, size: Size) -> Option<Sheet> {
        let (all, template) = if kind == Kind::Rules { (self.rules, RULES) } else { (self.known, GROUP) };
        let is_new = |known: &Known| known.uncompared.iter().any(|mark| !self.done.contains(mark));
        let first = all.iter().find(|known| is_new(known))?;
        let render = |new: &[Known], earlier: &[Known]| {
            let [new, earlier] = [new, earlier].map(|list| list.iter().map(known_row).collect::<Vec<_>>());
            templates::render(template, context! { new, earlier })
        };
        let room = size.most().saturating_sub(frame(size, &render(&[], std::slice::from_ref(first))));
        let for_earlier = size.most() / EARLIER_ON_GROUP_SHEET;
        let waiting = all.iter().filter(|known| is_new(known)).collect();
        let mut new = self.nearest_within(waiting, &[&first.text], size, room.saturating_sub(for_earlier));
        if kind == Kind::Group {
            new.reverse();
            new = alike_together(new, self.matcher);
        }

        let is_other = |known: &&Known| new.iter().all(|listed| listed.id != known.id);
        let texts: Vec<_> = new.iter().map(|known| known.text.as_str()).collect();
        let mut earlier =
            self.nearest_within(all.iter().filter(is_other).collect(), &texts, size, for_earlier);
        // Those that did not fit among the new ones get a turn of their own.
        earlier.iter_mut().for_each(|known| known.uncompared.clear());
        let body = render(&new, &earlier);
        new.append(&mut earlier);
        (new.len() > 1).then(|| Sheet::new(kind, body, new, Vec::new()))
    }

    /// All of `known` if they fit in `room`, else those nearest to `texts`, and one at the least.
    fn nearest_within(&self, mut known: Vec<&Known>, texts: &[&str], size: Size, room: usize) -> Vec<Known> {
        if known.iter().map(|known| size.of_known(known)).sum::<usize>() > room {
            known = nearest_first(&known, texts, self.matcher);
            let totals = known.iter().scan(0, |total, known| {
                *total += size.of_known(known);
                Some(*total)
            });
            known.truncate(totals.take_while(|total| *total <= room).count().max(1));
        }
        known.into_iter().cloned().collect()
    }
}

/// One line, as a read sheet shows it.
struct Entry {
    /// The rows that say where it stands, if the line before it does not.
    above: Vec<String>,
    row: String,
    line: SheetLine,
}

fn entries(source: &Source, wanted: &Marks) -> Vec<Entry> {
    let path = wording::clean(&source.path);
    let mut entries: Vec<Entry> = Vec::new();
    // The latest heading, unless it is on the sheet itself.
    let mut heading = None;
    for (line, text) in source.lines.iter().zip(source.masked_texts()) {
        let is_heading = text.starts_with('#');
        if !wanted.contains(&line.mark) {
            if is_heading {
                heading = Some(wording::shorten(text.trim_start_matches(['#', ' ']), HEADING_CHARS));
            }
            continue;
        }
        let mut above = Vec::new();
        let day = wording::day(line.day);
        match entries.last() {
            Some(last) => above.extend((last.line.day != line.day).then(|| format!("({day})"))),
            None => {
                above.push(format!("=== {path}"));
                above.extend((!path.contains(&day)).then(|| format!("({day})")));
            }
        }
        above.extend(
            heading.take().filter(|_| !is_heading).map(|heading| format!("(continued, under: {heading})")),
        );
        let (number, day, mark, privacy) = (line.number, line.day, line.mark, source.privacy);
        let row = format!("{number}|{text}");
        entries.push(Entry {
            above,
            row,
            line: SheetLine { path: path.clone(), number, day, text, mark, privacy },
        });
    }
    entries
}

fn known_row(known: &Known) -> String {
    format!("{} {}", known.id, known.text)
}

fn title(id: &str) -> String {
    format!("# Sheet {id}\n\n")
}

/// What a sheet takes up with nothing on it.
fn frame(size: Size, empty: &str) -> usize {
    size.of(empty) + size.of(&title(Id::of_key("").digits()))
}
