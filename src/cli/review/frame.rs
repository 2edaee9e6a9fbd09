//! What a review says before, between and after its items.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::cli::phrases::count;
use crate::cli::{Console, Style};
use crate::ops::review::Key;

pub fn opening(console: &mut Console<'_>, items: &[Key]) {
    let number = |is_kind: fn(&&Key) -> bool| items.iter().filter(is_kind).count();
    let requests = number(|key| matches!(key, Key::Request(_)));
    let kinds = [
        (requests, "proposal", ""),
        (number(|key| matches!(key, Key::Finding(..))), "finding", " about your rules"),
        (number(|key| matches!(key, Key::Question(..))), "pair", " that may be one lesson"),
    ];
    let present = kinds.into_iter().filter(|(number, ..)| *number > 0);
    let contents: Vec<_> = present.map(|(number, noun, rest)| count(number, noun) + rest).collect();
    console.paragraph(0, format!("To decide: {}.", contents.join(", ")));
    if requests > 0 {
        console.paragraph(
            0,
            "A lesson becomes a rule in the words shown, so press e to reword one that cannot stand alone.",
        );
    }
    let marked =
        if console.colour { Style::Differing.paint("marked words") } else { "words in {braces}".to_owned() };
    console.paragraph(
        0,
        format!(
            "Where two wordings are compared, {marked} are those that differ. The key ? explains every key."
        ),
    );
}

/// An answer can settle other items or bring new ones up, and the counter then jumps.
pub fn explain_count(console: &mut Console<'_>, expected: usize, left: usize) {
    let remark = match left.cmp(&expected) {
        Ordering::Equal => return,
        Ordering::Less => format!("That also settled {}.", count(expected - left, "open item")),
        Ordering::Greater => format!("That brought up {}.", count(left - expected, "new item")),
    };
    console.line(Style::Faint.paint(remark));
}

/// `left` is `None` after a dry run, which leaves everything. `again` is the command that goes on.
pub fn closing(console: &mut Console<'_>, tally: &BTreeMap<&str, usize>, left: Option<usize>, again: &str) {
    let tally: Vec<_> = tally.iter().map(|(how, times)| format!("{times} {how}")).collect();
    let tally = if tally.is_empty() { "Nothing decided".to_owned() } else { tally.join(", ") };
    let rest = match left {
        None => "It was a dry run, so nothing was saved.".to_owned(),
        Some(0) => "That was all; `lessons` says what to do next.".to_owned(),
        Some(left) => format!("{} left for the next `{again}`.", count(left, "item")),
    };
    console.line("");
    console.paragraph(0, format!("{}. {rest}", Style::Strong.paint(tally)));
}
