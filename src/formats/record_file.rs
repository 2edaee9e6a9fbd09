//! A record as a Markdown file, and back.

use minijinja::context;

use super::item::item_text;
use super::{record_front, templates};
use crate::error::{Flaw, FlawKind};
use crate::lesson::{Evidence, Id, Record, Step, StepText, escaping};
use crate::text::document::PartKind;
use crate::text::{decode, document, markdown};

pub const DIR: &str = ".lessons/records";

/// The largest record that is read.
pub const MAX_BYTES: usize = 4 << 20;

const DASH: &str = " — ";
const UNDATED: &str = "undated";

pub fn path(id: Id) -> String {
    format!("{DIR}/{id}.md")
}

pub fn render(record: &Record) -> String {
    let evidence: Vec<_> = record.evidence.iter().map(evidence_line).collect();
    let history: Vec<_> = record.history().iter().map(history_line).collect();
    let values = context! {
        front_matter => record_front::render(record),
        title => escaping::escape(&record.title),
        body => record.body.as_str(),
        evidence,
        history,
    };
    templates::render(templates::RECORD, values)
}

pub fn parse(bytes: &[u8]) -> Result<Record, Flaw> {
    if bytes.len() > MAX_BYTES {
        return Err(Flaw::new(1, "the record is larger than the limit of 4 MiB"));
    }
    let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    super::conflict_in(&text, 1)?;
    let Some((yaml, end)) = crate::text::front_matter::split(&text) else {
        return Err(Flaw::new(
            1,
            "a record begins with front matter between two `---` lines, and this file has none",
        ));
    };
    let (mut record, mut stored) =
        record_front::parse(&text[yaml.clone()], text[..yaml.start].lines().count())?;
    stored.history = read_body(&text[end..], &mut record);
    #[expect(clippy::disallowed_methods, reason = "this is the parser")]
    Ok(record.with_stored(stored))
}

/// Reads the file at `path` among the records, which must be named after the record in it.
pub fn parse_at(path: &str, bytes: &[u8]) -> Result<Record, Flaw> {
    let name = path.strip_prefix(DIR).and_then(|rest| rest.strip_prefix('/')?.strip_suffix(".md"));
    let named_as_record = name.is_some_and(|name| name.parse::<Id>().is_ok());
    match parse(bytes) {
        Ok(record) if self::path(record.id) == path => Ok(record),
        Ok(record) => {
            let cause = format!("it holds {}, whose file is {}", record.id, self::path(record.id));
            Err(Flaw::new(1, cause).of_kind(if named_as_record {
                FlawKind::Malformed
            } else {
                FlawKind::Foreign
            }))
        }
        Err(flaw) if named_as_record || flaw.kind == FlawKind::Newer => Err(flaw),
        Err(_) => Err(Flaw::new(1, "it lies among the records, but is not one").of_kind(FlawKind::Foreign)),
    }
}

/// Takes our title, evidence and history out of the Markdown. All else is a person's, and is kept.
fn read_body(text: &str, record: &mut Record) -> Vec<Step> {
    let mut history = Vec::new();
    let (mut section, mut kept_from) = (String::new(), 0);
    let mut body: Vec<&str> = Vec::new();
    let mut take = |range: std::ops::Range<usize>| {
        body.push(&text[kept_from..range.start.max(kept_from)]);
        kept_from = range.end;
    };
    let parts = document::parts(text, 0);
    for (index, part) in parts.iter().enumerate() {
        let written = text[part.range.clone()].trim();
        match part.kind {
            PartKind::Heading => {
                let words = written.trim_start_matches('#').trim();
                section = words.to_lowercase();
                // A heading with none of our lines under it is a person's own.
                let below = parts[index + 1..].iter().take_while(|part| part.kind != PartKind::Heading);
                let mut items = below.filter(|part| part.kind == PartKind::Item);
                let ours = match section.as_str() {
                    "evidence" => items.any(|item| read_evidence(&text[item.range.clone()]).is_some()),
                    "history" => items.any(|item| read_step(&text[item.range.clone()]).is_some()),
                    _ => false,
                };
                if ours || index == 0 && written.starts_with("# ") && is_title(words, record) {
                    take(part.range.clone());
                }
            }
            PartKind::Item if section == "evidence" => {
                record.evidence.extend(read_evidence(written).inspect(|_| take(part.range.clone())));
            }
            PartKind::Item if section == "history" => {
                history.extend(read_step(written).inspect(|_| take(part.range.clone())));
            }
            // Left open, it would swallow the evidence and history that are written below it.
            PartKind::OpenFence => {
                let mark = written.chars().next().unwrap_or('`');
                let fence = &written[..written.len() - written.trim_start_matches(mark).len()];
                let ours = ["\n## Evidence\n", "\n## History\n"]
                    .into_iter()
                    .find_map(|heading| written.find(heading));
                let end = ours.map_or(text.len(), |at| part.range.start + at);
                let closed = format!("{}\n{fence}\n{}", text[..end].trim_end(), &text[end..]);
                if document::parts(&closed, 0).get(index).is_some_and(|part| part.kind == PartKind::Code) {
                    record.evidence.clear();
                    return read_body(&closed, record);
                }
            }
            _ => {}
        }
    }
    body.push(&text[kept_from..]);
    let pieces = body.into_iter().filter(|piece| !piece.trim().is_empty());
    record.body =
        pieces.map(|piece| piece.trim_start_matches('\n').trim_end()).collect::<Vec<_>>().join("\n\n");
    history
}

/// Whether a heading shows the lesson, in its present wording or an earlier one.
fn is_title(heading: &str, record: &Record) -> bool {
    escaping::shows(heading, &record.title)
        || record.ids().any(|id| id == Id::of(&markdown::flatten(heading)))
}

fn evidence_line(evidence: &Evidence) -> String {
    let day = evidence.day.map_or_else(|| UNDATED.to_owned(), |day| day.to_string());
    let path = crate::text::wording::clean(&evidence.path).replace('`', "'").replace("<!--", "<!-");
    let place = if evidence.line == 0 { path } else { format!("{path}:{}", evidence.line) };
    [day, format!("`{place}`"), evidence.link.to_string(), escaping::escape(&evidence.text)].join(DASH)
}

fn read_evidence(item: &str) -> Option<Evidence> {
    let line = plain_item(item)?;
    let (day, rest) = line.split_once(" — `")?;
    let (place, rest) = rest.split_once("` — ")?;
    let (link, text) = rest.split_once(DASH)?;
    let numbered = place.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?)));
    let (path, line) = numbered.unwrap_or((place, 0));
    let day = if day.eq_ignore_ascii_case(UNDATED) { None } else { Some(day.parse().ok()?) };
    Some(Evidence {
        day,
        path: path.to_owned(),
        line,
        link: link.parse().ok()?,
        text: markdown::flatten(text),
    })
}

fn history_line(step: &Step) -> String {
    let by = step.by.as_ref().map(|name| format!(" by {}", escaping::escape(&name.replace('—', "-"))));
    let action = format!("{}{}", step.action, by.unwrap_or_default());
    let detail = (!step.detail.is_empty()).then(|| escaping::escape(&step.detail.to_string()));
    [step.at.to_string(), step.state.to_string(), action]
        .into_iter()
        .chain(detail)
        .collect::<Vec<_>>()
        .join(DASH)
}

fn read_step(item: &str) -> Option<Step> {
    let line = plain_item(item)?;
    let mut fields = line.splitn(4, DASH);
    let (at, state, done) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?, fields.next()?);
    let (action, by) = done.split_once(" by ").map_or((done, None), |(action, by)| (action, Some(by)));
    let detail = markdown::flatten(fields.next().unwrap_or_default());
    Some(StepText { at, state, action: action.parse().ok()?, by: by.map(markdown::flatten), detail }.into())
}

/// One of our list items on one line. A remark that a person nested under it is joined to its text.
fn plain_item(item: &str) -> Option<String> {
    Some(item_text(item).0).filter(|line| line.contains(DASH))
}
