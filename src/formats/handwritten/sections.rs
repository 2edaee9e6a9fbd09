//! The sections of a rule file, and how one leaves it for a file of its own.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag};

use super::{our_blocks, require_not_generated};
use crate::error::{Flaw, FlawKind};
use crate::formats::block;
use crate::formats::section;
use crate::lesson::Id;
use crate::text::document::{Part, PartKind};
use crate::text::{Content, Document, markdown, wording};

/// A heading with all that a person wrote below it, subsections included.
#[derive(Clone, Debug)]
pub struct Section {
    pub title: String,
    /// 1-based, from the heading to the last line with text.
    pub lines: Range<usize>,
    /// Of the text below the heading.
    pub characters: usize,
    /// Names it by all of its text, so that an edit which is not committed cannot go along unseen.
    pub digest: Id,
    whole: Range<usize>,
    body_start: usize,
}

/// Every section that has text, but for the file's own title. One ends where a tool's block begins.
pub fn sections(document: &Document<'_>) -> Vec<Section> {
    let parts = document.parts();
    let mut managed = section::foreign_blocks(document, &parts);
    managed.extend(our_blocks(document));
    let level =
        |part: &Part| (part.kind == PartKind::Heading).then(|| level_of(&document.text[part.range.clone()]));
    let has_title = parts.iter().filter(|part| level(part) == Some(1)).count() == 1;
    let closing = section::end(document);
    let of = |(at, heading): (usize, &Part)| {
        let own_level = level(heading).filter(|level| *level > 1 || !has_title)?;
        let start = heading.range.start;
        let end = managed
            .iter()
            .filter(|block| block.end > start)
            .map(|block| block.start)
            .fold(closing, usize::min);
        let below = parts[at + 1..].iter();
        let inside =
            below.take_while(|part| part.range.start < end && level(part).is_none_or(|it| it > own_level));
        // A rule, a comment or a heading at its end belongs to what follows.
        let last = inside
            .filter(|part| !matches!(part.kind, PartKind::Heading | PartKind::Rule | PartKind::Html))
            .last()?;
        let whole = document.whole_lines(start..last.range.end);
        let body_start = document.whole_lines(heading.range.clone()).end;
        let written = document.text[heading.range.clone()].lines().next().unwrap_or_default();
        Some(Section {
            title: wording::clean(&markdown::flatten(written.trim().trim_matches('#'))),
            lines: document.line(start)..document.line(whole.end - 1) + 1,
            characters: document.text[body_start..whole.end].chars().count(),
            digest: Id::of_key(&document.text[whole.clone()].trim_end().replace('\r', "")),
            whole,
            body_start,
        })
    };
    parts.iter().enumerate().filter_map(of).collect()
}

fn level_of(heading: &str) -> usize {
    match heading.trim_start().bytes().take_while(|byte| *byte == b'#').count() {
        0 if heading.trim_end().ends_with('=') => 1,
        0 => 2,
        marks => marks,
    }
}

impl Section {
    pub fn holds(&self, other: &Self) -> bool {
        self.lines.contains(&other.lines.start)
    }

    pub fn text<'d>(&self, document: &'d Document<'_>) -> &'d str {
        &document.text[self.whole.clone()]
    }

    /// Its own bytes, as a file from whose folder `way_back` leads to that of the rule file.
    pub fn as_file(&self, document: &Document<'_>, way_back: &str) -> Vec<u8> {
        let text = &document.text;
        let mut parser = markdown::parser(text).into_offset_iter();
        let definitions =
            parser.reference_definitions().iter().map(|(_, it)| (it.dest.to_string(), it.span.clone()));
        let mut links: Vec<_> = definitions.collect();
        links.extend(parser.by_ref().filter_map(|(event, range)| match event {
            Event::Start(
                Tag::Link { link_type: LinkType::Inline, dest_url, .. }
                | Tag::Image { link_type: LinkType::Inline, dest_url, .. },
            ) => Some((dest_url.to_string(), range)),
            _ => None,
        }));
        let is_relative = |address: &str| {
            !address.is_empty() && !address.starts_with(['#', '/', '~']) && !address.contains(':')
        };
        links.retain(|(address, range)| self.whole.contains(&range.start) && is_relative(address));
        let starts =
            links.into_iter().filter_map(|(address, range)| Some(range.start + text[range].rfind(&address)?));
        let mut edits: Vec<_> = starts.map(|at| (at..at, way_back.to_owned())).collect();
        edits.extend([0..self.whole.start, self.whole.end..text.len()].map(|range| (range, String::new())));
        document.splice(edits)
    }

    /// A rule file in which only `pointer` is left under this section's heading.
    pub fn replaced(&self, file: Option<&[u8]>, pointer: &str) -> Result<Content, Flaw> {
        let document = block::editable(file.unwrap_or_default())?;
        require_not_generated(&document)?;
        let Some(same) = sections(&document).into_iter().find(|it| it.digest == self.digest) else {
            return Err(Flaw::new(
                self.lines.start,
                "this section has changes that are not committed: commit them first",
            )
            .of_kind(FlawKind::Unsafe));
        };
        Ok(Some(document.splice(vec![(same.body_start..same.whole.end, format!("\n{pointer}\n"))])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(file: &str) -> Vec<String> {
        let show = |it: Section| format!("{} {:?}", it.title, it.lines);
        sections(&Document::new(file.as_bytes())).into_iter().map(show).collect()
    }

    #[test]
    fn a_section_has_its_subsections_and_nothing_of_what_follows() {
        let file = "# Shop\n\nTea.\n\n## *Build*\n\nMake.\n\n### Fast\n\n```sh\n# no heading\n```\n\n---\n\nTests\n-----\n- Run\n\n## Empty\n";
        let expected = ["Build 5..14", "Fast 9..14", "Tests 17..20"];
        assert_eq!(outline(file), expected);
        assert_eq!(outline(&format!("\u{feff}{}", file.replace('\n', "\r\n"))), expected);
        assert_eq!(outline("# One\nA.\n# Two\nB.\n"), ["One 1..3", "Two 3..5"]);
    }

    #[test]
    fn a_tools_block_is_in_no_section() {
        for (begin, end) in [
            ("BEGIN X", "END X"),
            ("lessons:how-to", "/lessons:how-to"),
            ("lessons:imports", "/lessons:imports"),
        ] {
            let file = format!("## Mine\n\nText.\n\n<!-- {begin} -->\n### Theirs\n\nMore.\n<!-- {end} -->\n");
            assert_eq!(outline(&file), ["Mine 1..4"]);
        }
    }

    #[test]
    fn relative_links_still_lead_to_their_files() {
        let file =
            "[a](a.md)\n\n## B\n\n[b.md](b.md#top) ![c](./c.png) [d](https://d.example) [e](#e) `[f](f)`\n";
        let document = Document::new(file.as_bytes());
        let moved = "## B\n\n[b.md](../b.md#top) ![c](.././c.png) [d](https://d.example) [e](#e) `[f](f)`\n";
        assert_eq!(sections(&document)[0].as_file(&document, "../"), moved.as_bytes());
    }
}
