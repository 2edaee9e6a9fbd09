//! Findings about guards and checks, and about what rules refer to.

use super::{Code, Finding, Level};
use crate::files::Snapshot;
use crate::formats::record_file;
use crate::guard::wording::Complaint;
use crate::guard::{self, Breach, Cause, Rule};
use crate::tidy;

pub fn breach(Breach { rule, cause }: &Breach<'_>) -> Finding {
    let line = if let Cause::Text { line, .. } = cause { *line } else { 1 };
    let message = format!("{} ({})", cause.describe(), rule.cited());
    let fix = format!(
        "do as the lesson says; if it is wrong here, a person can lift it with `{}`",
        rule.lift_command()
    );
    let finding = Finding::error(Code::BrokenGuard, cause.path().unwrap_or_default(), line, message, fix);
    Finding { level: level(rule), ..finding.of(rule.id) }
}

pub fn failed_check(Complaint { rule, detail, .. }: &Complaint<'_>) -> Finding {
    let fix =
        format!("mend it; a person can take the check off commits with `lessons edit {} --at \"\"`", rule.id);
    let finding = Finding::error(
        Code::FailedCheck,
        rule.check.as_deref().unwrap_or_default(),
        1,
        format!("{detail} ({})", rule.cited()),
        fix,
    );
    Finding { level: level(rule), ..finding.of(rule.id) }
}

fn level(rule: &Rule) -> Level {
    if rule.guard.warn { Level::Warning } else { Level::Error }
}

pub fn untrusted(rule: &Rule, script: &str, fix: &str) -> Finding {
    let message = format!(
        "the check of {} was not run: nobody has trusted this version of the script in this clone",
        rule.id
    );
    Finding::warning(Code::UntrustedCheck, script, 1, message, fix).of(rule.id)
}

/// Patterns that were typed into a record, and cannot work.
pub(super) fn bad_guards(snapshot: &Snapshot) -> impl Iterator<Item = Finding> {
    snapshot.records.iter().flat_map(|record| {
        guard::validate(record).into_iter().map(|fault| {
            let fix = format!("mend the pattern, or run `lessons edit {} --no-guard`", record.id);
            Finding::error(Code::BadGuard, &record_file::path(record.id), 1, &fault, fix)
                .of(record.id)
                .about(fault)
        })
    })
}

pub fn dead_reference(tidy::Finding { rule, message, key, .. }: tidy::Finding) -> Finding {
    let fix = "reword or remove the rule; `lessons tidy` shows how";
    Finding::warning(Code::DeadReference, &rule.path, rule.line, message, fix).of(rule.id).about(key)
}
