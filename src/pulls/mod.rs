//! Brings a remote's pull requests into line with the lessons.
//!
//! No state is kept between runs: the base branch, our branches and their pull requests are all
//! there is. So any clone can run it, and a run that stops half way is completed by the next.

mod answer;
mod asked;
mod body;
mod local;
mod name;
mod outlook;
mod proposals;
mod rebuild;
mod report;
mod rolling;
mod site;

use outlook::Outlook;
pub use report::{Done, Report, Row};
use rolling::Rolling;
pub use rolling::unsent;
use site::Site;

use crate::edge::ledger;
use crate::error::{Error, Result};
use crate::workspace::Workspace;

/// How often a run starts again because another clone pushed first.
const PASSES: usize = 3;

pub fn run(workspace: &Workspace, remote: Option<&str>) -> Result<Report> {
    let remote = workspace.repo()?.remote(remote)?;
    let forge = site::forge_of(workspace.repo()?, &remote)?;
    let mut report = Report::new(&remote.name, forge.is_some(), workspace.dry_run);
    for _ in 0..PASSES {
        pass(&Site::look(workspace, &remote, forge.as_deref())?, &mut report)?;
        if !std::mem::take(&mut report.overtaken) {
            return Ok(report);
        }
    }
    report.fail(Error::new("others keep pushing to the same branches").hint("run `lessons pr` again"));
    Ok(report)
}

fn pass(site: &Site<'_>, report: &mut Report) -> Result<()> {
    let workspace = site.workspace;
    report.base.clone_from(&site.base);
    let sent = site.sent()?;
    let rolling = if site.carries_all() { Rolling::read(site)? } else { Rolling::none(site) };
    let outlook = Outlook::new(site, &sent, &rolling, report)?;
    let under_review = proposals::settle(site, &sent, &outlook, report);
    // With a branch out of date, a lesson could be left out of both its own and the rolling one.
    if report.overtaken {
        return Ok(());
    }
    let kept = match site.carries_all() {
        true => rolling.send(&outlook, &under_review, report),
        false => local::commit(site, &sent, report),
    };
    kept.unwrap_or_else(|error| report.fail(error));
    if !workspace.dry_run {
        ledger::release(&site.files, &workspace.spool())
            .unwrap_or_else(|error| report.warn(error.in_one_line()));
    }
    Ok(())
}
