//! `lessons doctor`

use super::phrases::count;
use super::{Console, Context, Exit, Style};

use crate::error::Result;
use crate::ops::doctor::{self, Diagnosis, Finding, Health};

/// Check that lessons reach each agent, and say how to fix what is in the way
///
/// It reads files, starts no agent, and changes nothing. It exits 1 for a problem, and 0 for a warning.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons doctor")]
pub struct Args {}

pub fn run(_: Args, context: &mut Context<'_>) -> Result<Exit> {
    let diagnosis = doctor::run(&context.stores(true)?);
    context.emit(&diagnosis, text)?;
    Ok(if diagnosis.problems > 0 { Exit::Problems } else { Exit::Done })
}

fn text(console: &mut Console<'_>, diagnosis: &Diagnosis) {
    section(console, &format!("Workspace {}", diagnosis.root), &diagnosis.workspace);
    diagnosis.agents.iter().for_each(|found| section(console, found.agent.name(), &found.findings));
    console.line(match (diagnosis.problems, diagnosis.warnings) {
        (0, 0) => "No problems.".to_owned(),
        (0, warnings) => format!("No problems, and {}.", count(warnings, "warning")),
        (problems, warnings) => format!("{} and {}.", count(problems, "problem"), count(warnings, "warning")),
    });
}

fn section(console: &mut Console<'_>, heading: &str, findings: &[Finding]) {
    console.line(Style::Strong.paint(heading));
    for Finding { subject, health, message, fix } in findings {
        let style = match health {
            Health::Ok => Style::Good,
            Health::Warning => Style::Caution,
            Health::Problem => Style::Bad,
        };
        console.hanging(&format!("  {}  {subject:<8}  ", style.paint(format!("{health:<7}"))), message);
        fix.iter()
            .for_each(|fix| console.hanging(&format!("{:21}{} ", "", Style::Command.paint("fix:")), fix));
    }
    console.line("");
}
