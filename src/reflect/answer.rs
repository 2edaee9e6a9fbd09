//! Checks a reader's answer against the sheet that it was given.

use std::collections::BTreeMap;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::{Map, Value};

use super::file::{Answered, Found, MAX_MEMBERS};
use super::sheet::{Kind, SheetLine};
use super::{Known, Mark, Privacy, Sheet, quote};
use crate::lesson::{Id, escaping, marks};
use crate::recurrence::{Grouping, Reach};
use crate::text::{markdown, wording};
use crate::tidy::Code;
use crate::tidy::pairs::Judged;

/// The largest answer that is read.
pub const MAX_BYTES: usize = 1 << 20;

/// The longest sentence that a reader may give.
const SENTENCE_CHARS: usize = 500;

/// The whole of an answer that means "nothing here", but for marks and spaces.
const NOTHING: [&str; 9] =
    ["", "json", "jsonl", "nothing", "nothinghere", "none", "nolessons", "nofindings", "nogroups"];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Refusal {
    /// In the answer, 1-based.
    pub line: usize,
    pub why: String,
}

pub struct Checked {
    pub accepted: usize,
    pub refused: Vec<Refusal>,
    /// What to store, and for whose eyes. Empty if the answer was of no use, so that the sheet stays unread.
    pub files: BTreeMap<Privacy, Answered>,
}

type Object = Map<String, Value>;

pub fn check(sheet: &Sheet, answer: &str, at: Timestamp) -> Checked {
    let mut checker = Checker::new(sheet);
    let (mut accepted, mut refused) = (0, Vec::new());
    let (items, has_json) = items(answer);
    for (line, item) in items {
        let taken = item.and_then(|item| match sheet.kind {
            Kind::Read => checker.finding(&item),
            Kind::Group => checker.grouping(&item),
            Kind::Rules => checker.pair(&item),
        });
        match taken {
            Ok(()) => accepted += 1,
            Err(why) => refused.push(Refusal { line, why }),
        }
    }
    if !has_json && refused.is_empty() && !NOTHING.contains(&quote::comparable(answer).as_str()) {
        refused.push(Refusal { line: 1, why: "there is no JSON in the answer".to_owned() });
    }
    let files = if accepted == 0 && !refused.is_empty() { BTreeMap::new() } else { checker.files(at) };
    Checked { accepted, refused, files }
}

/// A line of the answer, and its object or what is wrong with it.
type Numbered = (usize, Result<Object, String>);

/// The JSON objects in `answer`, whatever prose, fence or list is around them, each with its line.
/// Also whether it has any JSON at all.
fn items(answer: &str) -> (Vec<Numbered>, bool) {
    // Local models print their reasoning first, with drafts of the answer in it.
    let thought = answer.find("</think>").filter(|_| answer.trim_start().starts_with("<think>"));
    let (mut items, mut has_json) = (Vec::new(), false);
    let (mut line, mut counted, mut from) = (1, 0, thought.unwrap_or(0));
    while let Some(start) = answer[from..].find('{').map(|at| from + at) {
        line += answer[counted..start].matches('\n').count();
        counted = start;
        let mut stream = serde_json::Deserializer::from_str(&answer[start..]).into_iter::<Object>();
        match stream.next() {
            Some(Ok(object)) => {
                items.extend(unwrap(object).into_iter().map(|item| (line, Ok(item))));
                (from, has_json) = (start + stream.byte_offset(), true);
            }
            _ if answer[start + 1..].trim_start_matches(' ').starts_with(['"', '\'']) => {
                items.push((line, Err("this is not valid JSON".to_owned())));
                from = answer[start..].find('\n').map_or(answer.len(), |at| start + at);
            }
            _ => from = start + 1,
        }
    }
    (items, has_json)
}

/// The items in an object: itself, none for `{"nothing": true}`, or those in `{"findings": […]}`.
fn unwrap(object: Object) -> Vec<Object> {
    let is_list = |value: &Value| value.as_array().is_some_and(|list| list.iter().all(Value::is_object));
    let is_wrapping =
        |(key, value): (&String, &Value)| key == "nothing" || is_list(value) && !key.contains("error");
    if !object.iter().all(is_wrapping) {
        return vec![object];
    }
    let lists = object.values().filter_map(Value::as_array);
    lists.flatten().filter_map(Value::as_object).cloned().collect()
}

struct Checker<'a> {
    sheet: &'a Sheet,
    /// The places in `sheet.lines` of each line's pieces.
    lines: FxHashMap<(&'a str, usize), Vec<usize>>,
    known: FxHashMap<Id, &'a Known>,
    found: Vec<Found>,
    groupings: Vec<(Grouping, Privacy)>,
    grouped: FxHashSet<Id>,
    pairs: Vec<Judged>,
    /// A line whose finding names a lesson that fewer may see is stored for those few.
    narrowed: FxHashMap<Mark, Privacy>,
}

impl<'a> Checker<'a> {
    fn new(sheet: &'a Sheet) -> Self {
        let mut lines = FxHashMap::<_, Vec<_>>::default();
        for (at, line) in sheet.lines.iter().enumerate() {
            lines.entry((line.path.as_str(), line.number)).or_default().push(at);
        }
        let known = sheet.known.iter().map(|known| (known.id, known)).collect();
        let (found, groupings, grouped, narrowed) = Default::default();
        Self { sheet, lines, known, found, groupings, grouped, narrowed, pairs: Vec::new() }
    }

    fn finding(&mut self, item: &Object) -> Result<(), String> {
        let at = text(item, "at").ok_or("\"at\" is missing")?;
        let quote = text(item, "quote").ok_or("\"quote\" is missing")?;
        let line = self.quoted_line(at, quote)?;
        let [same_as, replaces] =
            ["same_as", "replaces"].map(|key| text(item, key).map(|id| self.named(id)).transpose());
        let (same_as, replaces) = (same_as?, replaces?);
        let (lesson, sentence, reach) = match same_as {
            Some(_) if replaces.is_some() => {
                return Err("it has both \"same_as\" and \"replaces\"".to_owned());
            }
            Some(known) => (known.id, known.text.clone(), None),
            None => {
                let sentence = sentence(item).map_err(|why| why + "; give it, or \"same_as\"")?;
                (Id::of(&sentence), sentence, Some(reach(item)?.unwrap_or(Reach::Rule)))
            }
        };
        if replaces.is_some_and(|known| known.id == lesson) {
            return Err("a lesson cannot replace itself".to_owned());
        }
        let narrowest = self.narrowed.entry(line.mark).or_insert(line.privacy);
        *narrowest = same_as.map_or(*narrowest, |known| known.privacy.max(*narrowest));
        let command = text(item, "deny_command").map(wording::clean);
        self.found.push(Found {
            path: line.path.clone(),
            line: line.number,
            day: line.day,
            mark: line.mark,
            words: quote::own_words(&line.text, quote),
            lesson,
            sentence,
            reach,
            replaces: replaces.map(|known| known.id),
            deny_command: command.filter(|command| (1..=SENTENCE_CHARS).contains(&command.len())),
        });
        Ok(())
    }

    fn quoted_line(&self, at: &str, quote: &str) -> Result<&'a SheetLine, String> {
        let lines = &self.sheet.lines;
        let place = at.trim_matches('`').rsplit_once(':').and_then(|(path, numbers)| {
            Some((path.trim_start_matches("./"), numbers.split('-').next()?.trim().parse().ok()?))
        });
        let pieces = place.and_then(|place| self.lines.get(&place));
        let pieces = pieces.ok_or_else(|| format!("{} is not a line on this sheet", shown(at)))?;
        let holds = |at: &&usize| {
            let next = lines.get(**at + 1).filter(|next| next.path == lines[**at].path);
            quote::begins_in(quote, &lines[**at].text, next.map_or("", |next| &next.text))
        };
        match pieces.iter().find(holds).map(|at| &lines[*at]) {
            Some(line) if quote::is_too_short(quote, &line.text) => {
                Err("the quote is too short: copy a few words".to_owned())
            }
            Some(line) => Ok(line),
            None => Err(format!("the quote is not at {}: copy words from that line exactly", shown(at))),
        }
    }

    fn grouping(&mut self, item: &Object) -> Result<(), String> {
        let typed =
            item.get("group").and_then(Value::as_array).ok_or("\"group\" is missing, or is not a list")?;
        let named = typed.iter().map(|id| self.named(id.as_str().unwrap_or_default()));
        let mut members = named.collect::<Result<Vec<_>, _>>()?;
        members.sort_by_key(|known| known.id);
        members.dedup_by_key(|known| known.id);
        if !(2..=MAX_MEMBERS).contains(&members.len()) {
            return Err(format!("a group has 2 to {MAX_MEMBERS} lessons"));
        }
        let ids: Vec<_> = members.iter().map(|known| known.id).collect();
        if let Some(id) = ids.iter().find(|id| self.grouped.contains(id)) {
            return Err(format!("{id} is in another group already"));
        }
        let mut decided = members.iter().filter(|known| known.has_record || known.is_written_by_hand);
        if let Some((a, b)) = decided.next().zip(decided.next()) {
            let (a, b) = (a.id, b.id);
            return Err(format!(
                "{a} and {b} each have a record or stand in a rule file, and a reader merges neither"
            ));
        }
        if let Some(known) = members.iter().find(|known| known.opposites.iter().any(|id| ids.contains(id))) {
            return Err(format!("{} says the opposite of another lesson in the group", known.id));
        }
        let grouping = Grouping { sentence: sentence(item)?, reach: reach(item)?, members: ids };
        self.grouped.extend(&grouping.members);
        self.groupings.push((grouping, members.iter().map(|known| known.privacy).max().unwrap_or_default()));
        Ok(())
    }

    fn pair(&mut self, item: &Object) -> Result<(), String> {
        let given = [Code::Duplicate, Code::Conflict]
            .into_iter()
            .find_map(|code| Some((code, item.get(code.as_str())?.as_array()?)));
        let (code, typed) = given.ok_or("it has no list under \"duplicate\" or \"conflict\"")?;
        let named = typed.iter().map(|id| Ok(self.named(id.as_str().unwrap_or_default())?.id));
        match named.collect::<Result<Vec<_>, String>>()?[..] {
            [a, b] if a != b => self.pairs.push(Judged { rules: [a, b], code }),
            _ => return Err("a pair is two different rules".to_owned()),
        }
        Ok(())
    }

    fn named(&self, typed: &str) -> Result<&'a Known, String> {
        let id = format!("L-{}", Id::typed_digits(typed)).parse().ok();
        let known = id.and_then(|id: Id| self.known.get(&id).copied());
        known.ok_or_else(|| format!("`{}` is not a lesson on this sheet", shown(typed)))
    }

    fn files(self, at: Timestamp) -> BTreeMap<Privacy, Answered> {
        let mut files = BTreeMap::<_, Answered>::new();
        for (mark, privacy) in self.sheet.marks() {
            files.entry(self.narrowed.get(&mark).copied().unwrap_or(privacy)).or_default().read.push(mark);
        }
        for line in self.sheet.lines.iter().filter(|line| line.privacy == Privacy::Session) {
            files.entry(Privacy::Session).or_default().session_days.extend(line.day);
        }
        for found in self.found {
            files.entry(self.narrowed[&found.mark]).or_default().found.push(found);
        }
        for (grouping, privacy) in self.groupings {
            files.entry(privacy).or_default().groupings.push(grouping);
        }
        for pair in self.pairs {
            files.entry(Privacy::Shared).or_default().pairs.push(pair);
        }
        files.values_mut().for_each(|file| (file.sheet, file.at) = (self.sheet.id.clone(), at));
        files
    }
}

/// A field that has text in it. Models fill the fields that do not apply with `null` or `""`.
fn text<'a>(item: &'a Object, key: &str) -> Option<&'a str> {
    item.get(key)?.as_str().map(str::trim).filter(|text| !text.is_empty())
}

/// A reader gives no tag or severity: either would let a lesson skip the days that it needs.
fn sentence(item: &Object) -> Result<String, String> {
    let typed = text(item, "lesson").ok_or("\"lesson\" is missing")?;
    if typed.chars().count() > SENTENCE_CHARS {
        return Err(format!("\"lesson\" is longer than the limit of {SENTENCE_CHARS} characters"));
    }
    let plain = marks::split(&wording::clean(typed)).text;
    // As it will be read back from its file, so that its id is the same then.
    let sentence = wording::clean(&markdown::flatten(&escaping::escape(&plain)));
    if sentence.contains(char::is_alphanumeric) {
        Ok(sentence)
    } else {
        Err("\"lesson\" has no word in it".to_owned())
    }
}

fn reach(item: &Object) -> Result<Option<Reach>, String> {
    text(item, "kind")
        .map(|kind| shown(kind).parse().map_err(|cause| format!("\"kind\": {cause}")))
        .transpose()
}

fn shown(typed: &str) -> String {
    wording::shorten(&wording::clean(typed), 100)
}
