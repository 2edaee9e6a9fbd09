//! Where in a person's rule file our lines go.

use std::ops::Range;

use crate::text::document::{Document, Part, PartKind, comment};

/// The longest closing remark that is still a sign-off, in bytes.
const SIGN_OFF_BYTES: usize = 600;

/// The end of the text under the heading that has the words of `heading`, if there is one.
pub fn end_of(document: &Document<'_>, heading: &str) -> Option<usize> {
    let (parts, wanted) = (own_parts(document), words(heading));
    let headings = parts.iter().enumerate().filter(|(_, part)| part.kind == PartKind::Heading);
    // An exact title wins over one with a suffix, wherever it stands.
    let (index, _) = headings
        .map(|(index, part)| (index, words(&document.text[part.range.clone()])))
        .filter(|(_, found)| is_titled(found, &wanted))
        .min_by_key(|(_, found)| found.len())?;
    let foreign = foreign_blocks(document, &document.parts());
    let fence = foreign.iter().map(|block| block.start).find(|start| *start > parts[index].range.start);
    let ends_section = |part: &&Part| {
        matches!(part.kind, PartKind::Heading | PartKind::Rule)
            || fence.is_some_and(|at| part.range.start > at)
    };
    let closing = end(document);
    let inside =
        parts[index + 1..].iter().take_while(|part| !ends_section(part) && part.range.start < closing);
    Some(document.whole_lines(inside.last().unwrap_or(&parts[index]).range.clone()).end)
}

/// Where a new section goes: at the end, but above a sign-off or a fence that is never closed.
pub fn end(document: &Document<'_>) -> usize {
    let parts = document.parts();
    let start_of = |part: &Part| document.whole_lines(part.range.clone()).start;
    let written = |part: &Part| document.text[part.range.clone()].trim();
    let Some(last) = parts.last() else { return document.text.len() };
    let open_comment =
        last.kind == PartKind::Html && written(last).starts_with("<!--") && !written(last).contains("-->");
    if last.kind == PartKind::OpenFence || open_comment {
        return start_of(last);
    }
    // Another tool may have appended its block below the sign-off.
    let own = own_parts(document);
    let is_remark = |part: &&Part| matches!(part.kind, PartKind::Paragraph | PartKind::Quote);
    let (body, remarks) = own.split_at(own.len() - own.iter().rev().take_while(is_remark).count());
    let short = remarks.iter().map(|part| written(part).len()).sum::<usize>() <= SIGN_OFF_BYTES;
    if let Some(rule) = body.last().filter(|part| part.kind == PartKind::Rule && short) {
        return start_of(rule);
    }
    // The only text under a heading is that section's content, whatever its look.
    let after_heading = body.last().is_none_or(|part| part.kind == PartKind::Heading);
    let candidates = remarks.iter().skip(usize::from(after_heading));
    let signed = candidates.rev().take_while(|part| is_sign_off(written(part))).last();
    signed.map_or(document.text.len(), start_of)
}

fn is_sign_off(paragraph: &str) -> bool {
    let paragraph = paragraph.trim_start_matches(['>', ' ']);
    let decoration = |c: char| !c.is_ascii() && !c.is_alphanumeric() || c == ' ';
    let bare = paragraph.trim_matches(decoration);
    let in_italics = ["_", "*"].iter().any(|mark| {
        bare.len() > 2 && bare.starts_with(mark) && bare.ends_with(mark) && !bare[1..].starts_with(mark)
    });
    let lower = paragraph.trim_start_matches(['*', '_']).to_lowercase();
    let signed = ["—", "–", "-- ", "last updated"].iter().any(|start| lower.starts_with(start));
    paragraph.len() <= SIGN_OFF_BYTES && (in_italics || signed)
}

/// Whether a heading is the wanted one, perhaps numbered or with a suffix.
fn is_titled(found: &[String], wanted: &[String]) -> bool {
    let numbers = found.iter().take_while(|word| word.chars().all(char::is_numeric)).count();
    !wanted.is_empty() && (found.starts_with(wanted) || found[numbers..].starts_with(wanted))
}

fn words(heading: &str) -> Vec<String> {
    let is_shortcode = |word: &&str| word.len() > 2 && word.starts_with(':') && word.ends_with(':');
    let spelt = heading.split_whitespace().filter(|word| !is_shortcode(word));
    let words = spelt.flat_map(|word| word.split(|c: char| !c.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// The top-level blocks that no tool manages.
fn own_parts(document: &Document<'_>) -> Vec<Part> {
    let mut parts = document.parts();
    let foreign = foreign_blocks(document, &parts);
    parts.retain(|part| !foreign.iter().any(|block| block.contains(&part.range.start)));
    parts
}

/// The stretches between comments such as `<!-- BEGIN X -->` and `<!-- END X -->`. The tool that
/// wrote them rewrites what is inside.
pub fn foreign_blocks(document: &Document<'_>, parts: &[Part]) -> Vec<Range<usize>> {
    let (mut blocks, mut open) = (Vec::new(), None::<(usize, Vec<String>)>);
    for part in parts.iter().filter(|part| part.kind == PartKind::Html) {
        let Some(inside) = document.text[part.range.clone()].lines().next().and_then(comment) else {
            continue;
        };
        let said = words(inside);
        let has = |marks: &[&str]| said.iter().any(|word| marks.contains(&word.as_str()));
        if has(&["end"]) || inside.starts_with('/') {
            let ours = |(_, opening): &mut (usize, Vec<String>)| {
                said.len() == 1 || opening.iter().any(|word| said.contains(word))
            };
            blocks.extend(open.take_if(ours).map(|(start, _)| start..part.range.end));
        } else if has(&["begin", "start"]) {
            open = Some((part.range.start, said));
        }
    }
    blocks
}
