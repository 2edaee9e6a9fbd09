//! The expression of `--deny-text`, and the text that a change adds.

use std::collections::{HashMap, HashSet};

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::Hir;
use regex_syntax::hir::literal::{ExtractKind, Extractor};
use serde::{Deserialize, Serialize};

/// An expression, with what lets most text be passed without compiling it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expression {
    pub source: String,
    /// Every match holds one of these. Empty if there are no such few.
    literals: Vec<Vec<u8>>,
}

/// Matches that a change brings.
pub struct Added {
    pub count: usize,
    /// The first of them: its 1-based line in the new text, and what matched.
    pub line: usize,
    pub text: String,
}

impl Expression {
    pub fn new(source: &str) -> Self {
        let hir = syntax(source).ok();
        let literals = |kind| {
            let mut found = Extractor::new().kind(kind).extract(hir.as_ref()?);
            // A case-blind word has hundreds of spellings, and its first letters have few.
            if found.len()? > 16 {
                found.keep_first_bytes(4);
                found.dedup();
            }
            let shortest = found.min_literal_len().filter(|shortest| *shortest > 0)?;
            Some((shortest, found.literals()?.iter().map(|literal| literal.as_bytes().to_vec()).collect()))
        };
        let best = [ExtractKind::Suffix, ExtractKind::Prefix]
            .into_iter()
            .filter_map(literals)
            .max_by_key(|found| found.0);
        Self { source: source.to_owned(), literals: best.map(|(_, literals)| literals).unwrap_or_default() }
    }

    pub fn validate(source: &str) -> Result<(), String> {
        if syntax(source)?.properties().minimum_len() == Some(0) {
            return Err("it matches the empty text, and so every edit".to_owned());
        }
        compile(source).map(drop).map_err(|cause| cause.to_string())
    }

    pub fn may_match(&self, text: &str) -> bool {
        let holds = |literal: &Vec<u8>| memchr::memmem::find(text.as_bytes(), literal).is_some();
        !text.is_empty() && (self.literals.is_empty() || self.literals.iter().any(holds))
    }
}

/// `^` and `$` match at each line, whatever ends it.
pub fn compile(source: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(source).multi_line(true).crlf(true).build()
}

fn syntax(source: &str) -> Result<Hir, String> {
    let mut parser = regex_syntax::ParserBuilder::new().multi_line(true).crlf(true).build();
    parser.parse(source).map_err(|cause| match cause {
        regex_syntax::Error::Parse(cause) => cause.kind().to_string(),
        regex_syntax::Error::Translate(cause) => cause.kind().to_string(),
        other => other.to_string(),
    })
}

/// The matches that `new` has more often than `old`. So one that is kept, moved or indented is not added.
pub fn added(regex: &Regex, old: &str, new: &str) -> Option<Added> {
    let mut surplus = HashMap::<&str, isize>::new();
    regex.find_iter(new).for_each(|found| *surplus.entry(found.as_str()).or_default() += 1);
    regex.find_iter(old).for_each(|found| *surplus.entry(found.as_str()).or_default() -= 1);
    surplus.retain(|_, more| *more > 0);
    let mut candidates = regex.find_iter(new).filter(|found| surplus.contains_key(found.as_str())).peekable();
    let first = *candidates.peek()?;

    // Of equal matches, the one to show is on a line that was not there before.
    let old_lines: HashSet<&str> = old.lines().map(str::trim).collect();
    let lines: Vec<_> =
        crate::text::lines_at(new).map(|(at, line)| (at, old_lines.contains(line.trim()))).collect();
    let line_of = |at: usize| lines.partition_point(|(start, _)| *start <= at);
    let shown = candidates.find(|found| !lines[line_of(found.start()) - 1].1).unwrap_or(first);
    let count = surplus.values().sum::<isize>().unsigned_abs();
    Some(Added { count, line: line_of(shown.start()), text: shown.as_str().to_owned() })
}
