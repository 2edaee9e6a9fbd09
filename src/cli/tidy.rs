//! `lessons tidy`

use super::phrases::{self, count};
use super::{By, Console, Context, DryRun, Exit, Style};
use crate::error::Result;
use crate::ops::tidy::{self, Choice, Measured, Moved, Tidied};
use crate::text::wording::{self, thousands};
use crate::tidy::guides::Movable;
use crate::tidy::{Code, Finding, Remedy};

/// Without `--all`: how many of the longest sections and rules are listed.
const SECTIONS: usize = 5;
const RULES: usize = 3;

/// See what your rule files cost, and what could go
///
/// It reads every rule file that an agent loads, and finds dead references, duplicates, conflicts,
/// rules that concern only some paths, and rules that keep being broken. By itself it changes
/// nothing, and exits 0 whatever it finds. `lessons review` goes through the findings.
///
/// What shortens a file most is --move. A section then stands in a file of its own, and one line under
/// its heading tells the agent to read that when its work concerns it.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lessons tidy\n  lessons tidy --apply 7k3f9q2m --dry-run\n  lessons tidy --move 4d8hx0ta 9q2mk3f7"
)]
pub struct Args {
    /// List every section and rule that could be moved, and not only the longest
    #[arg(long, conflicts_with_all = ["apply", "keep", "moved"])]
    all: bool,
    /// Commit the remedy of the finding with this key
    #[arg(long, value_name = "KEY")]
    apply: Option<String>,
    /// Keep the rule as it is, and never show this finding again
    #[arg(long, value_name = "KEY", conflicts_with = "apply")]
    keep: Option<String>,
    /// Move the sections with these keys to files of their own, in one commit
    #[arg(long = "move", value_name = "KEY", num_args = 1.., conflicts_with_all = ["apply", "keep"])]
    moved: Vec<String>,
    /// The folder for those files [default: agent-docs]
    #[arg(long, value_name = "FOLDER", requires = "moved")]
    to: Option<String>,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    if !args.moved.is_empty() {
        let workspace = context.workspace_for(args.mode)?;
        return context.emit(
            &tidy::move_sections(&workspace, &args.moved, args.to.as_deref(), args.by.by.as_deref())?,
            moved,
        );
    }
    let answer = args.apply.map(|key| (key, Choice::Remedy)).or(args.keep.map(|key| (key, Choice::Keep)));
    let Some((key, choice)) = answer else {
        return context.emit(&tidy::run(&context.workspace()?)?, |console, it| text(console, it, args.all));
    };
    let workspace = context.workspace_for(args.mode)?;
    let finding = tidy::find_by_key(&workspace, &key)?;
    context.emit(&tidy::apply(&workspace, &finding, &choice, args.by.by.as_deref())?, phrases::decided)
}

fn text(console: &mut Console<'_>, tidied: &Tidied, lists_all: bool) {
    console.warnings(&tidied.warnings);
    if tidied.files.is_empty() && tidied.findings.is_empty() {
        return console.line("There is no rule file here, such as AGENTS.md or CLAUDE.md.");
    }
    console.line(Style::Strong.paint("The rule files that each agent would load for every task"));
    let cost = |cost: &tidy::Cost| {
        vec![
            cost.agent.name().to_owned(),
            format!("{:>7} characters", thousands(cost.characters)),
            cost.files.join(", "),
        ]
    };
    console.table(2, tidied.agents.iter().map(cost));
    tidied
        .sizes
        .iter()
        .filter(|gauge| gauge.is_over())
        .for_each(|gauge| console.line(Style::Bad.paint(format!("  {gauge}; the rest is cut off"))));
    longest_sections(console, &tidied.sections, lists_all);
    longest_rules(console, &tidied.rules, if lists_all { usize::MAX } else { RULES });
    for finding in &tidied.findings {
        console.line("");
        show(console, finding);
        console.paragraph(
            2,
            format!("{} {}", remedy(finding), Style::Faint.paint(format!("(key {})", finding.key))),
        );
    }
    let rules = count(tidied.files.iter().map(|file| file.rules).sum(), "rule");
    let kept = if tidied.kept > 0 {
        format!(" You chose to keep {}.", count(tidied.kept, "other"))
    } else {
        String::new()
    };
    let saves = if tidied.saves > 0 {
        format!(" Their remedies save {} characters.", thousands(tidied.saves))
    } else {
        String::new()
    };
    console.line("");
    console.paragraph(
        0,
        format!(
            "Checked for dead references, duplicates and the like: {} in {rules}.{saves}{kept}",
            count(tidied.findings.len(), "finding")
        ),
    );
    if !tidied.findings.is_empty() {
        console.hint("`lessons review` shows each as a diff, and commits the ones that you accept");
    }
    console.hint("`lessons reflect --rules` has your agent look for duplicates and conflicts in other words");
}

/// Whether a section or a rule is worth its room is for its author to say, so these are no findings.
fn longest_sections(console: &mut Console<'_>, sections: &[Movable], lists_all: bool) {
    let is_outermost = |it: &&Movable| !sections.iter().any(|other| other.line != it.line && other.holds(it));
    let mut shown: Vec<_> = sections.iter().collect();
    if lists_all {
        shown.sort_by_key(|it| (&it.path, it.line));
    } else {
        shown = shown.into_iter().filter(|it| is_outermost(it) && !it.is_binding).take(SECTIONS).collect();
    }
    if shown.is_empty() {
        if !sections.is_empty() {
            console.line("");
            console.paragraph(0, "No section is suggested for moving out, as their headings say that they always hold. --all lists them.");
        }
        return;
    }
    heading(console, "sections", shown.len(), sections.len());
    let row = |it: &Movable| {
        vec![
            Style::Id.paint(&it.key),
            format!("{:>6} characters", thousands(it.characters)),
            Style::Faint.paint(wording::place(&it.path, it.line)),
            format!("{}{}", if is_outermost(&it) { "" } else { "  " }, wording::shorten(&it.title, 60)),
        ]
    };
    console.table(2, shown.into_iter().map(row));
    ways(
        console,
        &[(
            "lessons tidy --move KEY…",
            "Move it to a file that the agent opens only for that topic, and commit. Keep what must always hold. --dry-run shows the diff",
        )],
    );
}

fn heading(console: &mut Console<'_>, what: &str, shown: usize, all: usize) {
    let (title, rest) = match shown < all {
        true => (
            format!("Your longest {what}"),
            format!(" ({shown} of the {all} that can be moved; --all lists them)"),
        ),
        false => (format!("Your {what} that can be moved"), String::new()),
    };
    console.line(format!("\n{}{}", Style::Strong.paint(title), Style::Faint.paint(rest)));
}

fn ways(console: &mut Console<'_>, ways: &[(&str, &str)]) {
    console.wrapped_table(
        4,
        ways.iter().map(|(command, what)| vec![Style::Command.paint(command), (*what).to_owned()]),
    );
}

fn moved(console: &mut Console<'_>, Moved { sections, applied }: &Moved) {
    let verb = if applied.dry_run { "Would move" } else { "Moved" };
    for guide in sections {
        let Movable { title, path, .. } = &guide.section;
        console.paragraph(0, format!("{} \"{title}\" from {path} to {}", Style::Good.paint(verb), guide.to));
    }
    let saves = thousands(sections.iter().map(|guide| guide.saves).sum());
    console.paragraph(
        0,
        format!(
            "That saves {saves} characters on every request. A line under each heading points to its file."
        ),
    );
    console.paragraph(0, "An agent then sees that text only if it opens the file. If a line of it must always hold, copy that back by hand.");
    console.warnings(sections.iter().filter(|guide| guide.section.is_binding).map(|guide| {
        format!("\"{}\" reads as if it held for every task, and an agent will now see it only on opening {}; `git revert` brings it back", guide.section.title, guide.to)
    }));
    phrases::applied(console, applied);
}

fn longest_rules(console: &mut Console<'_>, rules: &[Measured], most: usize) {
    if rules.is_empty() {
        return;
    }
    heading(console, "rules", rules.len().min(most), rules.len());
    let row = |Measured { rule, characters }: &Measured| {
        vec![
            Style::Id.paint(rule.id),
            format!("{:>5} characters", thousands(*characters)),
            Style::Faint.paint(wording::place(&rule.path, rule.line)),
            wording::shorten(&rule.text, 100),
        ]
    };
    console.table(2, rules.iter().take(most).map(row));
    ways(
        console,
        &[
            (
                "lessons edit ID --to packet",
                "Take it out of the file, and send it only with the tasks that it fits",
            ),
            ("lessons retire ID --reason \"…\"", "Take it out for good"),
        ],
    );
}

pub fn show(console: &mut Console<'_>, Finding { code, rule, message, .. }: &Finding) {
    console.line(format!(
        "{}  {}  {}",
        Style::Caution.paint(code),
        wording::place(&rule.path, rule.line),
        Style::Id.paint(rule.id)
    ));
    console.paragraph(2, Style::Strong.paint(wording::shorten(&rule.text, 300)));
    console.paragraph(
        2,
        format!("{}.", message.strip_prefix("it ").map_or(message.clone(), |rest| format!("It {rest}"))),
    );
}

/// What can be done, in a sentence.
pub fn remedy(finding: &Finding) -> String {
    let saves = format!("which saves {} characters on every request", thousands(finding.saves));
    match (&finding.remedy, finding.code) {
        (Some(Remedy::Remove), _) if finding.saves == 0 => "Retire it.".to_owned(),
        (Some(Remedy::Remove), Code::DeadReference) => {
            format!("Reword it if the rest still holds. If not, remove it, {saves}.")
        }
        (Some(Remedy::Remove), _) => format!("Remove it, {saves}."),
        (Some(Remedy::Rename { new, .. }), _) => format!("Write `{new}` in its place."),
        (Some(Remedy::Scope { to: Some(file), .. }), _) => format!("Move it to {file}, {saves}."),
        (Some(Remedy::Scope { to: None, .. }), _) => {
            format!("Have our hook send it when such a path is touched, {saves}.")
        }
        (None, Code::Broken) => "Give it a guard, or reword it.".to_owned(),
        (None, Code::Conflict) => "Remove or reword one of the two.".to_owned(),
        (None, Code::Duplicate) => "Delete the copy by hand, as more than this line would go.".to_owned(),
        (None, _) => "Reword it. Removing it would take other references or lines along.".to_owned(),
    }
}
