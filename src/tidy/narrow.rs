//! Rules that hold for some paths only, and are loaded for every task.

use super::references::{self, Kind};
use super::{Code, Finding, Line, Remedy, dead};
use crate::agents::Agent;
use crate::formats::scope::{Format, Scope};
use crate::rules::words::{List, Scan};
use crate::text::markdown::{Span, spans};

/// A rule for this share of the files, in per cent, or more, concerns most tasks anyway.
const WIDEST_PERCENT: usize = 50;

/// Below this many files, a share says nothing.
const FEWEST_FILES: usize = 20;

/// A path sets a rule's scope only within its first words. Later, it is part of what the rule says.
const OPENING_WORDS: usize = 5;

/// `tracked` are the repository's files, sorted.
pub fn find(lines: &[Line<'_>], tracked: &[String]) -> Vec<Finding> {
    let finding = |line: &Line<'_>| {
        if !line.is_movable() {
            return None;
        }
        let paths = match line.record.filter(|record| !record.paths.is_empty()) {
            Some(record) => record.paths.clone(),
            None => vec![own_scope(line.text, tracked)?],
        };
        let message = format!("it concerns only `{}`, and is loaded for every task", paths.join("`, `"));
        let to = scoped_file(line, &paths[0]);
        Some(Finding::new(Code::Narrow, line, "", message).taking_out(line, Remedy::Scope { paths, to }))
    };
    lines.iter().filter_map(finding).collect()
}

/// The glob to which a rule confines itself, as in "In `api/`, validate every input". In "Put tests in
/// `tests/`" the path comes after the order, and the agent needs the rule before it touches that path.
fn own_scope(text: &str, tracked: &[String]) -> Option<String> {
    let (at, name) = first_path(text)?;
    let (before, after) = (text[..at].trim_end_matches('`'), text[at + name.len()..].trim_start_matches('`'));
    let opening = Scan::of(before);
    let clause = Scan::of(before.rsplit([',', ';', '.']).next().unwrap_or(before));
    let sentence = after.split(". ").next().unwrap_or(after).split(';').next().unwrap_or(after);
    let gives_order = |text| Scan::of(text).gives_order();
    // "Tests live in `tests/`, never beside the code" is for all code.
    let is_confined = opening.starts_with(List::Within)
        || opening.starts_with(List::Conditions)
        || after.starts_with(' ') && Scan::of(after.trim_start_matches(" files")).starts_with(List::Orders);
    let is_subject = opening.ends_with(List::Within)
        && is_confined
        && !opening.gives_order()
        && !opening.has(List::Denials)
        && !before.contains(['.', ';'])
        && before.split_whitespace().count() <= OPENING_WORDS
        && (gives_order(sentence) || sentence.split_once(',').is_some_and(|(_, rest)| gives_order(rest)));
    // After a list, the condition may be that of its last member alone.
    let is_condition = !before.contains([',', ':'])
        && clause.has(List::Conditions)
        && clause.has(List::Work)
        && after.trim_matches(['.', ' ']).is_empty()
        && opening.ends_with(List::Within);
    let names_another_folder = references::find(after, false).iter().any(|it| it.name.ends_with('/'));
    let goes_on =
        names_another_folder || [" and ", " or ", ", `", "/"].iter().any(|next| after.starts_with(next));
    if !(is_subject || is_condition) || goes_on {
        return None;
    }
    let name = name.trim_start_matches("./");
    let fixed = name.find('*').map_or(name, |at| name[..at].rsplit_once('/').map_or("", |(dir, _)| dir));
    let fixed = fixed.trim_end_matches('/');
    let glob = match name {
        _ if name.starts_with("*.") => format!("**/{name}"),
        _ if !fixed.is_empty() && !dead::is_tracked(tracked, fixed) => return None,
        _ if name.contains('*') || references::has_extension(name) => name.to_owned(),
        _ => format!("{fixed}/**"),
    };
    let matcher = globset::Glob::new(&glob).ok()?.compile_matcher();
    let from = tracked.partition_point(|path| path.as_str() < fixed);
    let below = tracked[from..].iter().take_while(|path| path.starts_with(fixed));
    let matched = below.filter(|path| matcher.is_match(path)).count();
    let is_wide = tracked.len() >= FEWEST_FILES && matched * 100 >= tracked.len() * WIDEST_PERCENT;
    (matched > 0 && !is_wide).then_some(glob)
}

/// The first path or glob in `text`, and where it begins.
fn first_path(text: &str) -> Option<(usize, String)> {
    let paths = references::find(text, false).into_iter().filter(|it| it.kind == Kind::Path);
    let globs = spans(text).into_iter().filter_map(|span| match span {
        Span::Code(code) if code.contains('*') && !code.contains(' ') => {
            let glob = code.trim_matches('`');
            Some((text.find(glob)?, glob.to_owned()))
        }
        _ => None,
    });
    paths.map(|it| (it.at, it.name)).chain(globs).min()
}

/// A rule file for `glob`, if all who load the line now read one kind of such files. Codex reads none,
/// and is believed to be in use wherever there is an AGENTS.md, so it is not asked.
fn scoped_file(line: &Line<'_>, glob: &str) -> Option<String> {
    let loaded = line.file?.loaded.iter().filter(|it| it.scope == Scope::Always && it.agent != Agent::Codex);
    let [only] = loaded.collect::<Vec<_>>()[..] else { return None };
    only.agent.client().scoped_rules.map(|format| file_for(format, glob))
}

/// Such as `.claude/rules/src-api.md` for `src/api/**`.
pub fn file_for(format: Format, glob: &str) -> String {
    let words: Vec<_> = glob.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let (dir, suffix) = format.place();
    let name = if words.is_empty() { "paths".to_owned() } else { words.join("-").to_lowercase() };
    format!("{dir}/{name}{suffix}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scope(text: &str) -> Option<String> {
        own_scope(text, &["api/a.rs", "tests/b.rs", "web/c.tsx"].map(str::to_owned))
    }

    #[test]
    fn a_path_that_opens_the_rule_is_its_scope() {
        for (text, glob) in [
            ("In `api/`, validate every input", "api/**"),
            ("Handlers under `api/` must return JSON", "api/**"),
            ("When editing `*.tsx` files, use hooks", "**/*.tsx"),
            ("Use named exports when working in `web/`.", "web/**"),
        ] {
            assert_eq!(scope(text).as_deref(), Some(glob), "{text}");
        }
    }

    #[test]
    fn a_path_that_the_rule_sends_the_agent_to_is_not() {
        for text in [
            "Put tests in `tests/`",
            "Tests live in `tests/`. Always run them",
            "In `api/` and `web/`, use tabs",
            "In `gone/`, use tabs",
            "Shared helpers live in `api/a.rs`; look there before writing one",
            "This does not apply to code under `api/` — keep that lean",
            "Scripts live in `api/`, never inline in a workflow",
            "Frozen: models under `api/`, all of `web/`, and never touch them",
        ] {
            assert_eq!(scope(text), None, "{text}");
        }
    }
}
