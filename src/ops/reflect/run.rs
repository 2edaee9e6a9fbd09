//! Has a program answer one sheet after another.

use std::time::Duration;

use serde::Serialize;

use super::backlog::{Backlog, Estimate, Scope};
use super::{Taken, take};
use crate::edge::reader::{Failure, Program, last_words};
use crate::error::{Error, Result};
use crate::lesson::Warning;
use crate::reflect::{ATTEMPTS, Marks, Sheet, Size};
use crate::workspace::Workspace;

/// After this many sheets in a row were set aside, the fault is the reader's and not theirs.
const SET_ASIDE_IN_A_ROW: usize = 2;

/// The program that answers, and how far it may go.
pub struct Reader {
    pub program: Program,
    pub size: Size,
    pub max_sheets: Option<usize>,
}

pub enum Progress<'a> {
    /// `number` counts from 1, and `of` is an estimate.
    Asking {
        number: usize,
        of: usize,
        sheet: &'a Sheet,
    },
    Failed {
        why: &'a str,
        will_retry: bool,
    },
    Answered(&'a Taken),
}

/// A sheet that was passed over, and stays unread.
#[derive(Debug, Serialize)]
pub struct SetAside {
    pub id: String,
    pub subject: String,
    pub why: String,
}

impl SetAside {
    pub(super) fn new(sheet: &Sheet, why: String) -> Self {
        Self { id: sheet.id.clone(), subject: sheet.subject(), why }
    }
}

#[derive(Debug, Serialize)]
pub struct Ran {
    /// How many sheets were answered.
    pub answered: usize,
    pub accepted: usize,
    pub refused: usize,
    /// Failed attempts included.
    pub characters_sent: usize,
    pub set_aside: Vec<SetAside>,
    /// Whether the run ended at its limit of sheets, with more to read.
    pub reached_limit: bool,
    #[serde(flatten)]
    pub left: Estimate,
    /// Why the run ended early, or left sheets out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    pub warnings: Vec<Warning>,
}

/// Each answer is stored as it comes, so the run may end at any point.
pub fn run(
    workspace: &Workspace,
    scope: &Scope,
    reader: &Reader,
    mut report: impl FnMut(Progress<'_>),
) -> Result<Ran> {
    let mut backlog = Backlog::load(workspace, scope)?;
    let mut ran = Ran {
        answered: 0,
        accepted: 0,
        refused: 0,
        characters_sent: 0,
        set_aside: Vec::new(),
        reached_limit: false,
        left: backlog.estimate(reader.size),
        error: None,
        warnings: Vec::new(),
    };
    let (mut skipped, mut in_a_row) = (Marks::default(), 0);
    while let Some(sheet) =
        backlog.next_sheet(reader.size, &skipped).filter(|_| in_a_row < SET_ASIDE_IN_A_ROW)
    {
        let (asked, most) = (ran.answered + ran.set_aside.len(), reader.max_sheets.unwrap_or(usize::MAX));
        if asked >= most {
            ran.reached_limit = true;
            break;
        }
        report(Progress::Asking {
            number: asked + 1,
            of: (ran.answered + ran.left.sheets).clamp(asked + 1, most),
            sheet: &sheet,
        });
        // Also after an answer: if its file could not be read back, the sheet would come for ever.
        skipped.extend(sheet.marks().into_iter().map(|(mark, _)| mark));
        match ask(workspace, reader, &sheet, &mut ran.characters_sent, &mut report)? {
            Ok(taken) => {
                report(Progress::Answered(&taken));
                (ran.answered, in_a_row) = (ran.answered + 1, 0);
                ran.accepted += taken.accepted;
                ran.refused += taken.refused.len();
                backlog = Backlog::load(workspace, scope)?;
                ran.left = backlog.estimate(reader.size);
            }
            Err(why) => {
                ran.set_aside.push(SetAside::new(&sheet, why));
                in_a_row += 1;
            }
        }
    }
    ran.error = ran.set_aside.last().map(|last| {
        Error::new(last.why.clone()).hint("what was answered is kept; run the command again to read the rest")
    });
    Ok(Ran { warnings: backlog.warnings, ..ran })
}

/// The stored answer, or why the last attempt gave none.
fn ask(
    workspace: &Workspace,
    reader: &Reader,
    sheet: &Sheet,
    characters_sent: &mut usize,
    report: &mut impl FnMut(Progress<'_>),
) -> Result<Result<Taken, String>> {
    let seconds = workspace.config.reflect.seconds;
    let mut why = String::new();
    for attempt in 1..=ATTEMPTS {
        *characters_sent += sheet.text.chars().count();
        let (what, message) = match reader.program.ask(&sheet.text, Duration::from_secs(seconds.into()))? {
            Ok(answer) => match take(workspace, sheet, &answer)? {
                taken if taken.is_answered => return Ok(Ok(taken)),
                Taken { refused, .. } => {
                    let cause = refused.first().map_or("", |refusal| &refusal.why);
                    (format!("gave an answer of which nothing can be used ({cause})"), last_words(&answer))
                }
            },
            Err(Failure::Ended { how, message }) => (how, message),
            Err(Failure::Silent { message }) => ("printed no answer".to_owned(), message),
            Err(Failure::TooSlow) => {
                (format!("gave no answer in {seconds} s (reflect.seconds), and was stopped"), String::new())
            }
            Err(Failure::TooLong) => {
                ("printed more than the limit of 1 MiB, and was stopped".to_owned(), String::new())
            }
        };
        let said = if message.is_empty() { message } else { format!(". It said: {message}") };
        why = format!("`{}` {what}{said}", reader.program.name);
        report(Progress::Failed { why: &why, will_retry: attempt < ATTEMPTS });
    }
    Ok(Err(why))
}
