//! Hand-written passages and our own lessons, in one form.

use rustc_hash::FxHashMap;

use super::Rule;
use crate::files::Source;
use crate::formats::handwritten::Form;
use crate::formats::{block, record_file};
use crate::lesson::{Id, Record};
use crate::rules::{File, Rules, Written};

/// Something that an agent is told.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub id: Id,
    pub text: &'a str,
    /// `None` for a lesson that is in no rule file.
    pub file: Option<&'a File>,
    /// 1-based.
    pub line: usize,
    /// What it takes up in its file.
    pub characters: usize,
    pub written: Option<&'a Written>,
    pub record: Option<&'a Record>,
}

impl<'a> Line<'a> {
    pub fn is_instruction(&self) -> bool {
        self.record.is_some() || self.written.is_some_and(|written| written.is_instruction)
    }

    pub fn form(&self) -> Form {
        self.written.map_or(Form::Bullet, |written| written.passage.form)
    }

    /// Whether it is an order that every task loads, and that means the same in another place.
    pub fn is_movable(&self) -> bool {
        self.is_instruction()
            && self.file.is_some_and(File::is_always_loaded)
            && !matches!(self.form(), Form::Step | Form::TableRow)
            && self.written.is_none_or(|written| !written.passage.introduces)
    }

    /// For a sentence, the file and the place of its paragraph.
    pub fn paragraph(&self) -> Option<(&'a str, usize)> {
        self.written.filter(|_| self.form() == Form::Sentence).map(|it| (&*it.path, it.passage.container))
    }

    pub fn path(&self) -> String {
        self.file.map_or_else(|| record_file::path(self.id), |file| file.path.clone())
    }

    /// The heading above it, and the line that opens its list.
    pub fn context(&self) -> impl Iterator<Item = &str> {
        let passage = self.written.map(|written| &written.passage);
        passage.into_iter().flat_map(|it| [Some(&*it.heading), it.introduction.as_deref()]).flatten()
    }

    pub fn rule(&self) -> Rule {
        let place = self.written.map(Written::place);
        Rule { id: self.id, path: self.path(), line: self.line, text: self.text.to_owned(), place }
    }
}

/// Every passage that a person wrote, in the order of the files, and then every lesson of ours in force.
pub fn lines<'a>(rules: &'a Rules, records: &'a [Record], source: &dyn Source) -> Vec<Line<'a>> {
    let live: FxHashMap<Id, &Record> =
        records.iter().filter(|it| it.is_live()).map(|it| (it.id, it)).collect();
    let mut lines = Vec::new();
    for file in &rules.files {
        lines.extend(file.written.iter().map(|written| Line {
            id: written.id(),
            text: &written.passage.text,
            file: Some(file),
            line: written.passage.line,
            characters: written.passage.characters,
            written: Some(written),
            record: written.record.and_then(|id| live.get(&id).copied()),
        }));
    }
    let mut ours: Vec<_> = records.iter().filter(|it| it.is_live() && it.written_in.is_none()).collect();
    ours.sort_by_key(|record| (record.created(), record.id));
    let mut blocks = FxHashMap::default();
    for record in ours {
        let block = record
            .target
            .as_ref()
            .map(|target| &*blocks.entry(target).or_insert_with(|| our_lines(source, target)));
        let (line, characters) =
            block.and_then(|(_, lines)| lines.get(&record.id).copied()).unwrap_or((1, 0));
        let file = block.and_then(|(path, _)| rules.file(path));
        let (id, text) = (record.id, &record.title);
        lines.push(Line { id, text, file, line, characters, written: None, record: Some(record) });
    }
    lines
}

/// The movable lines, the longest first. One sentence of several is left out, as it may lean on the others.
pub fn longest<'l, 'a>(lines: &'l [Line<'a>]) -> Vec<&'l Line<'a>> {
    let mut sentences = FxHashMap::<_, usize>::default();
    lines.iter().filter_map(Line::paragraph).for_each(|it| *sentences.entry(it).or_default() += 1);
    let is_whole = |line: &Line<'a>| line.paragraph().is_none_or(|it| sentences[&it] == 1);
    let mut found: Vec<_> = lines.iter().filter(|line| line.is_movable() && is_whole(line)).collect();
    found.sort_by_key(|line| std::cmp::Reverse(line.characters));
    found
}

/// The real path of a rule file, and the line and length of each rule in its block.
fn our_lines(source: &dyn Source, name: &str) -> (String, FxHashMap<Id, (usize, usize)>) {
    let bytes = source.read(name).ok().flatten().unwrap_or_default();
    let measured = block::lines(&bytes).unwrap_or_default().into_iter().filter_map(|line| {
        let characters = String::from_utf8_lossy(bytes.get(line.range)?).chars().count();
        Some((line.id?, (line.line, characters)))
    });
    (source.resolve(name).unwrap_or_default(), measured.collect())
}
