//! Whether our block in each rule file shows the approved rules, and nothing else.

use rustc_hash::FxHashMap;

use super::{Code, Finding, records, text};
use crate::config::Config;
use crate::error::FlawKind;
use crate::files::{RuleFile, Snapshot};
use crate::formats::block::Line;
use crate::formats::{block, record_file};
use crate::lesson::{Id, Record, Review};
use crate::sync;
use crate::text::{Document, wording};

/// Where each rule's line is: a path and a line.
pub type Lines = FxHashMap<Id, (String, usize)>;

const RESTORE: &str = "`lessons sync --restore`";

pub fn check(files: &[RuleFile], snapshot: &Snapshot, config: &Config) -> (Vec<Finding>, Lines) {
    let (mut findings, mut lines) = (Vec::new(), Lines::default());
    for file in files {
        match &file.content {
            Ok(content) => {
                let document = Document::new(content.as_deref().unwrap_or_default());
                findings.extend(check_file(file, &document, snapshot, &mut lines));
                findings.extend(text::front_matter(&file.path, &document));
                findings.extend(text::tags(
                    &file.path,
                    &crate::text::decode(content.as_deref().unwrap_or_default()),
                    &config.notes,
                ));
            }
            // A file that holds no rule of ours is its owner's business, wherever it leads.
            Err(_) if !snapshot.records.iter().any(|record| file.must_hold(record)) => {}
            Err(error) => findings.push(Finding::unreadable(&file.path, error)),
        }
    }
    (findings, lines)
}

fn check_file(
    file: &RuleFile,
    document: &Document<'_>,
    snapshot: &Snapshot,
    lines: &mut Lines,
) -> Vec<Finding> {
    let path = &file.path;
    let block = match block::parse(document) {
        Ok(block) => block,
        Err(flaw) => {
            let fix = "leave one `<!-- lessons:begin -->` above the rules and one `<!-- lessons:end -->` below them";
            let finding = Finding::flaw(path, &flaw, Code::BrokenMarkers, fix);
            // Nothing in a broken block can be judged, so any change to it counts as a new fault.
            let marked = document.text.lines().filter(|line| line.contains("<!--")).collect::<String>();
            return vec![if flaw.kind == FlawKind::Malformed {
                finding.about(Id::of_key(&marked))
            } else {
                finding
            }];
        }
    };
    let mut findings = own_conflicts(path, document);
    if let Some(block) = &block {
        let (inside, first) = (&document.text[block.inside.clone()], document.line(block.inside.start));
        findings.extend(text::tokens(path, inside, first, "run `lessons sync`, which masks it"));
    }
    for line in block.iter().flat_map(|block| &block.lines).filter(|line| !sync::is_spacer(line)) {
        findings.extend(check_line(file, line, snapshot, lines));
    }
    for record in
        snapshot.records.iter().filter(|record| file.must_hold(record) && !lines.contains_key(&record.id))
    {
        let message = format!(
            "the approved rule {} is missing from {path}: {}",
            record.id,
            wording::shorten(&record.title, 100)
        );
        let fix = format!(
            "run `lessons sync` to put it back, or `lessons retire {} --reason …` to remove it",
            record.id
        );
        let line = block.as_ref().map_or(1, |block| document.line(block.inside.end));
        let finding = match &file.content {
            Ok(Some(_)) => Finding::error(Code::MissingRule, path, line, message, fix),
            _ => Finding::error(Code::MissingRule, &record_file::path(record.id), 1, message, fix)
                .at_key("target"),
        };
        findings.push(finding.of(record.id));
    }
    findings
}

fn check_line(file: &RuleFile, line: &Line, snapshot: &Snapshot, lines: &mut Lines) -> Option<Finding> {
    let path = &file.path;
    let error =
        |code, message: String, fix: String| Finding::error(code, path, line.line, message, fix).of(line.id);
    let words = || Id::of_key(&sync::words(line, "").text.replace(' ', ""));
    let record = snapshot.get(line.id.unwrap_or_else(|| Id::of(&sync::words(line, "").text)));
    let Some(record) = record.filter(|record| file.must_hold(record)) else {
        if line.id.is_some_and(|id| records::is_damaged(snapshot, id)) {
            return None;
        }
        let message =
            format!("this line is not an approved rule of this file: {}", sync::why_not(record, file));
        return Some(error(Code::UnapprovedLine, message, unapproved_fix(record)).about(words()));
    };
    if let Some((_, first)) = lines.get(&record.id) {
        let message = format!("{} already stands on line {first}", record.id);
        return Some(
            error(Code::DuplicateId, message, "remove one of the lines, or run `lessons sync`".to_owned())
                .about(words()),
        );
    }
    lines.insert(record.id, (path.clone(), line.line));
    if line.id != Some(record.id) {
        let message = format!("this line has lost its `<!-- {} -->`", record.id);
        return Some(
            error(Code::MissingRule, message, "run `lessons sync` to put it back".to_owned()).of(record.id),
        );
    }
    (!sync::says(line, &record.title)).then(|| {
        let message = format!(
            "this line differs from its record, which says: {}",
            wording::shorten(&record.title, 200)
        );
        let fix = format!("run `lessons sync` to keep this wording, or {RESTORE} to keep the record's");
        let finding = Finding::warning(Code::RewordedRule, path, line.line, message, fix);
        finding.of(record.id).about(format!("{} {}", words(), record.title))
    })
}

fn unapproved_fix(record: Option<&Record>) -> String {
    match record {
        None => format!(
            "run `lessons sync` to propose it, or {RESTORE} to drop it; your own rules go outside the block"
        ),
        Some(record) if record.review() == Review::Pending => {
            format!("run `lessons sync` to take it out, then `lessons approve {}`", record.id)
        }
        Some(_) => "run `lessons sync`".to_owned(),
    }
}

/// Conflicts in a person's own text. One that is shown as an example, in code, is none.
fn own_conflicts(path: &str, document: &Document<'_>) -> Vec<Finding> {
    let starts = sync::conflicts(document.text.as_bytes()).into_iter();
    let fences_above = |at: usize| {
        document.text[..at].lines().filter(|line| line.starts_with("```") || line.starts_with("~~~")).count()
    };
    let finding = |at| {
        let message = "a merge left conflict markers here, outside the lessons block";
        Finding::warning(
            Code::ConflictMarkers,
            path,
            document.line(at),
            message,
            "settle the conflict by hand",
        )
        .about("own")
    };
    starts.take(100).filter(|at| fences_above(*at) % 2 == 0).map(finding).collect()
}
