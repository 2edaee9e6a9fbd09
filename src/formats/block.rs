//! The marked block that we own in a rule file.

use std::ops::Range;

use minijinja::context;

use super::item::item_text;
use super::{handwritten, section, templates};
use crate::error::Flaw;
use crate::lesson::{Id, escaping};
use crate::text::document;
use crate::text::document::{Document, PartKind, comment, lines_at};

/// The words of the two comments around lines that we write in a rule file.
pub type Markers = (&'static str, &'static str);
pub const RULES: Markers = ("lessons:begin", "lessons:end");
pub const HOW_TO: Markers = ("lessons:how-to", "/lessons:how-to");
pub const IMPORTS: Markers = ("lessons:imports", "/lessons:imports");
/// What stands between any of these is no person's writing.
pub const ALL_MARKERS: [Markers; 3] = [RULES, HOW_TO, IMPORTS];

/// The block of one rule file.
pub struct Block {
    /// From just after the opening marker's line to the start of the closing marker's.
    pub inside: Range<usize>,
    pub lines: Vec<Line>,
}

/// One rule, or any other text that stands in the block.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub id: Option<Id>,
    /// Without its bullet and id, on one line however it was wrapped.
    pub markdown: String,
    /// 1-based, where it starts.
    pub line: usize,
    pub range: Range<usize>,
}

/// A change to a block.
#[derive(Clone, Debug)]
pub enum Edit {
    /// Rewords the rule's line, or adds it: as line number `at` of the block, from 0, else last.
    Put {
        id: Id,
        title: String,
        at: Option<usize>,
    },
    Drop(Id),
    /// Makes these the block's only rules, in this order.
    Only(Vec<(Id, String)>),
}

/// A lesson as the queue and the rule files word it: with a full stop.
pub fn sentence(title: &str) -> String {
    // A stop straight after a path or an address would be read as part of it.
    let last_word = title.rsplit(' ').next().unwrap_or_default();
    let bare_path = last_word.contains(['/', '@']) && !last_word.ends_with(['`', ')']);
    let open = title.ends_with(|c: char| c.is_alphanumeric() && c < '\u{2E80}' || "`)".contains(c));
    if open && !bare_path { format!("{title}.") } else { title.to_owned() }
}

/// Whether a rule line or queue entry still says `title`, however it was wrapped or escaped.
pub fn says(written: &str, title: &str) -> bool {
    escaping::shows(written, &sentence(title)) || escaping::shows(written, title)
}

/// The block of a rule file, if it has one.
pub fn parse(document: &Document<'_>) -> Result<Option<Block>, Flaw> {
    let Some(inside) = between_markers(document, RULES.0, RULES.1)? else { return Ok(None) };
    let text = &document.text[inside.clone()];
    super::conflict_in(text, document.line(inside.start))?;
    let lines = document::parts(text, inside.start).into_iter().map(|part| {
        let range = document.whole_lines(part.range);
        let (markdown, id) = item_text(&document.text[range.clone()]);
        Line { id, markdown, line: document.line(range.start), range }
    });
    Ok(Some(Block { lines: lines.collect(), inside }))
}

/// The rules of a file's block. A file without a block has none.
pub fn lines(bytes: &[u8]) -> Result<Vec<Line>, Flaw> {
    Ok(parse(&Document::new(bytes))?.map_or_else(Vec::new, |block| block.lines))
}

/// The lines between the one pair of comments `begin` and `end` that stands outside code.
pub fn between_markers(
    document: &Document<'_>,
    begin: &str,
    end: &str,
) -> Result<Option<Range<usize>>, Flaw> {
    let is = |line: &str, marker: &str| comment(line).is_some_and(|said| said.eq_ignore_ascii_case(marker));
    let mut markers: Vec<_> =
        lines_at(&document.text).filter(|(_, line)| is(line, begin) || is(line, end)).collect();
    if !markers.is_empty() {
        let code: Vec<_> = document.parts().into_iter().filter(|part| part.kind == PartKind::Code).collect();
        markers.retain(|(at, line)| {
            !code.iter().any(|part| part.range.contains(&(at + line.trim_end().len() - 1)))
        });
    }
    let flaw = |at: usize, message: String| Err(Flaw::new(document.line(at), message));
    match markers[..] {
        [] => Ok(None),
        [(at, first), ..] if is(first, end) => {
            flaw(at, format!("`<!-- {end} -->` has no `<!-- {begin} -->` above it"))
        }
        [(start, first), (stop, second)] if is(second, end) => Ok(Some(start + first.len()..stop)),
        [(at, _)] => flaw(at, format!("`<!-- {begin} -->` has no `<!-- {end} -->` below it")),
        [(first, _), .., (at, _)] => {
            let around = document.text[..first].trim_end().rfind('\n').map_or(0, |at| at + 1);
            super::conflict_in(&document.text[around..at], document.line(around))?;
            flaw(
                at,
                format!(
                    "a file has one `<!-- {begin} -->` and one `<!-- {end} -->`, and this marker is one too many"
                ),
            )
        }
    }
}

/// A rule file after `edits`. A missing block is made under `heading`, and so is a missing file.
pub fn edit(file: Option<&[u8]>, heading: &str, edits: &[Edit]) -> Result<Option<Vec<u8>>, Flaw> {
    let document = editable(file.unwrap_or_default())?;
    let block = parse(&document)?;
    let old = block.as_ref().map_or(&[][..], |block| &block.lines);
    let rows = rearrange(old, edits);
    let (count, only_drops) = (rows.len(), rows.iter().all(|row| row.text.is_none()));
    if !only_drops {
        handwritten::require_not_generated(&document)?;
    }
    // A rule that lands in a fence or comment which was left open would be no rule.
    let checked =
        |bytes: Vec<u8>, at: usize| match only_drops || lines(&bytes).is_ok_and(|now| now.len() == count) {
            true => Ok(Some(bytes)),
            false => Err(Flaw::new(
                document.line(at),
                "a rule added here would not be read: close the open fence, comment or HTML",
            )),
        };
    let Some(block) = &block else {
        if rows.is_empty() {
            return Ok(file.map(<[u8]>::to_vec));
        }
        let rules: String = rows.iter().filter_map(|row| row.text.as_deref()).collect();
        let under = section::end_of(&document, heading);
        let new_heading = under.is_none().then(|| escaping::escape(heading));
        let text = templates::render(templates::BLOCK, context! { heading => new_heading, rules });
        let at = under.unwrap_or_else(|| section::end(&document));
        return checked(document.splice(vec![document.set_apart(at, &text)]), at);
    };
    let mut splices = Vec::new();
    let mut kept = vec![false; old.len()];
    let mut at = old.first().map_or(block.inside.start, |line| line.range.start);
    for row in rows {
        let range = row.was.map_or(at..at, |index| old[index].range.clone());
        row.was.into_iter().for_each(|index| kept[index] = true);
        at = range.end;
        splices.extend(row.text.map(|text| (range, text)));
    }
    splices.extend(
        old.iter().zip(kept).filter(|(_, kept)| !kept).map(|(line, _)| (line.range.clone(), String::new())),
    );
    checked(document.splice(splices), block.inside.start)
}

/// A rule file as something that can be edited byte for byte.
pub fn editable(bytes: &[u8]) -> Result<Document<'_>, Flaw> {
    let document = Document::new(bytes);
    if document.recoded {
        return Err(Flaw::new(1, "the file is UTF-16, which agents read as noise: save it as UTF-8"));
    }
    Ok(document)
}

/// One line of the block as it will be.
struct Row {
    id: Option<Id>,
    /// The line that it takes the place of.
    was: Option<usize>,
    /// `None` keeps the bytes that are there.
    text: Option<String>,
}

fn rearrange(old: &[Line], edits: &[Edit]) -> Vec<Row> {
    let render = |id: Id, title: &str| {
        let rule = escaping::escape(&sentence(title));
        Some(templates::render(templates::RULE_LINE, context! { rule, id => id.to_string() }))
    };
    let mut rows: Vec<_> = old
        .iter()
        .enumerate()
        .map(|(index, line)| Row { id: line.id, was: Some(index), text: None })
        .collect();
    for edit in edits {
        match edit {
            Edit::Put { id, title, at } => match rows.iter_mut().find(|row| row.id == Some(*id)) {
                Some(row) => {
                    let unchanged = row.was.is_some_and(|index| says(&old[index].markdown, title));
                    row.text = if unchanged { None } else { render(*id, title) };
                }
                None => {
                    let row = Row { id: Some(*id), was: None, text: render(*id, title) };
                    rows.insert(at.map_or(rows.len(), |at| at.min(rows.len())), row);
                }
            },
            Edit::Drop(id) => rows.retain(|row| row.id != Some(*id)),
            Edit::Only(rules) => {
                let row = |(index, (id, title)): (usize, &(Id, String))| {
                    let there = old.get(index);
                    let same = there.is_some_and(|line| line.id == Some(*id) && says(&line.markdown, title));
                    Row {
                        id: Some(*id),
                        was: there.map(|_| index),
                        text: render(*id, title).filter(|_| !same),
                    }
                };
                rows = rules.iter().enumerate().map(row).collect();
            }
        }
    }
    rows
}
