//! What a person wrote in a rule file, outside our own lines, cut into passages.

mod edit;
mod generated;
mod sections;
mod sentences;

use std::ops::Range;
use std::sync::Arc;

pub use edit::{Edit, Place, edit, renamed};
pub use generated::require_not_generated;
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
pub use sections::{Section, sections};

use super::block::{ALL_MARKERS, between_markers};
use super::item::item_text;
use crate::lesson::{Id, MAX_LESSON_CHARS};
use crate::text::{Document, lines_at, markdown, wording};

/// The languages of a fence whose lines are commands. Most such fences name none.
const SHELLS: [&str; 7] = ["", "bash", "sh", "shell", "console", "zsh", "powershell"];

/// The most characters of a heading or an introduction that are kept with a passage.
const CONTEXT_CHARS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Bullet,
    /// An item of a numbered list.
    Step,
    Sentence,
    TableRow,
    /// A line in a fence of shell commands.
    Command,
}

/// A list item without the items below it, a sentence of a paragraph, a table row or a command.
#[derive(Clone, Debug)]
pub struct Passage {
    pub id: Id,
    /// As a lesson's title: one line of plain text with code spans, secrets masked.
    pub text: String,
    pub form: Form,
    /// 1-based, where it starts.
    pub line: usize,
    /// The nearest heading above it.
    pub heading: Arc<str>,
    /// The item that it hangs below, or the line ending in a colon that opens its list.
    pub introduction: Option<Arc<str>>,
    /// Whether other lines hang below it, or follow its colon.
    pub introduces: bool,
    /// Where the list, table, paragraph or fence that holds it begins.
    pub container: usize,
    /// Its words in the file, without the bullet.
    pub words: Range<usize>,
    /// How many characters it takes up, with its bullet and line end or the space after it.
    pub characters: usize,
}

type Inline<'a> = (Event<'a>, Range<usize>);

/// The passages of a file, in order.
pub fn passages(document: &Document<'_>) -> Vec<Passage> {
    let mut reader = Reader {
        document,
        found: Vec::new(),
        inline: Vec::new(),
        heading: "".into(),
        lists: Vec::new(),
        colon_line: None,
        table: 0,
    };
    let mut events = markdown::parser(&document.text).into_offset_iter();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                reader.end_text();
                let body = events.by_ref().take_while(|(event, _)| !matches!(event, Event::End(_)));
                reader.code(&kind, range.start, body.map(|(_, range)| range).collect());
            }
            event => reader.take(event, range),
        }
    }
    let ours = our_blocks(document);
    // Where the markers are broken, our lines are still known by their ids.
    let is_ours = |passage: &Passage| {
        ours.iter().any(|range| range.contains(&passage.words.start))
            || item_text(&document.text[passage.words.clone()]).1.is_some()
    };
    reader.found.retain(|passage| !is_ours(passage));
    reader.found
}

/// What stands between each sound pair of our markers.
fn our_blocks(document: &Document<'_>) -> Vec<Range<usize>> {
    ALL_MARKERS.iter().filter_map(|(begin, end)| between_markers(document, begin, end).ok()?).collect()
}

struct Reader<'a> {
    document: &'a Document<'a>,
    found: Vec<Passage>,
    /// The text since the last block began or ended.
    inline: Vec<Inline<'a>>,
    heading: Arc<str>,
    /// The open lists, outermost first.
    lists: Vec<List>,
    /// The last paragraph, if it ended in a colon and nothing has followed it.
    colon_line: Option<Arc<str>>,
    table: usize,
}

struct List {
    form: Form,
    start: usize,
    introduction: Option<Arc<str>>,
    /// The place in `found` of the open item's own words, once they are read.
    item: Option<usize>,
}

impl<'a> Reader<'a> {
    fn take(&mut self, event: Event<'a>, range: Range<usize>) {
        match event {
            Event::Start(Tag::List(first_number)) => {
                self.end_text();
                let parent = self.open_item().map(|item| context(&item.text));
                let introduction = self.colon_line.take().or(parent);
                let form = if first_number.is_some() { Form::Step } else { Form::Bullet };
                self.lists.push(List { form, start: range.start, introduction, item: None });
            }
            Event::End(TagEnd::List(_)) => drop(self.lists.pop()),
            Event::End(TagEnd::Item) => {
                self.end_text();
                self.colon_line = None;
                self.lists.last_mut().into_iter().for_each(|list| list.item = None);
            }
            Event::End(TagEnd::Heading(_)) => {
                let inline = std::mem::take(&mut self.inline);
                (self.heading, self.colon_line) = (context(&self.text_of(&inline)), None);
            }
            Event::Start(Tag::Table(_)) => {
                self.end_text();
                self.open_item();
                (self.table, self.colon_line) = (range.start, None);
            }
            Event::End(TagEnd::TableHead | TagEnd::HtmlBlock) => self.inline.clear(),
            Event::End(TagEnd::TableCell) => self.inline.push((Event::SoftBreak, range)),
            Event::End(TagEnd::TableRow) => {
                let inline = std::mem::take(&mut self.inline);
                let end = range.start + self.document.text[range.clone()].trim_end().len();
                self.add(Form::TableRow, self.text_of(&inline), range.start..end, self.table);
            }
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::BlockQuote(_) | Tag::HtmlBlock)
            | Event::End(TagEnd::Paragraph)
            | Event::Rule => self.end_text(),
            Event::Start(Tag::Item) | Event::End(TagEnd::Table | TagEnd::BlockQuote(_)) => {}
            Event::TaskListMarker(_) => {}
            event => self.inline.push((event, range)),
        }
    }

    /// The open item's own words, which have now turned out to have more below them.
    fn open_item(&mut self) -> Option<&Passage> {
        let item = &mut self.found[self.lists.last()?.item?];
        item.introduces = true;
        Some(item)
    }

    /// Makes passages of the text that was gathered: an item's words are one, a paragraph has several.
    fn end_text(&mut self) {
        let inline = std::mem::take(&mut self.inline);
        let (Some((_, first)), Some((_, last))) = (inline.first(), inline.last()) else { return };
        if is_contents_entry(&inline) {
            return;
        }
        if let Some(&List { form, start, item: None, .. }) = self.lists.last() {
            let item = self.add(form, self.text_of(&inline), first.start..last.end, start);
            self.lists.last_mut().into_iter().for_each(|list| list.item = item);
            return;
        }
        self.open_item();
        let mut last_added = None;
        for (text, words) in sentences::split(&self.document.text, &inline) {
            last_added = self.add(Form::Sentence, text, words, first.start);
        }
        let last_added = last_added.map(|place| &self.found[place]);
        self.colon_line = last_added.filter(|it| it.introduces).map(|it| context(&it.text));
    }

    fn code(&mut self, kind: &CodeBlockKind<'_>, start: usize, body: Vec<Range<usize>>) {
        self.open_item();
        let introduction = self.colon_line.take();
        let CodeBlockKind::Fenced(language) = kind else { return };
        if !SHELLS.iter().any(|shell| shell.eq_ignore_ascii_case(language.trim())) {
            return;
        }
        for part in body {
            for (at, line) in lines_at(&self.document.text[part.clone()]) {
                let words = part.start + at..part.start + at + line.trim_end().len();
                if let Some(place) = self.add(Form::Command, wording::clean(line), words, start) {
                    self.found[place].introduction.clone_from(&introduction);
                }
            }
        }
    }

    fn text_of(&self, inline: &[Inline<'_>]) -> String {
        let mut text = String::new();
        for (event, range) in inline {
            markdown::push_text(&mut text, event, &self.document.text, range.clone());
        }
        wording::clean(&text)
    }

    /// Gives the passage's place in `found`, unless it has no word or is too long to be a lesson.
    fn add(&mut self, form: Form, text: String, words: Range<usize>, container: usize) -> Option<usize> {
        if !text.contains(char::is_alphanumeric) || text.chars().count() > MAX_LESSON_CHARS {
            return None;
        }
        // The parser leaves the backslash of an escaped first character out of its range.
        let start = words.start - usize::from(self.document.text[..words.start].ends_with('\\'));
        let characters = match form {
            Form::Sentence => self.document.text[start..words.end].chars().count() + 1,
            _ => self.document.text[self.document.whole_lines(words.clone())].chars().count(),
        };
        self.found.push(Passage {
            characters,
            id: Id::of(&text),
            form,
            line: self.document.line(start),
            heading: self.heading.clone(),
            introduction: self.lists.last().and_then(|list| list.introduction.clone()),
            introduces: text.ends_with([':', '：']),
            container,
            words: start..words.end,
            text,
        });
        Some(self.found.len() - 1)
    }
}

/// A line of a table of contents: a link to a heading of the same file, and nothing else.
fn is_contents_entry(inline: &[Inline<'_>]) -> bool {
    matches!(inline, [(Event::Start(Tag::Link { dest_url, .. }), link), .., (_, last)]
        if dest_url.starts_with('#') && last.end <= link.end)
}

fn context(text: &str) -> Arc<str> {
    wording::shorten(text, CONTEXT_CHARS).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: &str) -> Vec<String> {
        let show = |it: Passage| format!("{} {:?} {}", it.line, it.form, it.text);
        passages(&Document::new(file.as_bytes())).into_iter().map(show).collect()
    }

    #[test]
    fn bullets_sentences_rows_and_commands_are_passages() {
        let file = "# Shop\n\nThe shop sells tea, e.g. Assam. Never push to `main`.\nIt deploys.\n\n\
                    - **Use pnpm.** Not npm\n  - Pin it\n\n| When | Do |\n|---|---|\n| Red CI | Stop |\n\n\
                    ```sh\nmake test\n```\n\n```rust\nlet a = 1;\n```\n\n<!-- Hidden words. -->\n";
        let expected = [
            "3 Sentence The shop sells tea, e.g. Assam.",
            "3 Sentence Never push to `main`. It deploys.",
            "6 Bullet Use pnpm. Not npm",
            "7 Bullet Pin it",
            "11 TableRow Red CI Stop",
            "14 Command make test",
        ];
        assert_eq!(read(file), expected);
        assert_eq!(read(&format!("\u{feff}{}", file.replace('\n', "\r\n"))), expected);
    }

    #[test]
    fn lines_without_a_stop_are_apart_unless_they_are_wrapped() {
        assert_eq!(read("Use tabs\nKeep it short\n"), ["1 Sentence Use tabs", "2 Sentence Keep it short"]);
        let wrapped =
            "Whenever you open a pull request for this repository, do it through the\nGitHub CLI.\n";
        assert_eq!(read(wrapped).len(), 1);
        assert_eq!(read("先备份。不要删除日志。\n"), ["1 Sentence 先备份。", "1 Sentence 不要删除日志。"]);
    }

    #[test]
    fn our_own_lines_are_none_even_where_the_markers_are_broken() {
        assert_eq!(
            read("<!-- lessons:begin -->\n- Ours\n<!-- lessons:end -->\n\n- Mine\n"),
            ["5 Bullet Mine"]
        );
        assert_eq!(read("<!-- lessons:begin -->\n- Ours. <!-- L-7k3f9q2m -->\n- Mine\n"), ["3 Bullet Mine"]);
    }
}
