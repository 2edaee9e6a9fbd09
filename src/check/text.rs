//! Findings in the raw text of a file, and the lines that findings quote.

use std::ops::Range;

use rayon::prelude::*;

use super::{Code, Finding};
use crate::files::Source;
use crate::lesson::Id;
use crate::notes::{self, Lint, LintKind};
use crate::text::{Document, decode, secrets, wording};

/// The most characters of a line that a finding quotes.
const EXCERPT_CHARS: usize = 200;

/// How many notes are held in memory at once.
const BATCH: usize = 256;

/// The tokens in `text`, whose first line is line `first` of the file at `path`.
pub fn tokens(path: &str, text: &str, first: usize, fix: &str) -> Vec<Finding> {
    let (mut line, mut counted) = (first, 0);
    let finding = |token: Range<usize>| {
        line += text[counted..token.start].matches('\n').count();
        counted = token.start;
        let fix = format!("revoke it if it is real, and {fix}");
        Finding::error(Code::Secret, path, line, "this looks like a token or a password", fix)
            .about(Id::of_key(&text[token]))
    };
    secrets::find(text).into_iter().map(finding).collect()
}

pub fn tags(path: &str, text: &str, settings: &notes::Settings) -> Vec<Finding> {
    let finding = |Lint { line, kind, message }: Lint| {
        let code = if kind == LintKind::MistypedTag { Code::MistypedTag } else { Code::MalformedTag };
        let (cause, fix) =
            message.split_once("; ").unwrap_or((&message, "write [RULE], [PATTERN] or [HEURISTIC]"));
        Finding::warning(code, path, line, cause, fix)
            .about(text.lines().nth(line - 1).unwrap_or_default().trim())
    };
    notes::lint(text, settings).into_iter().map(finding).collect()
}

/// The faulty tags in the notes at `paths`. `scan` tells of a note that cannot be read.
pub fn lint_notes(source: &dyn Source, paths: &[String], settings: &notes::Settings) -> Vec<Finding> {
    let lint = |paths: &[String]| -> Vec<Finding> {
        let notes = paths.par_iter().zip(source.read_many(paths));
        notes
            .flat_map_iter(|(path, content)| {
                tags(path, &decode(&content.unwrap_or_default().unwrap_or_default()), settings)
            })
            .collect()
    };
    paths.chunks(BATCH).flat_map(lint).collect()
}

/// Front matter that is not YAML, in a file whose front matter is a person's own.
pub fn front_matter(path: &str, document: &Document<'_>) -> Option<Finding> {
    // Cursor's `.mdc` files have bare globs there, which Cursor reads and YAML does not.
    let yaml =
        document.front_matter.as_ref().filter(|yaml| yaml.len() <= 64 << 10 && !path.ends_with(".mdc"))?;
    let error = serde_yaml::from_str::<serde::de::IgnoredAny>(yaml).err()?;
    let flaw = crate::error::Flaw::yaml(&error, 1);
    let message = format!("the front matter is not YAML: {}", flaw.message);
    Some(Finding::warning(
        Code::BadFrontMatter,
        path,
        flaw.line,
        message,
        "mend that line, or put its value in quotes",
    ))
}

/// Gives each finding its line of `source`, and puts them in the order of their files, errors last.
pub fn quote(findings: &mut [Finding], source: &dyn Source) {
    findings.sort_by(|a, b| a.path.cmp(&b.path));
    let mut paths: Vec<_> = findings.iter().map(|finding| finding.path.clone()).collect();
    paths.dedup();
    for (findings, content) in findings.chunk_by_mut(|a, b| a.path == b.path).zip(source.read_many(&paths)) {
        let bytes = content.unwrap_or_default().unwrap_or_default();
        let text = decode(&bytes);
        let lines: Vec<_> = text.lines().collect();
        for finding in findings {
            let has_key = |line: &&str| {
                finding.key.is_some_and(|key| line.to_lowercase().starts_with(&format!("{key}:")))
            };
            if finding.key.is_some() {
                finding.line = lines.iter().position(has_key).map_or(finding.line, |index| index + 1);
            }
            let line = lines.get(finding.line.saturating_sub(1)).map(|line| wording::clean(line));
            finding.excerpt =
                line.filter(|line| !line.is_empty()).map(|line| wording::shorten(&line, EXCERPT_CHARS));
            finding.message = wording::clean(&finding.message);
            finding.fix = wording::clean(&finding.fix);
        }
    }
    findings.sort_by(|a, b| (b.level, &a.path, a.line, a.code).cmp(&(a.level, &b.path, b.line, b.code)));
}
