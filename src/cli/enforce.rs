//! `lessons enforce`

use super::phrases::count;
use super::{Console, Context, DryRun, Exit, Style};
use crate::error::Result;
use crate::ops::enforce::{self, Check, Enforced, Finding};

/// How many of the last lines of a hook's output are shown.
const OUTPUT_LINES: usize = 10;

/// Run the hook of every approved check, and record what it proved
///
/// A hook writes {"checked": 12, "violations": []} to the file that LESSONS_RESULT names. Without
/// such a report it is unproven, whatever its exit code. Exits 1 if any check fails or is unproven.
/// With --dry-run the hooks still run, and no outcome is recorded.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons enforce --run build-84")]
pub struct Args {
    /// The run that the outcomes belong to [default: LESSONS_RUN, else the agent's session]
    #[arg(long)]
    run: Option<String>,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let enforced = enforce::run(&context.workspace_for(args.mode)?, args.run.as_deref())?;
    context.emit(&enforced, text)?;
    Ok(if enforced.checks.iter().all(|check| check.result == Finding::Pass) {
        Exit::Done
    } else {
        Exit::Problems
    })
}

fn text(console: &mut Console<'_>, enforced: &Enforced) {
    if enforced.checks.is_empty() {
        console.line("Nothing to enforce: no approved lesson is a check.");
        return console.hint("`lessons edit ID --check HOOK` makes one");
    }
    enforced.checks.iter().for_each(|one| check(console, one));
    let tally = ["pass", "skipped", "fail", "unproven"].into_iter().filter_map(|word| {
        let number = enforced.checks.iter().filter(|check| label(check) == word).count();
        (number > 0).then(|| format!("{number} {word}"))
    });
    console.line(format!(
        "{}: {}.",
        count(enforced.checks.len(), "check"),
        tally.collect::<Vec<_>>().join(", ")
    ));
    console.warnings(&enforced.warnings);
    if enforced.dry_run {
        console.say("Dry run: no outcome was recorded.");
    }
}

fn label(check: &Check) -> &'static str {
    if check.skipped.is_some() { "skipped" } else { check.result.as_str() }
}

fn check(console: &mut Console<'_>, check: &Check) {
    let style = match check.result {
        Finding::Pass => Style::Good,
        Finding::Fail => Style::Bad,
        Finding::Unproven => Style::Caution,
    };
    let label = style.paint(format!("{:<8}", label(check)));
    console.line(format!("{label}  {}  {}", Style::Id.paint(check.id), check.title));
    let found = count(check.violations.len() + check.violations_omitted, "violation");
    let said = check.reason.clone().or_else(|| check.skipped.clone());
    let said = said.unwrap_or_else(|| format!("{} checked, {found}", check.checked));
    let mut lines = vec![format!("{}: {said}", check.hook.as_deref().unwrap_or("no hook"))];
    lines.extend(check.violations.iter().map(|violation| format!("- {violation}")));
    lines.extend((check.violations_omitted > 0).then(|| format!("and {} more", check.violations_omitted)));
    let output = &check.output[check.output.len().saturating_sub(OUTPUT_LINES)..];
    lines.extend(output.iter().map(|line| Style::Faint.paint(format!("| {line}"))));
    lines.iter().for_each(|line| console.line(format!("          {line}")));
}
