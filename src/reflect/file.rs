//! A checked answer as a Markdown file, and back.
//!
//! A file is written once, under a name that comes from its content. So two writers, or two clones
//! that are merged, never meet in one file.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use jiff::Timestamp;
use minijinja::context;
use serde::Deserialize;

use super::Mark;
use crate::error::Flaw;
use crate::formats::templates;
use crate::lesson::{Day, Id, MAX_LESSON_CHARS, escaping};
use crate::recurrence::{Grouping, Reach};
use crate::text::{decode, markdown, wording};
use crate::tidy::pairs::Judged;

const TEMPLATE: &str = include_str!("../../templates/findings.md");

const FORMAT: u32 = 1;

const MAX_BYTES: usize = 4 << 20;

/// The most lessons in one group.
pub const MAX_MEMBERS: usize = 100;

const MARKS_IN_A_ROW: usize = 12;

const PAIR_HEADING: &str = "Pair";
const GROUP_HEADING: &str = "Group";

/// What was taken from one answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answered {
    pub sheet: String,
    pub at: Timestamp,
    pub read: Vec<Mark>,
    /// The days of the sessions' lines among those.
    pub session_days: BTreeSet<Day>,
    pub found: Vec<Found>,
    pub groupings: Vec<Grouping>,
    pub pairs: Vec<Judged>,
}

/// A finding, at the place that its line had when it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub path: String,
    pub line: usize,
    pub day: Option<Day>,
    pub mark: Mark,
    pub words: String,
    pub lesson: Id,
    pub sentence: String,
    /// `None` for a repeat of a known lesson.
    pub reach: Option<Reach>,
    pub replaces: Option<Id>,
    /// A command that the reader would have a guard stop.
    pub deny_command: Option<String>,
}

/// The file's name and its content.
pub fn render(answered: &Answered) -> (String, String) {
    let grouped = answered.groupings.iter().map(|grouping| {
        let members: Vec<_> = grouping.members.iter().map(Id::to_string).collect();
        let fields = [
            ("lesson", Some(escaping::escape(&grouping.sentence))),
            ("kind", grouping.reach.map(|reach| reach.to_string())),
            ("members", Some(members.join(" "))),
        ];
        (GROUP_HEADING.to_owned(), present(fields))
    });
    let paired = answered.pairs.iter().map(|Judged { rules: [a, b], code }| {
        (PAIR_HEADING.to_owned(), vec![("kind", code.to_string()), ("members", format!("{a} {b}"))])
    });
    let sections: Vec<_> = answered.found.iter().map(found_section).chain(grouped).chain(paired).collect();
    let row = |marks: &[Mark]| marks.iter().map(Id::digits).collect::<Vec<_>>().join(" ");
    let values = context! {
        format => FORMAT,
        sheet => answered.sheet.as_str(),
        answered => answered.at.to_string(),
        session_days => answered.session_days.iter().map(Day::to_string).collect::<Vec<_>>(),
        marks => answered.read.chunks(MARKS_IN_A_ROW).map(row).collect::<Vec<_>>(),
        sections => minijinja::value::Serde(sections),
    };
    let text = templates::render(TEMPLATE, values);
    (format!("{}-{}.md", answered.at.strftime("%Y%m%d"), Id::of_key(&text).digits()), text)
}

fn found_section(found: &Found) -> (String, Vec<(&'static str, String)>) {
    let fields = [
        ("words", Some(escaping::escape(&found.words))),
        ("lesson", Some(escaping::escape(&found.sentence))),
        ("kind", found.reach.map(|reach| reach.to_string())),
        (if found.reach.is_some() { "id" } else { "same as" }, Some(found.lesson.to_string())),
        ("replaces", found.replaces.map(|id| id.to_string())),
        ("deny command", found.deny_command.as_deref().map(escaping::escape)),
        ("day", found.day.map(|day| day.to_string())),
        ("digest", Some(found.mark.digits().to_owned())),
    ];
    (escaping::escape(&format!("{}:{}", found.path, found.line)), present(fields))
}

fn present<const N: usize>(fields: [(&'static str, Option<String>); N]) -> Vec<(&'static str, String)> {
    fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

#[derive(Deserialize)]
struct Version {
    format: u64,
}

#[derive(Deserialize)]
struct Front {
    sheet: String,
    answered: Timestamp,
    #[serde(default)]
    session_days: BTreeSet<Day>,
    #[serde(default)]
    read: String,
}

/// The answer, and the flaw of each section that had to be left out of it.
pub fn parse(bytes: &[u8]) -> Result<(Answered, Vec<Flaw>), Flaw> {
    if bytes.len() > MAX_BYTES {
        return Err(Flaw::new(1, "the file is larger than the limit of 4 MiB"));
    }
    let text = decode(bytes).replace("\r\n", "\n");
    let (yaml, end) = crate::text::front_matter::split(&text).ok_or_else(|| {
        Flaw::new(1, "findings begin with front matter between two `---` lines, and this file has none")
    })?;
    let in_yaml = |error| Flaw::yaml(&error, text[..yaml.start].lines().count());
    let Version { format } = serde_yaml::from_str(&text[yaml.clone()]).map_err(in_yaml)?;
    if format > FORMAT.into() {
        return Err(Flaw::newer(2, format, FORMAT));
    }
    let front: Front = serde_yaml::from_str(&text[yaml.clone()]).map_err(in_yaml)?;
    let mut answered = Answered {
        sheet: front.sheet,
        at: front.answered,
        read: front.read.split_whitespace().filter_map(mark).collect(),
        session_days: front.session_days,
        ..Answered::default()
    };
    let mut flaws = Vec::new();
    for section in sections(&text[end..], text[..end].lines().count()) {
        let taken = match section.heading.eq_ignore_ascii_case(GROUP_HEADING) {
            true => section.grouping().map(|grouping| answered.groupings.push(grouping)),
            false if section.heading.eq_ignore_ascii_case(PAIR_HEADING) => {
                section.pair().map(|pair| answered.pairs.push(pair))
            }
            false => section.found().map(|found| answered.found.push(found)),
        };
        flaws.extend(taken.err().map(|cause| Flaw::new(section.line, cause)));
    }
    Ok((answered, flaws))
}

fn mark(digits: &str) -> Option<Mark> {
    format!("L-{digits}").parse().ok()
}

/// A heading, and the `key: value` items below it.
struct Section {
    line: usize,
    heading: String,
    fields: BTreeMap<String, String>,
}

fn sections(body: &str, lines_above: usize) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    // The item that a formatter's wrapped line belongs to.
    let mut open = None;
    for (line, text) in (lines_above + 1..).zip(body.lines()) {
        if let Some(heading) = text.strip_prefix("## ") {
            sections.push(Section { line, heading: markdown::flatten(heading), fields: BTreeMap::new() });
            open = None;
        } else if let Some(Section { fields, .. }) = sections.last_mut() {
            if let Some((key, value)) =
                text.strip_prefix(['-', '*', '+']).and_then(|item| item.split_once(':'))
            {
                fields.insert(open.insert(key.trim().to_lowercase()).clone(), value.trim().to_owned());
            } else if text.trim().is_empty() {
                open = None;
            } else if let Some(value) = open.as_ref().and_then(|key| fields.get_mut(key)) {
                value.extend([" ", text.trim()]);
            }
        }
    }
    sections
}

impl Section {
    fn found(&self) -> Result<Found, String> {
        let place = self.heading.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?)));
        let (path, line) =
            place.ok_or("expected a heading such as `## memory/2026-03-09.md:12`, or `## Group`")?;
        let sentence = self.text("lesson")?;
        let same_as = self.value("same as")?;
        Ok(Found {
            path: path.to_owned(),
            line,
            day: self.value("day")?,
            mark: self
                .fields
                .get("digest")
                .and_then(|digits| mark(digits))
                .ok_or("`digest` is missing or damaged")?,
            words: self.text("words")?,
            lesson: same_as.or(self.value("id")?).unwrap_or_else(|| Id::of(&sentence)),
            reach: same_as.is_none().then_some(self.value("kind")?.unwrap_or(Reach::Rule)),
            replaces: self.value("replaces")?,
            deny_command: self.text("deny command").ok(),
            sentence,
        })
    }

    fn members(&self) -> Result<Vec<Id>, String> {
        self.text("members")?.split([' ', ',']).filter(|id| !id.is_empty()).map(str::parse).collect()
    }

    fn pair(&self) -> Result<Judged, String> {
        let rules = self.members()?.try_into().map_err(|_| "a pair has two members")?;
        Ok(Judged { rules, code: self.value("kind")?.ok_or("`kind` is missing")? })
    }

    fn grouping(&self) -> Result<Grouping, String> {
        Ok(Grouping { members: self.members()?, sentence: self.text("lesson")?, reach: self.value("kind")? })
    }

    fn text(&self, key: &str) -> Result<String, String> {
        let text =
            self.fields.get(key).map(|text| wording::clean(&markdown::flatten(text))).unwrap_or_default();
        match text.chars().count() {
            0 => Err(format!("`{key}` is missing")),
            1..=MAX_LESSON_CHARS => Ok(text),
            _ => Err(format!("`{key}` is longer than the limit of {MAX_LESSON_CHARS} characters")),
        }
    }

    fn value<T: FromStr<Err: std::fmt::Display>>(&self, key: &str) -> Result<Option<T>, String> {
        let value = self.fields.get(key).filter(|value| !value.is_empty());
        value.map(|value| value.parse().map_err(|cause| format!("{key}: {cause}"))).transpose()
    }
}
