//! `lessons check`

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};

use super::phrases::count;
use super::{Console, Context, Exit, Style};
use crate::check::{Finding, Level};
use crate::error::Result;
use crate::ops::check::{self, Checked};
use crate::text::wording;

/// Find what is wrong with the records, the rule files and the queue
///
/// Exits 1 on an error, and 0 if there are only warnings. It changes nothing. Text outside the
/// lessons block never causes an error.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lessons check\n  lessons check --staged\n  lessons check --base origin/main --format github"
)]
pub struct Args {
    /// Judge the commit that is being made, and only what it brings
    #[arg(long, conflicts_with = "base")]
    staged: bool,
    /// Judge HEAD, and only what it brings since it left this revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Also run the check scripts that nobody has trusted in this clone; this is for CI
    #[arg(long, requires = "base")]
    run_checks: bool,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    /// The same as --json
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    context.json |= args.format == Format::Json;
    // A broken configuration is a finding, and must not stop a commit that has nothing to do with it.
    let stores = context.stores(false)?;
    let workspace = &stores.project;
    let checked = match &args.base {
        Some(base) => check::branch(&stores, base, args.run_checks)?,
        None if args.staged => check::staged(&stores)?,
        None => check::on_disk(workspace)?,
    };
    context.emit(&checked, |console, checked| {
        for finding in &checked.findings {
            match args.format {
                Format::Github => console.line(annotation(finding, workspace.prefix())),
                _ => console.raw(excerpt(finding, console.colour).as_bytes()),
            }
        }
        // A hook that has nothing to say says nothing.
        if !args.staged || !checked.findings.is_empty() {
            summary(console, checked);
        }
        if checked.earlier_errors > 0 {
            console.hint(format!(
                "`lessons check` lists {} from before this change",
                count(checked.earlier_errors, "error")
            ));
        }
    })?;
    Ok(if checked.errors > 0 { Exit::Problems } else { Exit::Done })
}

fn summary(console: &mut Console<'_>, checked: &Checked) {
    let lessons =
        checked.lessons.map(|lessons| format!(" in {}", count(lessons, "lesson"))).unwrap_or_default();
    let (style, found) = match (checked.errors, checked.warnings) {
        (0, 0) => (Style::Good, "No problems".to_owned()),
        (0, warnings) => (Style::Caution, format!("No errors and {}", count(warnings, "warning"))),
        (errors, 0) => (Style::Bad, count(errors, "error")),
        (errors, warnings) => {
            (Style::Bad, format!("{} and {}", count(errors, "error"), count(warnings, "warning")))
        }
    };
    console.line(format!("{}{lessons}.", style.paint(found)));
}

fn excerpt(finding: &Finding, colour: bool) -> String {
    let level = match finding.level {
        Level::Error => annotate_snippets::Level::ERROR,
        Level::Warning => annotate_snippets::Level::WARNING,
    };
    let group = Group::with_title(level.primary_title(&finding.message).id(finding.code.as_str()));
    let path = wording::clean(&finding.path);
    let group = match &finding.excerpt {
        Some(line) => {
            let snippet = Snippet::source(line).path(&path).line_start(finding.line);
            group.element(snippet.annotation(AnnotationKind::Primary.span(0..line.len())))
        }
        None => group.element(Origin::path(&path).line(finding.line)),
    };
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group.element(annotate_snippets::Level::HELP.message(&finding.fix))]) + "\n\n"
}

/// A workflow command. GitHub reads its path from the repository's root.
fn annotation(finding: &Finding, prefix: &str) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let Finding { level, code, path, line, message, fix, .. } = finding;
    let file = property(&format!("{prefix}{path}"));
    format!("::{level} file={file},line={line},title={code}::{}", data(&format!("{message}\nFix: {fix}")))
}
