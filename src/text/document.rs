//! A Markdown file that can be parsed as text and edited as bytes.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag};

use super::{front_matter, markdown};

/// Text from bytes, however they were saved.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub struct Document<'a> {
    bytes: Cow<'a, [u8]>,
    /// The same offsets as `bytes`. The byte order mark and front matter are blanked, and bytes
    /// that are not UTF-8 read as `?`, so an edit keeps them.
    pub text: String,
    /// The YAML between the opening and closing `---`.
    pub front_matter: Option<String>,
    /// Saved as UTF-16, and so held here as UTF-8.
    pub recoded: bool,
    line_ends: Vec<usize>,
}

/// A block at the top level of a document.
pub struct Part {
    pub kind: PartKind,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PartKind {
    Heading,
    Paragraph,
    /// One item of a list.
    Item,
    Rule,
    Html,
    Quote,
    Table,
    Code,
    /// A fence that runs to the end of the file.
    OpenFence,
}

impl<'a> Document<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mark = encoding_rs::Encoding::for_bom(bytes);
        let recoded = mark.is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8);
        let (bytes, start) = match recoded {
            true => (Cow::Owned(decode(bytes).into_owned().into_bytes()), 0),
            false => (Cow::Borrowed(bytes), mark.map_or(0, |(_, length)| length)),
        };
        let mut text = "\n".repeat(start);
        for chunk in bytes[start..].utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|_| '?'));
        }
        // A carriage return on its own ends a line too.
        let is_alone = |at: &usize| bytes.get(at + 1) != Some(&b'\n');
        let returns: Vec<_> = memchr::memchr_iter(b'\r', &bytes).filter(is_alone).collect();
        returns.iter().for_each(|at| text.replace_range(*at..=*at, "\n"));
        let mut line_ends: Vec<_> = memchr::memchr_iter(b'\n', &bytes).chain(returns).collect();
        line_ends.sort();
        let front_matter = front_matter::split(&text).map(|(yaml, end)| {
            let yaml = text[yaml].to_owned();
            text.replace_range(..end, &"\n".repeat(end));
            yaml
        });
        Self { bytes, text, front_matter, recoded, line_ends }
    }

    /// The 1-based line that holds `offset`.
    pub fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|end| *end < offset) + 1
    }

    /// `range`, from the start of its first line to just past the end of its last line with text.
    pub fn whole_lines(&self, range: Range<usize>) -> Range<usize> {
        let start = self.text[..range.start].rfind('\n').map_or(0, |at| at + 1);
        let last = range.start + self.text[range].trim_end().len();
        start..self.text[last..].find('\n').map_or(self.text.len(), |at| last + at + 1)
    }

    /// The bytes after each range is replaced. New text gets the file's own line ends.
    pub fn splice(&self, mut edits: Vec<(Range<usize>, String)>) -> Vec<u8> {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let crlf = uses_crlf(&self.bytes);
        let (mut out, mut done) = (Vec::with_capacity(self.bytes.len()), 0);
        for (range, text) in edits {
            out.extend(&self.bytes[done..range.start.max(done)]);
            out.extend(if crlf { text.replace('\n', "\r\n") } else { text }.bytes());
            done = range.end.max(done);
        }
        out.extend(&self.bytes[done..]);
        out
    }

    /// An edit that puts `lines` at `at`, with a blank line on each side that has text.
    pub fn set_apart(&self, at: usize, lines: &str) -> (Range<usize>, String) {
        let before = decode(&self.bytes[..at]);
        let breaks = before[before.trim_end().len()..].matches('\n').count();
        let above = if before.trim().is_empty() { 0 } else { 2usize.saturating_sub(breaks) };
        let text_below = self.text[at..].lines().next().is_some_and(|line| !line.trim().is_empty());
        (at..at, format!("{}{lines}{}", "\n".repeat(above), if text_below { "\n" } else { "" }))
    }

    pub fn parts(&self) -> Vec<Part> {
        parts(&self.text, 0)
    }
}

/// Whether most lines of a file end in CRLF.
pub fn uses_crlf(bytes: &[u8]) -> bool {
    memchr::memmem::find_iter(bytes, b"\r\n").count() * 2 > memchr::memchr_iter(b'\n', bytes).count()
}

/// Each line, with its line end, and its offset.
pub fn lines_at(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)))
}

/// The top-level blocks of `text`, which begins at `offset` in its document.
pub fn parts(text: &str, offset: usize) -> Vec<Part> {
    let (mut parts, mut depth) = (Vec::new(), 0);
    for (event, range) in markdown::parser(text).into_offset_iter() {
        let kind = match &event {
            Event::Start(Tag::List(_)) | Event::End(pulldown_cmark::TagEnd::List(_)) => continue,
            Event::End(_) => {
                depth -= 1;
                continue;
            }
            Event::Rule if depth == 0 => PartKind::Rule,
            Event::Start(tag) => {
                depth += 1;
                if depth > 1 {
                    continue;
                }
                kind_of(tag, &text[range.clone()])
            }
            _ => continue,
        };
        parts.push(Part { kind, range: range.start + offset..range.end + offset });
    }
    parts
}

fn kind_of(tag: &Tag<'_>, written: &str) -> PartKind {
    match tag {
        Tag::Heading { .. } => PartKind::Heading,
        Tag::Item => PartKind::Item,
        Tag::HtmlBlock => PartKind::Html,
        Tag::BlockQuote(_) => PartKind::Quote,
        Tag::Table(_) => PartKind::Table,
        Tag::CodeBlock(CodeBlockKind::Fenced(_)) if !is_closed(written) => PartKind::OpenFence,
        Tag::CodeBlock(_) => PartKind::Code,
        _ => PartKind::Paragraph,
    }
}

fn is_closed(fence: &str) -> bool {
    let fence = fence.trim();
    let mark = fence.chars().next().unwrap_or('`');
    let width = fence.len() - fence.trim_start_matches(mark).len();
    let last = fence.rsplit_once('\n').map_or("", |(_, last)| last.trim());
    last.len() >= width && last.chars().all(|c| c == mark)
}

/// What a line holds if it is one HTML comment and nothing else.
pub fn comment(line: &str) -> Option<&str> {
    line.trim().strip_prefix("<!--")?.strip_suffix("-->").map(str::trim)
}
