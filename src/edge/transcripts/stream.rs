//! Reads one transcript a line at a time, so that its size does not matter.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::find::Transcript;
use super::scope::Scope;
use crate::sessions::{Cutter, Event, Origin, Parser, Passage};

/// Room for a prompt with a few pasted images.
const MAX_LINE_BYTES: usize = 16 << 20;

/// Small enough to stay in the processor's cache.
const BUFFER_BYTES: usize = 128 << 10;

#[derive(Default, Serialize, Deserialize)]
pub struct Streamed {
    /// Where the session began.
    pub folder: Option<PathBuf>,
    /// The root that `folder` lies in. `None` for a session of another workspace.
    pub root: Option<PathBuf>,
    pub skipped_lines: usize,
    pub has_events: bool,
}

pub fn passages(file: &Transcript, scope: &Scope, each: impl FnMut(Passage)) -> io::Result<Streamed> {
    let mut cutter = Cutter::new(each);
    let streamed = events(file, scope, |origin, line, at, event| cutter.take(origin, line, at, event))?;
    cutter.finish();
    Ok(streamed)
}

/// Gives `each` every event, with its line and its time. It stops as soon as the transcript turns out
/// to be another workspace's.
pub fn events(
    file: &Transcript,
    scope: &Scope,
    mut each: impl FnMut(&Origin, usize, Option<Timestamp>, Event),
) -> io::Result<Streamed> {
    let mut streamed = Streamed::default();
    let mut parser = Parser::of(file.client);
    let mut origin = None;
    lines(File::open(&file.path)?, |number, bytes| {
        let Some(line) = bytes.and_then(|bytes| parser.read(bytes)) else {
            streamed.skipped_lines += 1;
            return ControlFlow::Continue(());
        };
        streamed.has_events |= !line.events.is_empty();
        if origin.is_none() {
            let assumed = || file.folder.clone().filter(|_| streamed.has_events);
            streamed.folder = line.folder.map(PathBuf::from).or_else(assumed);
            let Some(folder) = streamed.folder.clone() else { return ControlFlow::Continue(()) };
            let Some(root) = scope.root_of(&folder) else { return ControlFlow::Break(()) };
            origin = Some(Origin { folder, root });
        }
        if let Some(origin) = &origin {
            line.events.into_iter().for_each(|event| each(origin, number, line.at, event));
        }
        ControlFlow::Continue(())
    })?;
    streamed.folder = streamed.folder.or_else(|| file.folder.clone());
    streamed.root = streamed.folder.as_deref().and_then(|folder| scope.root_of(folder));
    Ok(streamed)
}

/// Gives `each` every line with its number. A line past the limit is `None`, and is never held whole.
fn lines(source: impl Read, mut each: impl FnMut(usize, Option<&[u8]>) -> ControlFlow<()>) -> io::Result<()> {
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, source);
    let mut long_line = Vec::new();
    for number in 1.. {
        let buffer = reader.fill_buf()?;
        let next = if buffer.is_empty() {
            ControlFlow::Break(())
        } else if let Some(end) = memchr::memchr(b'\n', buffer) {
            let next = each(number, Some(&buffer[..end]));
            reader.consume(end + 1);
            next
        } else {
            long_line.clear();
            (&mut reader).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut long_line)?;
            let is_whole = long_line.len() <= MAX_LINE_BYTES || long_line.ends_with(b"\n");
            if !is_whole {
                reader.skip_until(b'\n')?;
            }
            each(number, is_whole.then_some(&long_line))
        };
        if next.is_break() {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_past_the_limit_is_skipped_and_the_next_keeps_its_number() {
        let text = format!("a\n{}\n{}\nb", "x".repeat(MAX_LINE_BYTES), "y".repeat(MAX_LINE_BYTES + 1));
        let mut lengths = Vec::new();
        lines(text.as_bytes(), |number, line| {
            lengths.push((number, line.map(|line| line.trim_ascii().len())));
            ControlFlow::Continue(())
        })
        .unwrap();
        assert_eq!(lengths, [(1, Some(1)), (2, Some(MAX_LINE_BYTES)), (3, None), (4, Some(1))]);
    }
}
