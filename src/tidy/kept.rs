//! A person's "keep it": one small file for each, so that two branches never conflict over them.

use rustc_hash::FxHashSet;

use super::Finding;
use crate::files::Source;
use crate::lesson::escaping;

pub const DIR: &str = ".lessons/kept";

pub fn path(finding: &Finding) -> String {
    format!("{DIR}/{}-{}.md", finding.code, finding.key)
}

/// Only the file's name is ever read. Its text is for whoever reviews the commit.
pub fn render(finding: &Finding, by: &str) -> String {
    let [text, message, by] = [&*finding.rule.text, &finding.message, by].map(escaping::escape);
    format!(
        "# Kept: {text}\n\n`lessons tidy` said: {message}\n\nKept by: {by}\n\n\
         Delete this file to have the finding shown again.\n"
    )
}

/// Takes out the findings that a person has answered, and says how many they were.
pub fn silence(findings: &mut Vec<Finding>, source: &dyn Source) -> usize {
    let kept: FxHashSet<_> = source.list(DIR).unwrap_or_default().into_iter().collect();
    findings.extract_if(.., |finding| kept.contains(&path(finding))).count()
}
