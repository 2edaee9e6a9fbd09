//! Cuts a session's events down to what the person typed and the commands that failed, each with the
//! agent's steps around it.

use std::collections::VecDeque;

use jiff::Timestamp;

use super::{Event, Origin, Passage, excerpt, passage};
use crate::lesson::Id;
use crate::text::wording;

const STEPS_BEFORE_A_PROMPT: usize = 4;
const STEPS_AFTER_A_FAILURE: usize = 3;

/// A result finds its command among this many steps, which is more than an agent starts at once.
const STEPS_HELD: usize = 64;

// Characters kept from the start and from the end of each kind of text.
const TYPED: (usize, usize) = (3_000, 1_000);
const SAID: (usize, usize) = (140, 100);
const COMMAND: (usize, usize) = (160, 0);
const OUTPUT: (usize, usize) = (150, 300);

/// One thing that the agent did. Its text is an excerpt.
enum Step {
    Said(String),
    Edited(String),
    Ran { id: String, command: String, failure: Option<Failure> },
}

struct Failure {
    line: usize,
    at: Option<Timestamp>,
    output: String,
}

/// Holds a few steps, whatever the length of the session. A failure is given out only once it is known
/// what followed, so passages need not come in the order of their lines.
pub struct Cutter<F> {
    /// Since the person last typed.
    steps: VecDeque<Step>,
    /// The agent is answering our sheets, so what it does until the next prompt retells known lessons.
    is_reading: bool,
    each: F,
}

impl<F: FnMut(Passage)> Cutter<F> {
    pub fn new(each: F) -> Self {
        Self { steps: VecDeque::new(), is_reading: false, each }
    }

    pub fn take(&mut self, origin: &Origin, line: usize, at: Option<Timestamp>, event: Event) {
        match event {
            Event::Typed(prompt) => {
                let Some(words) = crate::agents::prompt::own_words(&prompt) else { return };
                let done = tell(self.steps.range(self.steps.len().saturating_sub(STEPS_BEFORE_A_PROMPT)..));
                self.release_steps(0);
                self.is_reading = is_sheet(&words);
                if !self.is_reading {
                    let words = wording::clean(&excerpt::of_masked(&words, TYPED.0, TYPED.1));
                    if !words.is_empty() {
                        self.give(line, at, &[("Agent", &done), ("Person", &words)]);
                    }
                }
            }
            _ if self.is_reading => {}
            Event::Said(words) if words.trim().is_empty() => {}
            Event::Said(words) => self.hold(Step::Said(excerpt::of(&words, SAID.0, SAID.1))),
            Event::Edited { path, .. } => {
                let path = origin.inside(&path).map(|path| excerpt::of(&path, COMMAND.0, COMMAND.1));
                let is_repeat =
                    |path: &String| matches!(self.steps.back(), Some(Step::Edited(last)) if last == path);
                if let Some(path) = path.filter(|path| !is_repeat(path)) {
                    self.hold(Step::Edited(path));
                }
            }
            Event::Ran { command, .. } if runs_lessons(&command) => {
                self.is_reading = command.split_whitespace().any(|word| word == "reflect");
            }
            Event::Ran { id, command } => {
                self.hold(Step::Ran {
                    id,
                    command: excerpt::of(&command, COMMAND.0, COMMAND.1),
                    failure: None,
                });
            }
            // A failure without a word, as of `grep` or `test`, is an answer and teaches nothing.
            Event::Failed { output, .. } if is_silent(&output) => {}
            Event::Failed { id: failed, output } => {
                let failure = self.steps.iter_mut().rev().find_map(|step| match step {
                    Step::Ran { id, failure, .. } if *id == failed => Some(failure),
                    _ => None,
                });
                if let Some(failure) = failure {
                    *failure = Some(Failure { line, at, output: excerpt::of(&output, OUTPUT.0, OUTPUT.1) });
                }
            }
        }
    }

    pub fn finish(mut self) {
        self.release_steps(0);
    }

    fn hold(&mut self, step: Step) {
        self.steps.push_back(step);
        self.release_steps(STEPS_HELD);
    }

    /// Drops all but the last `left` steps, and makes a passage of each failure among them.
    fn release_steps(&mut self, left: usize) {
        while self.steps.len() > left {
            if let Some(Step::Ran { command, failure: Some(failure), .. }) = self.steps.pop_front() {
                let command = format!("`{}`", wording::clean(&command));
                let output = wording::clean(&failure.output);
                let then = tell(self.steps.iter().take(STEPS_AFTER_A_FAILURE));
                self.give(
                    failure.line,
                    failure.at,
                    &[("Failed", &command), ("Output", &output), ("Then", &then)],
                );
            }
        }
    }

    fn give(&mut self, line: usize, at: Option<Timestamp>, fields: &[(&str, &str)]) {
        passage::rows(fields).into_iter().for_each(|text| (self.each)(Passage::of_session(line, at, text)));
    }
}

fn tell<'a>(steps: impl Iterator<Item = &'a Step>) -> String {
    let told = steps.map(|step| match step {
        Step::Said(words) => format!("said \"{}\"", wording::clean(words)),
        Step::Edited(path) => format!("edited {}", wording::clean(path)),
        Step::Ran { command, failure: None, .. } => format!("ran `{}`", wording::clean(command)),
        Step::Ran { command, .. } => format!("ran `{}` (failed)", wording::clean(command)),
    });
    told.reduce(|all, next| all + "; " + &next).unwrap_or_default()
}

fn is_silent(output: &str) -> bool {
    let output = output.trim();
    output.strip_prefix("Exit code ").unwrap_or(output).bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a prompt holds one of our sheets, by its title: `# Sheet`, and an id.
fn is_sheet(words: &str) -> bool {
    let mut ids = words.lines().filter_map(|line| line.strip_prefix("# Sheet "));
    ids.any(|id| format!("L-{}", id.trim()).parse::<Id>().is_ok())
}

/// Whether a command line starts our own program, whose arguments and output are known lessons.
fn runs_lessons(command: &str) -> bool {
    command.contains("lessons")
        && command.split(['\n', ';', '&', '|', '(']).any(|simple| {
            let program = simple.split_whitespace().find(|word| !word.contains('='));
            program.is_some_and(|program| program.rsplit('/').next() == Some("lessons"))
        })
}
