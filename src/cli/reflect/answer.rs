//! `lessons reflect --answer`

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::cli::phrases::count;
use crate::cli::{Console, Context, Exit};
use crate::error::{Error, Result};
use crate::ops::reflect::{self, Taken};
use crate::reflect::answer::MAX_BYTES;
use crate::text::decode;
use crate::workspace::Workspace;

/// An agent's output is capped, and the same fault is usually on every line.
const REFUSALS_SHOWN: usize = 20;

pub fn run(workspace: &Workspace, file: &Path, sheet: &str, context: &mut Context<'_>) -> Result<Exit> {
    let bytes = read(file, &context.dir).map_err(|cause| Error::io("read", file.display(), cause))?;
    if bytes.len() > MAX_BYTES {
        return Err(reflect::answer_too_large());
    }
    let taken = reflect::answer(workspace, sheet, &decode(&bytes))?;
    context.emit(&taken, text)?;
    Ok(if taken.is_answered { Exit::Done } else { Exit::Problems })
}

/// Up to one byte more than the limit.
fn read(file: &Path, dir: &Path) -> io::Result<Vec<u8>> {
    let input: Box<dyn Read> =
        if file == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(dir.join(file))?) };
    let mut bytes = Vec::new();
    input.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn text(console: &mut Console<'_>, taken: &Taken) {
    let verb = if taken.dry_run { "Would accept" } else { "Accepted" };
    let refused = if taken.refused.is_empty() {
        ".".to_owned()
    } else {
        format!(", and refused {}:", taken.refused.len())
    };
    console.line(format!("{verb} {}{refused}", count(taken.accepted, "finding")));
    for refusal in taken.refused.iter().take(REFUSALS_SHOWN) {
        console.line(format!("  line {}: {}", refusal.line, refusal.why));
    }
    if let Some(more @ 1..) = taken.refused.len().checked_sub(REFUSALS_SHOWN) {
        console.line(format!("  and {more} more"));
    }
    if taken.is_answered && taken.replaces_guesses {
        console.paragraph(0, "For the lines on this sheet, only these and tagged lessons count from now on.");
    }
    if let Some(file) = taken.files.first().filter(|_| taken.is_shared) {
        console.paragraph(
            0,
            format!("Stored in {file}. Commit that with the notes, and every clone counts the same."),
        );
    }
    match taken {
        Taken { is_answered: false, .. } => {
            console.hint("the sheet stays unread; correct the answer, and give it again")
        }
        Taken { dry_run: true, .. } => {}
        Taken { refused, .. } if refused.is_empty() => console.hint("`lessons reflect` gives the next sheet"),
        _ => console.hint(
            "give the refused lines again once corrected, or go on: `lessons reflect` gives the next sheet",
        ),
    }
}
