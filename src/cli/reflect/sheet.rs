//! `lessons reflect` for the agent that is running: the next sheet, and how to answer it.

use crate::cli::{Console, Context, Exit};
use crate::error::Result;
use crate::ops::reflect::{self, Next, Scope};
use crate::reflect::Size;
use crate::workspace::Workspace;

/// What every client that we know shows of a command's output.
const OUTPUT_BYTES: usize = 10_000;

/// Room for what is printed around the sheet.
const FRAME_BYTES: usize = 1_200;

/// They share the cap on output with the sheet. `scan` shows them all.
const WARNINGS_SHOWN: usize = 2;

pub fn run(
    workspace: &Workspace,
    scope: &Scope,
    characters: Option<usize>,
    context: &mut Context<'_>,
) -> Result<Exit> {
    let room = workspace.env.client().map_or(OUTPUT_BYTES, |agent| agent.client().output_bytes) - FRAME_BYTES;
    let fitting = if context.json { Size::JsonBytes(room) } else { Size::Bytes(room) };
    let mut next = reflect::next(workspace, scope, characters.map_or(fitting, Size::Characters))?;
    if next.sheet.is_some() {
        next.warnings.truncate(WARNINGS_SHOWN);
    }
    context.emit(&next, text)
}

fn text(console: &mut Console<'_>, next: &Next) {
    console.warnings(&next.warnings);
    next.left.sessions.iter().for_each(|found| console.say(found.to_string()));
    super::with::set_aside(console, &next.set_aside);
    let Some(sheet) = &next.sheet else {
        return if next.set_aside.is_empty() {
            super::nothing_left(console)
        } else {
            console.line("Nothing else is left to read.")
        };
    };
    console.line(&sheet.text);
    console.line(format!("Give your answer on stdin to: lessons reflect --answer - --sheet {}", sheet.id));
    console.line(format!("Left to read, with this sheet: {}.", super::amount(&next.left)));
}
