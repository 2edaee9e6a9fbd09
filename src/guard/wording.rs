//! What a guard says to an agent, and of itself.

use super::{Breach, Cause, Rule};
use crate::lesson::Checkpoint;
use crate::text::wording::{clean, shorten};

/// How many breaches one message names.
const LISTED: usize = 10;

/// Text from a tool call or a pattern, on one short line.
fn quoted(text: &str) -> String {
    format!("`{}`", shorten(&clean(text), 160))
}

impl Cause {
    /// Such as "`git push -f origin` matches `git push -f`".
    pub fn describe(&self) -> String {
        match self {
            Self::Command { pattern, line } if pattern == line => format!("it forbids {}", quoted(pattern)),
            Self::Command { pattern, line } => format!("{} matches {}", quoted(line), quoted(pattern)),
            Self::Path { pattern, path } if pattern == path => {
                format!("{} must not be changed", quoted(path))
            }
            Self::Path { pattern, path } => {
                let path = if path.is_empty() { "." } else { path };
                format!("{} must not be changed: it matches {}", quoted(path), quoted(pattern))
            }
            Self::Text { path, text, .. } => {
                format!("{} must not be added to {}", quoted(text), quoted(path))
            }
        }
    }
}

impl Rule {
    /// Such as "lesson L-4d8hx0ta: Use pnpm".
    pub fn cited(&self) -> String {
        format!("{}lesson {}: {}", if self.is_personal { "personal " } else { "" }, self.id, self.title)
    }

    /// The command by which a person lifts its guard.
    pub fn lift_command(&self) -> String {
        format!("lessons {}edit {} --no-guard", if self.is_personal { "-g " } else { "" }, self.id)
    }

    /// A line for each thing that is enforced, such as "denies the command `npm install`, before a tool call".
    pub fn describe(&self) -> Vec<String> {
        let when = |is_due: &dyn Fn(Checkpoint) -> bool| {
            let due: Vec<_> =
                Checkpoint::ALL.iter().filter(|at| is_due(**at)).map(|at| moment(*at)).collect();
            if due.is_empty() { "but at no time that --at names".to_owned() } else { due.join(" and ") }
        };
        let verb = if self.guard.warn { "warns of" } else { "denies" };
        let on_commands = when(&|at| at == Checkpoint::Tool && self.guards_at(at));
        let on_files = when(&|at| self.guards_at(at));
        let within =
            if self.paths.is_empty() { String::new() } else { format!(" in {}", self.paths.join(", ")) };
        let commands =
            self.guard.commands.iter().map(|it| format!("{verb} the command {}, {on_commands}", quoted(it)));
        let paths = self.guard.paths.iter().map(|it| format!("{verb} changes to {}, {on_files}", quoted(it)));
        let text = self
            .guard
            .text
            .iter()
            .map(|it| format!("{verb} new text{within} that matches {}, {on_files}", quoted(it)));
        let has_time = Checkpoint::ALL.iter().any(|at| self.check_at(*at).is_some());
        let check = self.check.iter().filter(|_| has_time);
        let check = check.map(|script| format!("runs {script}, {}", when(&|at| self.check_at(at).is_some())));
        commands.chain(paths).chain(text).chain(check).collect()
    }
}

pub fn moment(checkpoint: Checkpoint) -> &'static str {
    match checkpoint {
        Checkpoint::Tool => "before a tool call",
        Checkpoint::Stop => "when the agent finishes",
        Checkpoint::Commit => "at a commit",
    }
}

/// What is wrong under one lesson, as an agent is told it.
pub struct Complaint<'r> {
    pub rule: &'r Rule,
    pub detail: String,
    /// The lesson's check failed, and not its guard.
    pub is_check: bool,
}

impl<'r> From<&Breach<'r>> for Complaint<'r> {
    fn from(breach: &Breach<'r>) -> Self {
        Self { rule: breach.rule, detail: breach.cause.describe(), is_check: false }
    }
}

/// The message that stops an agent, and the one that only reminds it.
pub fn messages(complaints: Vec<Complaint<'_>>, checkpoint: Checkpoint) -> (Option<String>, Option<String>) {
    let (reminding, denying): (Vec<_>, Vec<_>) = complaints.into_iter().partition(|it| it.rule.guard.warn);
    let denial = denying.first().map(|first| {
        let (opening, advice) = match checkpoint {
            Checkpoint::Tool => {
                ("Denied by", "Do it the way that the lesson says, and do not work around it.")
            }
            _ => ("Not finished: the work breaks", "Mend this, then finish."),
        };
        let way_out = match first.is_check {
            true => format!("lessons edit {} --at \"\"", first.rule.id),
            false => first.rule.lift_command(),
        };
        let listed = list(opening, &denying);
        format!(
            "{listed}\n{advice} If the lesson is wrong here, tell the user, who can lift it with `{way_out}`."
        )
    });
    (denial, (!reminding.is_empty()).then(|| list("Remember", &reminding)))
}

fn list(opening: &str, complaints: &[Complaint<'_>]) -> String {
    let mut lines = Vec::new();
    for same in complaints[..complaints.len().min(LISTED)].chunk_by(|a, b| a.rule.id == b.rule.id) {
        lines.push(format!("{opening} {}", same[0].rule.cited()));
        lines.extend(same.iter().map(|complaint| format!("- {}", complaint.detail)));
    }
    lines.extend((complaints.len() > LISTED).then(|| format!("- and {} more", complaints.len() - LISTED)));
    lines.join("\n")
}
