//! `lessons pr`

use super::phrases::{self, count};
use super::{Console, Context, DryRun, Exit, Style};
use crate::error::Result;
use crate::lesson::Request;
use crate::pulls;
use crate::pulls::{Done, Report, Row};

/// Open a pull request for each proposal, and take in the answers
///
/// Merging one approves its lesson, editing the rule's line first rewords it, and closing it
/// rejects it. Safe to run at any time, from any clone. GitHub is reached through `gh`, Gitea and
/// Forgejo with GITEA_TOKEN; any other remote gets the branches alone.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lessons pr --dry-run\n  GITEA_TOKEN=… lessons pr --remote upstream")]
pub struct Args {
    /// The remote to propose to [default: origin, or the only one]
    #[arg(long, value_name = "NAME")]
    remote: Option<String>,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let report = pulls::run(&context.workspace_for(args.mode)?, args.remote.as_deref())?;
    context.emit(&report, text)?;
    report.errors.iter().for_each(|error| context.console.error(error));
    Ok(if report.errors.is_empty() { Exit::Done } else { Exit::Problems })
}

fn text(console: &mut Console<'_>, report: &Report) {
    report.branches.iter().for_each(|branch| row(console, branch, report.dry_run));
    report.commits.iter().for_each(|applied| phrases::applied(console, applied));
    let is_quiet = report.commits.is_empty() && report.errors.is_empty();
    if is_quiet && report.branches.iter().all(|row| row.action == Done::Unchanged) {
        let why = if report.branches.is_empty() && report.waiting.is_empty() {
            "no request is open and no candidate is ready"
        } else {
            "all is sent"
        };
        console.line(format!("Nothing to do on {}/{}: {why}.", report.remote, report.base));
    }
    if !report.waiting.is_empty() {
        console.line(format!(
            "Waiting until an open one is answered: {}.",
            count(report.waiting.len(), "request")
        ));
    }
    console.warnings(&report.warnings);
    if report.dry_run {
        console.say(format!("Dry run: nothing was changed on {}.", report.remote));
    } else if report.commits.iter().any(|applied| applied.commit.is_some()) {
        console
            .hint("`git push` shares what was committed here; with `review: pull-request` it needs no push");
    }
    if !report.has_forge && report.branches.iter().any(|row| row.action != Done::Deleted) {
        console.hint(format!(
            "merge a branch into {} to approve it, or run `lessons reject ID --reason …`",
            report.base
        ));
        console.hint("for pull requests on Gitea or Forgejo, set GITEA_TOKEN; on GitHub Enterprise, run `git config lessons.forge github`");
    }
}

fn row(console: &mut Console<'_>, row: &Row, dry_run: bool) {
    let (style, done, would) = match row.action {
        Done::Opened => (Style::Good, "Opened", "Would open"),
        Done::Pushed => (Style::Good, "Pushed", "Would push"),
        Done::Updated => (Style::Good, "Updated", "Would update"),
        Done::Rebuilt => (Style::Good, "Rebuilt", "Would rebuild"),
        Done::Unchanged => (Style::Faint, "Unchanged", "Unchanged"),
        Done::Rejected => (Style::Bad, "Rejected", "Rejected"),
        Done::Withdrawn => (Style::Caution, "Withdrew", "Would withdraw"),
        Done::Deleted => (Style::Faint, "Deleted", "Would delete"),
    };
    let request =
        row.request.filter(|request| *request != Request::Promote).map(|request| format!("({request}) "));
    let what = style.paint(format!("{:<9}", if dry_run { would } else { done }));
    console.line(format!(
        "{what}  {}  {}{}",
        Style::Id.paint(&row.branch),
        request.unwrap_or_default(),
        row.title
    ));
    for more in row.url.iter().chain(&row.detail) {
        console.line(format!("           {more}"));
    }
    if dry_run {
        console.diff(&row.diff);
    }
}
