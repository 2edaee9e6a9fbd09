//! A note's Markdown as a flat list of blocks, each with its plain text and its line.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::quoted::line_ends;
use super::words::{Words, length};
use super::{cues, tagged};
use crate::lesson::{Day, marks};
use crate::text::markdown;
use crate::text::wording::is_cjk;

/// How deep lists and quotes may nest. The parser slows down with the square of this.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Heading(u8),
    /// The first text of a list item.
    Item,
    Paragraph,
    Cell {
        column: usize,
        header: bool,
    },
    /// A horizontal rule.
    Break,
    /// A block that only repeats an earlier note.
    Quotation,
    /// A code block or comment. Its text is kept only if it looks as if it held a tag.
    Code {
        closed: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Kind,
    /// How many lists it is in.
    pub depth: usize,
    pub line: usize,
    /// Its place in the text of its outline.
    pub text: Range<usize>,
    /// The day of its note or, in a lesson file, of its entry.
    pub day: Option<Day>,
    /// The length of the bold text that it opens with.
    pub bold: usize,
    /// All in italics, as footers are.
    pub italic: bool,
    /// In a block quote.
    pub quoted: bool,
    pub task: bool,
    pub struck: bool,
    /// Has an id in a comment, as the lines that we write do.
    pub stamped: bool,
    /// Part of a look back at another day, so it cannot supply a day of its own.
    pub recap: bool,
    /// Already read as a tagged lesson, or as part of one.
    pub taken: bool,
}

impl Block {
    pub fn empty(kind: Kind, line: usize, text: Range<usize>) -> Self {
        Self {
            kind,
            depth: 0,
            line,
            text,
            day: None,
            bold: 0,
            italic: false,
            quoted: false,
            task: false,
            struck: false,
            stamped: false,
            recap: false,
            taken: false,
        }
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(_))
    }

    pub fn is_prose(&self) -> bool {
        matches!(self.kind, Kind::Item | Kind::Paragraph)
    }
}

#[derive(Debug, Default)]
pub struct Outline {
    pub blocks: Vec<Block>,
    /// The text of all blocks, in one allocation.
    text: String,
    /// The indices of the headings, each with the index after its section.
    sections: Vec<Range<usize>>,
}

impl Outline {
    /// Fails with the number of a line that nests too deeply.
    pub fn parse(source: &str, words: &Words) -> Result<Self, usize> {
        let source = without_tag_definitions(source)?;
        let source = super::tables::rejoined(&source);
        let mut builder = Builder {
            source: &source,
            words,
            outline: Self::default(),
            open: false,
            next: None,
            depth: 0,
            quotes: 0,
            column: 0,
            header: false,
            raw: false,
            seen: (0, 1),
        };
        builder.outline.text.reserve(source.len());
        for (event, range) in markdown::parser(&source).into_offset_iter() {
            builder.take(&event, range.clone());
            if builder.depth > MAX_DEPTH {
                return Err(line_ends(&source[..range.start]) + 1);
            }
        }
        builder.close();
        builder.outline.find_sections();
        Ok(builder.outline)
    }

    fn find_sections(&mut self) {
        let mut open: Vec<(u8, usize)> = Vec::new();
        for (at, block) in self.blocks.iter().enumerate() {
            let Kind::Heading(level) = block.kind else { continue };
            while let Some((_, section)) = open.pop_if(|(outer, _)| *outer >= level) {
                self.sections[section].end = at;
            }
            open.push((level, self.sections.len()));
            self.sections.push(at..self.blocks.len());
        }
    }

    /// The first section that starts at `at` or later.
    fn section_from(&self, at: usize) -> Range<usize> {
        let found = self.sections.get(self.sections.partition_point(|section| section.start < at));
        found.cloned().unwrap_or(self.blocks.len()..self.blocks.len())
    }

    /// The index of the first heading at `at` or later, or else the number of blocks.
    pub fn next_heading(&self, at: usize) -> usize {
        self.section_from(at).start
    }

    /// The index of the last heading before `at`.
    pub fn heading_above(&self, at: usize) -> Option<usize> {
        Some(self.sections[self.sections.partition_point(|section| section.start < at).checked_sub(1)?].start)
    }

    pub fn text(&self, block: &Block) -> &str {
        self.text[block.text.clone()].trim()
    }

    /// Keeps the blocks in `range` from being read.
    pub fn remove(&mut self, range: Range<usize>) {
        for block in &mut self.blocks[range] {
            (block.taken, block.text) = (true, 0..0);
        }
    }

    /// The bold sentence that opens a long block, whose rest is the story behind it.
    pub fn headline(&self, block: &Block) -> Option<&str> {
        let text = self.text(block);
        let bold = text.get(..block.bold).filter(|_| text.len() > 200)?;
        (length(bold) >= 5 && bold.ends_with(['.', '!', '。', '！'])).then_some(bold)
    }

    /// The index after all that belongs to the block at `at`: a heading's section, an item's
    /// children, or the list or paragraph that a paragraph leads in.
    pub fn end_of(&self, at: usize) -> usize {
        let (block, rest) = (&self.blocks[at], &self.blocks[at + 1..]);
        let count = match block.kind {
            Kind::Heading(_) => return self.section_from(at).end,
            Kind::Item => rest
                .iter()
                .take_while(|next| {
                    next.depth > block.depth || next.depth == block.depth && next.kind != Kind::Item
                })
                .count(),
            _ => match rest.first().map(|next| (next.kind, next.depth)) {
                Some((Kind::Paragraph, depth)) if depth == block.depth => 1,
                Some((Kind::Cell { .. }, _)) => {
                    rest.iter().take_while(|next| matches!(next.kind, Kind::Cell { .. })).count()
                }
                _ => rest.iter().take_while(|next| next.depth > block.depth).count(),
            },
        };
        at + 1 + count
    }
}

pub fn too_deep() -> String {
    format!("not read: lists and quotes nest deeper than the limit of {MAX_DEPTH}")
}

/// `text` with one kind of line end and of space, and composed accents.
pub fn uniform(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text.trim_start_matches('\u{FEFF}'));
    if text.contains('\r') {
        text = Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n"));
    }
    // Text from a web page has these, and Markdown sees no heading or bullet before one.
    if text.contains('\u{A0}') {
        text = Cow::Owned(text.replace('\u{A0}', " "));
    }
    if !text.is_ascii() && is_nfc_quick(text.chars()) != IsNormalized::Yes {
        text = Cow::Owned(text.nfc().collect());
    }
    text
}

/// Markdown reads `[RULE]: word` as a link definition and shows nothing of it, so the colon goes.
/// The same pass over the starts of lines checks their depth.
fn without_tag_definitions(source: &str) -> Result<Cow<'_, str>, usize> {
    let mut mended = Cow::Borrowed(source);
    let mut end = 0;
    for (number, line) in (1..).zip(source.split_inclusive('\n')) {
        end += line.len();
        let text = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>-*+.)".contains(c));
        let markers = &line[..line.len() - text.len()];
        if markers.len() > MAX_DEPTH
            && markers.matches('>').count().max(markers.split_whitespace().count()) > MAX_DEPTH
        {
            return Err(number);
        }
        if marks::leading_tag(text).is_some()
            && !text.starts_with(tagged::WHAT_WORKED)
            && let Some(close) = text.find(']').filter(|close| text[*close..].starts_with("]:"))
            && !is_address(text[close + 2..].trim())
        {
            let colon = end - text.len() + close + 1;
            mended.to_mut().replace_range(colon..=colon, " ");
        }
    }
    Ok(mended)
}

/// With one of these after it, `[rule]:` really defines a link.
fn is_address(text: &str) -> bool {
    let first = text.split(" \"").next().unwrap_or(text);
    first.is_ascii() && !first.contains(' ') && first.trim_end_matches('.').contains(['/', '.', '#'])
}

struct Builder<'a> {
    source: &'a str,
    words: &'a Words,
    outline: Outline,
    /// Whether the last block still takes text.
    open: bool,
    /// The kind and offset of the block that the next text starts, if it is no paragraph.
    next: Option<(Kind, usize)>,
    depth: usize,
    quotes: usize,
    column: usize,
    header: bool,
    /// Inside code or a comment.
    raw: bool,
    /// An offset and its line, from which the next line is counted.
    seen: (usize, usize),
}

impl Builder<'_> {
    fn take(&mut self, event: &Event<'_>, range: Range<usize>) {
        match event {
            Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock) => self.raw = false,
            _ if self.raw => {}
            Event::Start(Tag::CodeBlock(kind)) => {
                let closed =
                    matches!(kind, CodeBlockKind::Indented) || closer(&self.source[range.clone()]).is_none();
                self.code(range, closed);
            }
            Event::Start(Tag::HtmlBlock) => self.html(range),
            Event::Start(Tag::Heading { level, .. }) => self.expect(Kind::Heading(*level as u8), range.start),
            Event::Start(Tag::Item) => self.expect(Kind::Item, range.start),
            Event::Start(Tag::TableCell) => {
                self.expect(Kind::Cell { column: self.column, header: self.header }, range.start);
                self.block(range.start);
                self.column += 1;
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                (self.column, self.header) = (0, matches!(event, Event::Start(Tag::TableHead)));
            }
            Event::Start(Tag::List(_)) => {
                self.close();
                self.depth += 1;
            }
            Event::End(TagEnd::List(_)) => self.depth -= 1,
            Event::Rule => {
                self.expect(Kind::Break, range.start);
                self.block(range.start);
                self.close();
            }
            Event::Start(Tag::Paragraph) if self.next.is_none() => self.paragraph(range),
            Event::End(TagEnd::Item | TagEnd::Heading(_)) => {
                self.close();
                self.next = None;
            }
            Event::End(TagEnd::Paragraph | TagEnd::TableCell) => self.close(),
            Event::Start(Tag::BlockQuote(_)) => self.quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => self.quotes -= 1,
            Event::Start(Tag::Paragraph | Tag::Table(_))
            | Event::End(TagEnd::Table | TagEnd::TableHead | TagEnd::TableRow) => {}
            Event::SoftBreak | Event::HardBreak => self.line_break(range),
            _ => self.inline(event, range),
        }
    }

    fn inline(&mut self, event: &Event<'_>, range: Range<usize>) {
        let (source, end) = (self.source, self.outline.text.len());
        let block = self.block(range.start);
        let length = end - block.text.start;
        match event {
            Event::TaskListMarker(_) => block.task = true,
            Event::InlineHtml(html) => block.stamped |= html.starts_with("<!-- L-"),
            Event::Text(text) if length == 0 => block.struck = text.starts_with("~~"),
            Event::Start(Tag::Emphasis) if length == 0 => {
                block.italic =
                    source[range.end..].trim_start_matches(' ').chars().next().is_none_or(|c| c == '\n');
            }
            Event::End(TagEnd::Strong) if block.bold == 0 && length <= range.len() + 4 => block.bold = length,
            _ => {}
        }
        markdown::push_typed(&mut self.outline.text, event, source, range);
    }

    /// The open block, which starts at `offset` if there is none.
    fn block(&mut self, offset: usize) -> &mut Block {
        if !self.open {
            let (kind, offset) = self.next.take().unwrap_or((Kind::Paragraph, offset));
            // A nested item's range can start at the end of the line before it.
            let offset = (self.source.len() - self.source[offset..].trim_start().len()).max(self.seen.0);
            self.seen = (offset, self.seen.1 + line_ends(&self.source[self.seen.0..offset]));
            let end = self.outline.text.len();
            self.outline.blocks.push(Block {
                depth: self.depth,
                quoted: self.quotes > 0,
                ..Block::empty(kind, self.seen.1, end..end)
            });
            self.open = true;
        }
        let last = self.outline.blocks.len() - 1;
        &mut self.outline.blocks[last]
    }

    fn expect(&mut self, kind: Kind, offset: usize) {
        self.close();
        self.next = Some((kind, offset));
    }

    fn close(&mut self) {
        if let Some(block) = self.outline.blocks.last_mut().filter(|_| self.open) {
            block.text.end = self.outline.text.len();
        }
        self.open = false;
    }

    /// A blank line in the middle of an item's sentence does not end it.
    fn paragraph(&mut self, range: Range<usize>) {
        let text = &self.source[range];
        let unfinished = |last: &Block| {
            last.kind == Kind::Item
                && last.depth == self.depth
                && self.outline.text(last).ends_with(|c: char| c.is_alphanumeric() || c == ',')
        };
        if self.outline.blocks.last().is_some_and(unfinished)
            && text.starts_with(char::is_lowercase)
            && !self.stands_alone(text)
        {
            self.outline.text.push(' ');
            self.open = true;
        }
    }

    /// Markdown joins the lines of a paragraph, but agents often mean each as a thing of its own.
    fn line_break(&mut self, range: Range<usize>) {
        let (before, after) = (&self.source[..range.start], &self.source[range.end..]);
        let previous = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
        let next = after.trim_start_matches([' ', '\t', '>']);
        let is_title = previous.starts_with("**") && previous.ends_with("**")
            || previous.trim_end_matches('*').ends_with([':', '：']) && previous.len() < 40;
        let unwrapped = previous.len() < 50 && after.starts_with(|c: char| c.is_uppercase() || is_cjk(c));
        if is_title || unwrapped || self.stands_alone(next) {
            self.close();
        } else if !(before.ends_with(is_cjk) && next.starts_with(is_cjk)) {
            self.outline.text.push(' ');
        }
    }

    /// Whether the first line of `text` opens with a tag, a label, a time or a bullet of its own.
    fn stands_alone(&self, text: &str) -> bool {
        let line = text.lines().next().unwrap_or_default();
        let bare = line.trim_start_matches(['*', '_']);
        let start = bare.trim_start_matches(|c: char| !c.is_alphabetic() && c != '[' && c != '`');
        let label = bare.split_once([':', '：']).map(|(label, _)| label).filter(|label| label.len() < 40);
        marks::leading_tag(start).is_some()
            || cues::after_marker(line).is_some()
            || bare
                .starts_with(|c: char| c == '•' || ('\u{2600}'..='\u{27BF}').contains(&c) || c >= '\u{1F300}')
            || label.is_some_and(|label| {
                bare.len() < line.len()
                    || label.contains('_') && !label.contains([' ', '`'])
                    || label.bytes().all(|byte| byte.is_ascii_digit())
                    || self.words.scan(label).names_field()
            })
    }

    fn code(&mut self, range: Range<usize>, closed: bool) {
        self.expect(Kind::Code { closed }, range.start);
        self.block(range.start);
        let mut lines = self.source[range].lines();
        let tagged = lines.find(|line| line.contains('[') && tagged::find(line, self.words).is_some());
        self.outline.text.push_str(tagged.unwrap_or_default());
        self.close();
        self.raw = true;
    }

    /// The lines right below `<details>` or `<notes>` are HTML to a parser, and Markdown to their writer.
    fn html(&mut self, range: Range<usize>) {
        let html = &self.source[range.clone()];
        if raw_html_end(html).is_some() {
            return self.code(range, closer(html).is_none());
        }
        let (mut offset, mut in_comment) = (range.start, false);
        for line in html.split_inclusive('\n') {
            let text = line.trim();
            in_comment |= text.starts_with("<!--");
            let summary = text.split_once("<summary>").and_then(|(_, rest)| rest.split_once("</summary>"));
            if let Some((title, _)) = summary.filter(|_| !in_comment) {
                self.expect(Kind::Paragraph, offset);
                self.block(offset);
                self.outline.text.extend([markdown::flatten_typed(title).trim_end_matches(':'), ":"]);
                self.close();
            } else if !in_comment && !text.starts_with('<') && !text.is_empty() {
                let level = text.bytes().take_while(|byte| *byte == b'#').count().min(6);
                self.expect(if level > 0 { Kind::Heading(level as u8) } else { Kind::Paragraph }, offset);
                self.block(offset);
                self.outline.text.push_str(&markdown::flatten_typed(text));
                self.close();
            }
            in_comment &= !text.contains("-->");
            offset += line.len();
        }
        self.raw = true;
    }
}

/// What ends an HTML block that a blank line does not end.
fn raw_html_end(block: &str) -> Option<&'static str> {
    const RAW: [(&str, &str); 8] = [
        ("<!--", "-->"),
        ("<![CDATA[", "]]>"),
        ("<!", ">"),
        ("<?", "?>"),
        ("<pre", "</pre>"),
        ("<script", "</script>"),
        ("<style", "</style>"),
        ("<textarea", "</textarea>"),
    ];
    let block = block.trim_start();
    RAW.iter()
        .find(|(open, _)| block.get(..open.len()).is_some_and(|start| start.eq_ignore_ascii_case(open)))
        .map(|(_, close)| *close)
}

/// The line that would close `block`, a fence or raw HTML, if it is still open.
pub fn closer(block: &str) -> Option<&str> {
    let block = block.trim();
    if let Some(end) = raw_html_end(block) {
        return (!block.to_ascii_lowercase().contains(end)).then_some(end);
    }
    let mark = block.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let fence = &block[..block.len() - block.trim_start_matches(mark).len()];
    let last = block.rsplit_once('\n').map(|(_, last)| last.trim_start_matches([' ', '\t', '>']));
    let closed = last.is_some_and(|last| last.starts_with(fence) && last.trim_start_matches(mark).is_empty());
    (!closed).then_some(fence)
}
