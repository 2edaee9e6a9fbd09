//! `lessons log`

use super::{Console, Context, Exit, Style, phrases};
use crate::error::Result;
use crate::lesson::Action;
use crate::ops::log::{self, Entry, Happening, Log, Subject};
use crate::text::wording;

/// Tell a lesson's life story, or what happened to all of them
///
/// With an id: every note that saw the lesson, every decision and change of state, and the commit
/// of each, oldest first. Without one: the decisions and changes of all lessons, newest first.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lessons log L-4d8hx0ta\n  lessons log | head")]
pub struct Args {
    /// One lesson; the start of an id is enough
    id: Option<String>,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    context.emit(&log::run(&context.workspace()?, args.id.as_deref())?, |console, log| {
        match &log.lesson {
            Some(lesson) => story(console, lesson, log),
            None if log.story.is_empty() => {
                console.say("Nothing has happened yet: no lesson has been proposed.")
            }
            None => console.table(0, log.story.iter().rev().map(headline)),
        }
        console.warnings(&log.warnings);
    })
}

fn headline(entry: &Entry) -> Vec<String> {
    let (Happening::Step { title: text, .. }
    | Happening::Commit { subject: text, .. }
    | Happening::Noted { text, .. }) = &entry.event;
    vec![
        commit(entry),
        wording::day(entry.day),
        Style::Id.paint(entry.lesson),
        verb(&entry.event),
        text.clone(),
    ]
}

fn story(console: &mut Console<'_>, lesson: &Subject, log: &Log) {
    console.wrapped_table(0, [vec![Style::Id.paint(lesson.id), Style::Strong.paint(&lesson.title)]]);
    console.line("");
    let row = |entry: &Entry| {
        let commit = entry.commit.as_ref().map(|_| format!("  {}", commit(entry))).unwrap_or_default();
        vec![wording::day(entry.day), verb(&entry.event), account(&entry.event, &lesson.title) + &commit]
    };
    console.wrapped_table(0, log.story.iter().map(row));
    let now = lesson.state.map_or_else(
        || "It has no record".to_owned(),
        |state| format!("Now {}", Style::of(state).paint(state)),
    );
    console.line("");
    console.paragraph(0, format!("{now}. `lessons show {}` says what it needs next.", lesson.id));
}

fn commit(entry: &Entry) -> String {
    Style::Faint.paint(entry.commit.as_deref().map_or("", phrases::short))
}

fn verb(event: &Happening) -> String {
    match *event {
        Happening::Noted { in_force: true, certain: true, .. } => Style::Bad.paint("recurred"),
        Happening::Noted { .. } => "noted".to_owned(),
        Happening::Step { action: Action::Moved, state, .. } => Style::of(state).paint(state),
        Happening::Step { action, .. } if action.is_decision() => Style::Strong.paint(action),
        Happening::Step { action, .. } => action.to_string(),
        Happening::Commit { .. } => "commit".to_owned(),
    }
}

fn account(event: &Happening, title: &str) -> String {
    match event {
        Happening::Noted { path, line, text, certain, .. } => {
            let words = if text.trim_end_matches('.') == title.trim_end_matches('.') {
                String::new()
            } else {
                format!(" as \"{text}\"")
            };
            let doubt = if *certain { String::new() } else { Style::Caution.paint(" (unconfirmed)") };
            format!("in {}{words}{doubt}", wording::place(path, *line))
        }
        Happening::Step { by: Some(name), detail, .. } if detail.is_empty() => format!("by {name}"),
        Happening::Step { by: Some(name), detail, .. } => format!("by {name}: {detail}"),
        Happening::Step { detail, .. } => detail.clone(),
        Happening::Commit { subject, author } => format!("by {author}: {subject}"),
    }
}
