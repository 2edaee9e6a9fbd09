//! `lessons report`

use std::path::{Path, PathBuf};

use super::phrases::count;
use super::{Context, DryRun, Exit};
use crate::error::Result;
use crate::ops::report;
use crate::text::wording::thousands;

/// Write one HTML page on what was learned, and whether it worked
///
/// The page has no script and loads nothing, so it can be mailed or kept as a CI artifact. It
/// quotes the notes that are a lesson's evidence.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons report --out report.html")]
pub struct Args {
    /// Where to write it; `-` is stdout
    #[arg(long, short, value_name = "FILE", default_value = "lessons-report.html")]
    out: PathBuf,
    /// Overwrite a file that is no report
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let file = (args.out != Path::new("-")).then(|| context.dir.join(&args.out));
    let report = report::run(&context.workspace_for(args.mode)?, file.as_deref(), args.force)?;
    context.emit(&report, |console, report| {
        match &report.html {
            Some(html) => console.raw(html.as_bytes()),
            None => console.line(format!(
                "{} {}: {}, {} KiB",
                if report.dry_run { "Would write" } else { "Wrote" },
                args.out.display(),
                count(report.lessons, "lesson"),
                thousands(report.bytes.div_ceil(1024)),
            )),
        }
        console.warnings(&report.warnings);
    })
}
