//! What `check` finds in one version of the workspace. Nothing here writes or starts Git.

mod blocks;
pub mod enforcement;
mod likeness;
mod queue;
mod records;
mod text;

pub use records::Hook;
use rustc_hash::FxHashMap;
use serde::Serialize;
pub use text::{lint_notes, quote};

use crate::config::{self, Config};
use crate::error::{Flaw, FlawKind, Result};
use crate::files;
use crate::files::{Snapshot, Source};
use crate::formats::size::Gauge;
use crate::lesson::{Event, Id, Verdict, vocabulary};
use crate::recurrence::Certain;

vocabulary! {
    /// Only an error fails the check.
    Level { Error = "error", Warning = "warning" }
}

vocabulary! {
    /// The kind of a finding. Scripts rely on these names, and docs/check.md explains each.
    Code {
        BadConfig = "bad-config",
        BadFrontMatter = "bad-front-matter",
        NewerFormat = "newer-format",
        UnreadableFile = "unreadable-file",
        NotARecord = "not-a-record",
        ConflictMarkers = "conflict-markers",
        BrokenMarkers = "broken-markers",
        UnapprovedLine = "unapproved-line",
        MissingRule = "missing-rule",
        DuplicateId = "duplicate-id",
        DuplicateLesson = "duplicate-lesson",
        MissingReason = "missing-reason",
        StateMismatch = "state-mismatch",
        MissingHook = "missing-hook",
        Secret = "secret",
        RewordedRule = "reworded-rule",
        StaleQueue = "stale-queue",
        ForeignQueue = "foreign-queue",
        ConflictingRules = "conflicting-rules",
        SimilarRules = "similar-rules",
        SizeCap = "size-cap",
        MistypedTag = "mistyped-tag",
        MalformedTag = "malformed-tag",
BadGuard = "bad-guard",
BrokenGuard = "broken-guard",
FailedCheck = "failed-check",
UntrustedCheck = "untrusted-check",
DeadReference = "dead-reference",
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub level: Level,
    pub code: Code,
    pub path: String,
    /// 1-based.
    pub line: usize,
    pub id: Option<Id>,
    pub message: String,
    pub fix: String,
    /// The line itself, masked and shortened. `None` where there is no such line.
    pub excerpt: Option<String>,
    /// What tells it from others of its code and lesson in its file, wherever its line has moved.
    #[serde(skip)]
    about: String,
    /// The front matter key whose line it belongs on, which is looked up only if it is shown.
    #[serde(skip)]
    key: Option<&'static str>,
}

impl Finding {
    fn error(
        code: Code,
        path: &str,
        line: usize,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        let (path, message, fix) = (path.to_owned(), message.into(), fix.into());
        Self {
            level: Level::Error,
            code,
            path,
            line,
            id: None,
            message,
            fix,
            excerpt: None,
            about: String::new(),
            key: None,
        }
    }

    fn warning(
        code: Code,
        path: &str,
        line: usize,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self { level: Level::Warning, ..Self::error(code, path, line, message, fix) }
    }

    /// A file that cannot be read as what it should be. `malformed` says what is wrong with such a file.
    fn flaw(path: &str, flaw: &Flaw, malformed: Code, fix: &str) -> Self {
        let (code, fix) = match flaw.kind {
            FlawKind::Conflict => (Code::ConflictMarkers, flaw.remedy()),
            FlawKind::Newer => (Code::NewerFormat, flaw.remedy()),
            FlawKind::Foreign => (Code::NotARecord, "move the file out of that folder"),
            FlawKind::Malformed | FlawKind::Unsafe | FlawKind::Missing => (malformed, fix),
        };
        Self::error(code, path, flaw.line, &flaw.message, fix)
    }

    fn unreadable(path: &str, error: &crate::error::Error) -> Self {
        let fix = error.hints.first().map_or("make it a plain file that can be read", String::as_str);
        Self::error(Code::UnreadableFile, path, 1, &error.message, fix)
    }

    fn of(self, id: impl Into<Option<Id>>) -> Self {
        Self { id: id.into(), ..self }
    }

    fn about(self, about: impl ToString) -> Self {
        Self { about: about.to_string(), ..self }
    }

    fn at_key(self, key: &'static str) -> Self {
        Self { key: Some(key), ..self }
    }
}

/// One version of the workspace.
pub struct Subject<'a> {
    pub source: &'a dyn Source,
    /// `None` if it cannot be read. What depends on it is then left unjudged.
    pub config: Option<&'a Config>,
    pub snapshot: &'a Snapshot,
    /// Files that may hold a block though no record names them.
    pub other_files: &'a [String],
    pub verdicts: &'a [Event<Verdict>],
    pub gauges: &'a [Gauge],
    pub hook: &'a dyn Fn(&str) -> Hook,
}

/// The configuration of `source`, or what is wrong with it.
pub fn config(source: &dyn Source) -> Result<Config, Box<Finding>> {
    files::config(source).map_err(|error| {
        let bytes = source.read(config::PATH).unwrap_or_default();
        let finding = match bytes.as_deref().map(Config::parse) {
            Some(Err(flaw)) => {
                let fix = "mend that line; every key is optional, so removing it also works";
                Finding::flaw(config::PATH, &flaw, Code::BadConfig, fix)
            }
            _ => Finding { code: Code::BadConfig, ..Finding::unreadable(config::PATH, &error) },
        };
        Box::new(finding)
    })
}

/// Everything that is wrong with the records, the rule files and the queue.
pub fn check(subject: &Subject<'_>) -> Vec<Finding> {
    let Subject { source, snapshot, .. } = *subject;
    let default = Config::default();
    let config = subject.config.unwrap_or(&default);
    let certain = Certain::new(&snapshot.records, subject.verdicts);
    let (files, mut findings) = match files::rule_files(source, &config.routes, snapshot, subject.other_files)
    {
        Ok(files) => (files, Vec::new()),
        Err(error) => (Vec::new(), vec![Finding::unreadable(&config.routes.playbook.dir, &error)]),
    };
    let ((in_blocks, lines), secrets) =
        rayon::join(|| blocks::check(&files, snapshot, config), || records::secrets(source, snapshot));
    findings.extend(in_blocks.into_iter().chain(secrets));
    findings.extend(records::check(snapshot, &certain, subject.hook));
    findings.extend(enforcement::bad_guards(snapshot));
    if subject.config.is_some() {
        findings.extend(queue::check(source, snapshot, config));
        findings.extend(likeness::check(&files, &lines, snapshot, config, &certain));
        findings.extend(subject.gauges.iter().filter_map(|gauge| size(gauge, config)));
    }
    findings
}

fn size(gauge: &Gauge, config: &Config) -> Option<Finding> {
    let message = match gauge.is_over() {
        true => format!("{gauge}, so some rules are cut off"),
        false => gauge.to_string(),
    };
    let path = gauge.path.as_ref().unwrap_or(&config.routes.rule.file);
    let fix = "retire a rule, or move one out of the file with `lessons approve ID --to packet`";
    let is_near = gauge.used.saturating_mul(100) >= gauge.cap.saturating_mul(config.check.size_percent);
    is_near.then(|| Finding::warning(Code::SizeCap, path, 1, message, fix).about(gauge))
}

/// Takes out of `findings` those that an `earlier` version has too, and gives them.
pub fn take_known(findings: &mut Vec<Finding>, earlier: &[Finding]) -> Vec<Finding> {
    let identity =
        |finding: &Finding| (finding.code, finding.path.clone(), finding.id, finding.about.clone());
    let mut known = FxHashMap::<_, usize>::default();
    earlier.iter().for_each(|finding| *known.entry(identity(finding)).or_default() += 1);
    let is_known = |finding: &mut Finding| {
        known.get_mut(&identity(finding)).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    };
    findings.extract_if(.., is_known).collect()
}
