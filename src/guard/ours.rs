//! What guards never judge, so that no guard can keep itself from being lifted.

use std::borrow::Cow;
use std::ops::Range;

use super::FileChange;
use crate::config::Config;
use crate::formats::block;
use crate::text::Document;

/// Whether a change is to our records, to the queue, or only to our block in a rule file.
pub fn is_ours(change: &FileChange, config: &Config) -> bool {
    let FileChange { path, old, new } = change;
    // With its first rule, a block brings its markers and its heading.
    let is_frame = |line: &str| {
        line.is_empty()
            || line.starts_with("<!-- lessons:")
            || line.starts_with('#') && line.trim_start_matches(['#', ' ']) == config.routes.heading(path)
    };
    let own_lines = |text: &str| -> Vec<String> {
        without_block(text).lines().map(str::trim).filter(|line| !is_frame(line)).map(str::to_owned).collect()
    };
    path.starts_with(".lessons/")
        || *path == config.queue
        || block_in(new).is_some() && own_lines(old) == own_lines(new)
}

/// `text` with empty lines in place of our block.
pub fn without_block(text: &str) -> Cow<'_, str> {
    let Some(inside) = block_in(text) else { return text.into() };
    let lines = "\n".repeat(text[inside.clone()].matches('\n').count());
    [&text[..inside.start], &lines, &text[inside.end..]].concat().into()
}

fn block_in(text: &str) -> Option<Range<usize>> {
    // Reading Markdown is dear, and most files are code.
    text.contains("lessons:begin")
        .then(|| block::parse(&Document::new(text.as_bytes())).ok()?.map(|block| block.inside))?
}
