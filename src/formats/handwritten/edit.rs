//! Changes to single passages, which leave every other byte of the file as it is.

use std::ops::Range;

use super::{Form, Passage, passages, require_not_generated};
use crate::error::{Flaw, FlawKind};
use crate::formats::block;
use crate::lesson::{Id, escaping};
use crate::text::{Content, Document};

/// Names a passage by its words, so that the name holds in every version of the file that has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub id: Id,
    /// How many passages with the same words stand above it.
    pub copy: usize,
}

#[derive(Clone, Debug)]
pub enum Edit {
    Remove(Place),
    /// Puts a new name in the place of an old one, wherever its words have that whole.
    Rename(Place, String, String),
    /// Removes every passage that has one of these ids.
    RemoveLesson(Vec<Id>),
    /// Gives every passage that has one of these ids a lesson's title.
    RewordLesson(Vec<Id>, String),
}

/// A rule file after `edit`. A file that lacks the passage stays as it is.
pub fn edit(file: Option<&[u8]>, edit: &Edit) -> Result<Content, Flaw> {
    let Some(bytes) = file else { return Ok(None) };
    let document = block::editable(bytes)?;
    let all = passages(&document);
    let at = |place: &Place| all.iter().filter(|it| it.id == place.id).nth(place.copy);
    let among = |ids: &[Id]| -> Vec<_> {
        all.iter().filter(|it| it.form != Form::Command && ids.contains(&it.id)).collect()
    };
    let splices: Result<Vec<_>, Flaw> = match edit {
        Edit::Remove(place) => at(place).into_iter().map(|it| removal(&document, it)).collect(),
        Edit::RemoveLesson(ids) => among(ids).into_iter().map(|it| removal(&document, it)).collect(),
        Edit::Rename(place, old, new) => at(place)
            .into_iter()
            .map(|it| Ok((it.words.clone(), renamed(&document.text[it.words.clone()], old, new))))
            .collect(),
        Edit::RewordLesson(ids, title) => {
            among(ids).into_iter().filter(|it| it.text != *title).map(|it| rewording(it, title)).collect()
        }
    };
    let splices = splices?;
    if !splices.is_empty() {
        require_not_generated(&document)?;
    }
    Ok(Some(document.splice(splices)))
}

/// `text` with `new` for `old`, except where that is part of a longer name.
pub fn renamed(text: &str, old: &str, new: &str) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-/".contains(c);
    let (mut result, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(old) {
        let (before, after) =
            (text[..at].trim_end_matches("./"), text[at + old.len()..].trim_start_matches('.'));
        if !before.ends_with(is_in_name) && !after.starts_with(is_in_name) {
            result.extend([&text[done..at], new]);
            done = at + old.len();
        }
    }
    result + &text[done..]
}

fn rewording(passage: &Passage, title: &str) -> Result<(Range<usize>, String), Flaw> {
    if passage.form == Form::TableRow {
        return Err(Flaw::new(passage.line, "this rule is a table row: reword it by hand, and commit")
            .of_kind(FlawKind::Unsafe));
    }
    // In a paragraph, a sentence without a stop would run into the next.
    let needs_stop = passage.form == Form::Sentence || passage.text.ends_with('.');
    let words = if needs_stop { block::sentence(title) } else { title.to_owned() };
    Ok((passage.words.clone(), escaping::escape(&words)))
}

fn removal(document: &Document<'_>, passage: &Passage) -> Result<(Range<usize>, String), Flaw> {
    if passage.introduces {
        return Err(Flaw::new(passage.line, "other lines depend on this one: delete it by hand, and commit")
            .of_kind(FlawKind::Unsafe));
    }
    let (text, words) = (&document.text, passage.words.clone());
    let mut lines = document.whole_lines(words.clone());
    if passage.form == Form::Command {
        return Ok((with_its_comment(text, lines), String::new()));
    }
    if passage.form == Form::Sentence {
        let (before, after) = (&text[lines.start..words.start], &text[words.end..lines.end]);
        if !after.trim().is_empty() {
            return Ok((words.start..lines.end - after.trim_start().len(), String::new()));
        }
        if !before.trim_matches([' ', '\t', '>']).is_empty() {
            return Ok((lines.start + before.trim_end().len()..words.end, String::new()));
        }
    }
    // What stood between two blank lines takes one of them along.
    let above = text[..lines.start].strip_suffix('\n').and_then(|above| above.rsplit('\n').next());
    let below = text[lines.end..].split_inclusive('\n').next().filter(|line| line.trim().is_empty());
    if above.is_some_and(|line| line.trim().is_empty()) {
        lines.end += below.map_or(0, str::len);
    }
    Ok((lines, String::new()))
}

/// A command's `lines`, with the comment above them if that is about no other command.
fn with_its_comment(text: &str, lines: Range<usize>) -> Range<usize> {
    let is_comment = |line: &&str| line.trim_start().starts_with("# ");
    let comment: usize =
        text[..lines.start].split_inclusive('\n').rev().take_while(is_comment).map(str::len).sum();
    let below = text[lines.end..].split_inclusive('\n').next().unwrap_or_default();
    let is_blank = below.trim().is_empty();
    if comment == 0 || !(is_blank || is_comment(&below) || below.trim_start().starts_with(['`', '~'])) {
        return lines;
    }
    lines.start - comment..lines.end + if is_blank { below.len() } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(file: &str, change: &Edit) -> String {
        String::from_utf8(edit(Some(file.as_bytes()), change).unwrap().unwrap()).unwrap()
    }

    fn remove(text: &str, copy: usize) -> Edit {
        Edit::Remove(Place { id: Id::of(text), copy })
    }

    #[test]
    fn a_removal_takes_its_own_bytes_alone() {
        for (file, copy, expected) in [
            ("- Use tabs\r\n- Be kind\r\n- use *tabs*.\r\n", 1, "- Use tabs\r\n- Be kind\r\n"),
            ("\u{feff}- Use\n  tabs\n- Be kind", 0, "\u{feff}- Be kind"),
            ("Be kind. Use tabs. Be quick.\n", 0, "Be kind. Be quick.\n"),
            ("Be kind. Use\ntabs.\nBe quick.\n", 0, "Be kind.\nBe quick.\n"),
            ("# A\n\nUse tabs.\n\n# B\n", 0, "# A\n\n# B\n"),
            ("> Use tabs. Be kind.\n", 0, "> Be kind.\n"),
            ("| a | b |\n|-|-|\n| Use | tabs |\n| c | d |\n", 0, "| a | b |\n|-|-|\n| c | d |\n"),
            ("- Be kind\n", 0, "- Be kind\n"),
        ] {
            assert_eq!(after(file, &remove("Use tabs", copy)), expected);
        }
    }

    #[test]
    fn a_command_takes_a_comment_along_that_is_its_alone() {
        for (fence, expected) in [
            ("# Lint\nmake lint\n\n# Test\nmake test\n", "# Test\nmake test\n"),
            ("make test\n# Lint\n# it all\nmake lint\n", "make test\n"),
            ("# Before a push\nmake lint\nmake test\n", "# Before a push\nmake test\n"),
        ] {
            let file = |fence| format!("# Shop\n```sh\n{fence}```\n");
            assert_eq!(after(&file(fence), &remove("make lint", 0)), file(expected));
        }
    }

    #[test]
    fn an_item_with_others_below_it_is_not_removed() {
        let flaw = edit(Some(b"- Use tabs\n  - Four wide\n"), &remove("Use tabs", 0)).unwrap_err();
        assert!(flaw.message.contains("by hand"));
    }

    #[test]
    fn a_rewording_keeps_the_bullet_and_stays_text() {
        let change = Edit::RewordLesson(vec![Id::of("Use tabs")], "Use <b> tags".to_owned());
        let reworded = after("1. [ ] Use tabs\n2. Be kind\n", &change);
        assert!(
            reworded.starts_with("1. [ ] Use ") && reworded.ends_with(" tags\n2. Be kind\n"),
            "{reworded}"
        );
        assert_eq!(passages(&Document::new(reworded.as_bytes()))[0].text, "Use <b> tags");
    }
}
