//! Sets `review: pull-request` and per-run notes in the configuration, keeping people's lines and comments.

use crate::config::{Config, ReviewMode};
use crate::error::Flaw;
use crate::text::{Content, Document, lines_at};

/// Ends each line that we write, so that `--remove` knows it.
const MARK: &str = " # lessons install github";

pub fn set(file: Option<&[u8]>) -> Result<Content, Flaw> {
    let mut bytes = file.unwrap_or_default().to_vec();
    let config = Config::parse(&bytes)?;
    if config.review != ReviewMode::PullRequest {
        bytes = put(&bytes, None, "review", "pull-request");
    }
    if !config.notes.per_run {
        bytes = put(&bytes, Some("notes"), "per_run", "true");
    }
    match Config::parse(&bytes) {
        Ok(config) if config.review == ReviewMode::PullRequest && config.notes.per_run => Ok(Some(bytes)),
        _ => Err(Flaw::new(
            1,
            "its layout is too unusual to edit: set `review: pull-request` and `notes: { per_run: true }` by hand",
        )),
    }
}

pub fn unset(file: Option<&[u8]>) -> Result<Content, Flaw> {
    let Some(bytes) = file else { return Ok(None) };
    let document = Document::new(bytes);
    let lines: Vec<_> = lines_at(&document.text).collect();
    let is_ours = |line: &str| line.trim_end().ends_with(MARK);
    let cut = |(index, &(at, line)): (usize, &(usize, &str))| {
        // A section of ours that people have added to is now theirs.
        let is_shared = indent(line) == 0 && below(&lines, index).any(|(_, line)| !is_ours(line));
        let from = if is_shared { line.trim_end().len().saturating_sub(MARK.len()) } else { 0 };
        let to = if is_shared { line.trim_end().len() } else { line.len() };
        is_ours(line).then(|| (at + from..at + to, String::new()))
    };
    let after = document.splice(lines.iter().enumerate().filter_map(cut).collect());
    Ok((!after.is_empty() || bytes.is_empty()).then_some(after))
}

/// The file with `key: value` in `section`, or at the top level.
fn put(bytes: &[u8], section: Option<&str>, key: &str, value: &str) -> Vec<u8> {
    let document = Document::new(bytes);
    let (text, setting) = (&document.text, format!("{key}: {value}{MARK}\n"));
    let lines: Vec<_> = lines_at(text).collect();
    let top = lines.iter().position(|(_, line)| value_of(line, section.unwrap_or(key)).is_some());
    let edit = match (top.map(|index| (index, lines[index])), section) {
        (None, _) => {
            let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            let heading = section.map(|name| format!("{name}:{MARK}\n  ")).unwrap_or_default();
            (text.len()..text.len(), format!("{line_end}{heading}{setting}"))
        }
        (Some((_, (at, line))), None) => (at..at + line.len(), setting),
        (Some((_, (at, line))), Some(name)) if value_of(line, name).is_some_and(|it| it.starts_with('{')) => {
            let named = line.to_ascii_lowercase().find(key).map(|start| at + start);
            let open = at + line.find('{').unwrap_or_default() + 1;
            match named.and_then(|start| Some(start..start + text[start..].find([',', '}'])?)) {
                Some(old) => (old.start..old.start + text[old].trim_end().len(), format!("{key}: {value}")),
                None => (open..open, format!(" {key}: {value},")),
            }
        }
        (Some((index, (at, line))), Some(_)) => {
            let depth = below(&lines, index).next().map_or(2, |(_, first)| indent(first));
            let old = below(&lines, index)
                .find(|(_, line)| indent(line) == depth && value_of(&line[depth..], key).is_some());
            let line_end = if old.is_some() || line.ends_with('\n') { "" } else { "\n" };
            let range = old.map_or(at + line.len()..at + line.len(), |(at, line)| at..at + line.len());
            (range, format!("{line_end}{}{setting}", " ".repeat(depth)))
        }
    };
    document.splice(vec![edit])
}

/// What follows `key:`, if the line begins with that.
fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (name, value) = line.split_once(':')?;
    name.trim_end().trim_matches(['"', '\'']).eq_ignore_ascii_case(key).then(|| value.trim())
}

/// The lines of the section that line number `index` opens, without blanks and comments.
fn below<'a>(lines: &[(usize, &'a str)], index: usize) -> impl Iterator<Item = (usize, &'a str)> {
    let says_something = |line: &str| !matches!(line.trim().chars().next(), None | Some('#'));
    lines[index + 1..]
        .iter()
        .copied()
        .filter(move |it| says_something(it.1))
        .take_while(|it| indent(it.1) > 0)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(content: Result<Content, Flaw>) -> String {
        String::from_utf8(content.unwrap().unwrap_or_default()).unwrap()
    }

    #[test]
    fn the_settings_go_into_any_ordinary_layout_and_come_out_again() {
        for (before, after, removed) in [
            ("", "review: pull-request§\nnotes:§\n  per_run: true§\n", ""),
            (
                "# Ours\r\n",
                "# Ours\r\nreview: pull-request§\r\nnotes:§\r\n  per_run: true§\r\n",
                "# Ours\r\n",
            ),
            (
                "Review: local\nnotes: # where\n\n    dir: log\n",
                "review: pull-request§\nnotes: # where\n    per_run: true§\n\n    dir: log\n",
                "notes: # where\n\n    dir: log\n",
            ),
            ("notes:\n  per_run: false", "notes:\n  per_run: true§\nreview: pull-request§\n", "notes:\n"),
            (
                "notes: { dir: log }\n",
                "notes: { per_run: true, dir: log }\nreview: pull-request§\n",
                "notes: { per_run: true, dir: log }\n",
            ),
            (
                "review: pull-request\nnotes: { per_run: false }\n",
                "review: pull-request\nnotes: { per_run: true }\n",
                "review: pull-request\nnotes: { per_run: true }\n",
            ),
        ] {
            let after = after.replace('§', MARK);
            assert_eq!(text(set(Some(before.as_bytes()))), after);
            assert_eq!(text(set(Some(after.as_bytes()))), after);
            assert_eq!(text(unset(Some(after.as_bytes()))), removed);
        }
    }

    #[test]
    fn a_section_that_people_added_to_stays() {
        let file = format!("notes:{MARK}\n  per_run: true{MARK}\n  dir: log\n");
        assert_eq!(text(unset(Some(file.as_bytes()))), "notes:\n  dir: log\n");
    }

    #[test]
    fn a_layout_that_cannot_be_edited_is_refused() {
        assert!(set(Some(b"{ queue: q.md }\n")).unwrap_err().message.contains("by hand"));
    }
}
