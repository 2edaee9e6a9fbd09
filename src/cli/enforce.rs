//! `lessons enforce`

use super::phrases::count;
use super::{By, Console, Context, DryRun, Exit, Style};
use crate::error::Result;
use crate::guard::Act;
use crate::ops::enforce::{self, Check, Enforced, Finding};
use crate::ops::guard::trial::{self, Tried};

/// How many of the last lines of a hook's output are shown.
const OUTPUT_LINES: usize = 10;

/// Run the script of every check, or try a command or an edit against the guards
///
/// A script writes {"checked": 12, "violations": []} to the file that LESSONS_RESULT names. Without
/// such a report it is unproven, whatever its exit code. Exits 1 if any check fails or is unproven.
/// With --dry-run the scripts still run, and no outcome is recorded.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lessons enforce --run build-84\n  lessons enforce --command 'git push --force'\n  lessons enforce --path src/app.ts --text 'console.log(x)'"
)]
pub struct Args {
    /// The run that the outcomes belong to [default: LESSONS_RUN, else the agent's session]
    #[arg(long)]
    run: Option<String>,
    /// Run nothing, and say whether a guard would stop this command line; exits 1 if so
    #[arg(long, value_name = "LINE", conflicts_with_all = ["run", "trust"])]
    command: Option<String>,
    /// The same, for a change of this file
    #[arg(long, conflicts_with_all = ["run", "trust"])]
    path: Option<String>,
    /// With --path: the text that the change adds
    #[arg(long, requires = "path", allow_hyphen_values = true)]
    text: Option<String>,
    /// Let hooks in this clone run the checks' scripts, as they are now
    #[arg(long, conflicts_with = "run")]
    trust: bool,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let edit =
        args.path.map(|path| Act::Edit { path, old: String::new(), new: args.text.unwrap_or_default() });
    let acts: Vec<_> =
        args.command.map(|line| Act::Shell { line, dir: None }).into_iter().chain(edit).collect();
    if !acts.is_empty() {
        let stores = context.stores(true)?;
        let dir = if context.is_global { &stores.project.disk.root } else { &context.dir };
        let tried = trial::acts(&stores, &acts, dir)?;
        context.emit(&tried, verdict)?;
        return Ok(if tried.denied { Exit::Problems } else { Exit::Done });
    }
    if args.trust {
        let trusted = enforce::trust(&context.workspace_for(args.mode)?, args.by.by.as_deref())?;
        let verb = if args.mode.dry_run { "Would trust" } else { "Trusted" };
        return context.emit(
            &serde_json::json!({ "trusted": trusted, "dry_run": args.mode.dry_run }),
            |console, _| match trusted.is_empty() {
                true => console.line("Nothing to trust: no check has --at stop or --at commit."),
                false => trusted.iter().for_each(|script| console.line(format!("{verb} {script}"))),
            },
        );
    }
    let enforced = enforce::run(&context.workspace_for(args.mode)?, args.run.as_deref())?;
    context.emit(&enforced, text)?;
    Ok(if enforced.checks.iter().all(|check| check.result == Finding::Pass) {
        Exit::Done
    } else {
        Exit::Problems
    })
}

fn verdict(console: &mut Console<'_>, tried: &Tried) {
    for guard in &tried.guards {
        let what = if guard.warn {
            Style::Caution.paint("Allowed, with a reminder of")
        } else {
            Style::Bad.paint("Denied by")
        };
        let at: Vec<_> = guard.at.iter().map(|at| crate::guard::wording::moment(*at)).collect();
        console.line(format!("{what} {}  {}", Style::Id.paint(guard.id), guard.title));
        console.line(format!("  {}. This is tested {}.", guard.why, at.join(" and ")));
    }
    let unstopped = tried.unstopped.iter().filter(|_| tried.denied);
    console.warnings(unstopped.map(|agent| {
        format!("{} does not ask `lessons` before a tool call, so it would go ahead there", agent.name())
    }));
    if tried.guards.is_empty() {
        console.line(format!(
            "{}: no guard stops it ({} tried).",
            Style::Good.paint("Allowed"),
            count(tried.in_force, "guard")
        ));
        if tried.in_force > 0 {
            console.hint(
                "a guard stops only what its patterns spell; `lessons help edit` says how to give it more",
            );
        }
    }
}

fn text(console: &mut Console<'_>, enforced: &Enforced) {
    if enforced.checks.is_empty() {
        console.line("Nothing to enforce: no approved lesson is a check.");
        return console.hint("`lessons edit ID --check SCRIPT` makes one");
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
