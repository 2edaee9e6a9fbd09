//! What all agents depend on: the configuration, the records, the notes and the ledger.

use jiff::Timestamp;

use super::Finding;
use crate::config;
use crate::edge::git::Repo;
use crate::edge::ledger;
use crate::files::Snapshot;
use crate::lesson::{Day, Event, Kind};
use crate::ops::check;
use crate::ops::inject::sources;
use crate::packet;
use crate::text::wording;
use crate::workspace::{Knowledge, Stores, Workspace};

/// With no note for this long, agents have probably stopped writing them.
const QUIET_DAYS: i32 = 14;

/// Events are filed daily. After this long, nothing is running the heartbeat.
const UNFILED_DAYS: i32 = 7;

/// `pr` needs `git fetch --no-write-fetch-head`, and `rev-parse --end-of-options` came one release later.
const OLDEST_GIT: (u32, u32) = (2, 30);
/// How many files are named.
const NAMED: usize = 5;

pub fn set_up(stores: &Stores) -> Vec<Finding> {
    let (workspace, mut findings) = (&stores.project, Vec::new());
    if !workspace.disk.is_set_up() {
        findings.push(Finding::problem(
            "set-up",
            "there is no .lessons/, so hooks say nothing",
            "run `lessons init`",
        ));
    }
    if workspace.repo.is_none() {
        let message = "this is not a Git repository, so nothing can be proposed or approved";
        findings.push(Finding::warning("git", message, "run `git init`, and commit the rule files"));
    }
    if workspace
        .repo
        .as_ref()
        .is_some_and(|repo| repo.ignored(&[config::PATH]).is_ok_and(|it| !it.is_empty()))
    {
        let message = format!("Git ignores {}, so other clones use the defaults", config::PATH);
        findings.push(Finding::warning(
            "config",
            message,
            format!("git add -f {} && git commit", config::PATH),
        ));
    }
    if let Some(version) = Repo::git_version().filter(|version| *version < OLDEST_GIT) {
        let [have, need] = [version, OLDEST_GIT].map(|(major, minor)| format!("{major}.{minor}"));
        findings.push(Finding::problem(
            "git",
            format!("this is Git {have}, and lessons needs {need} or later"),
            "update Git",
        ));
    }
    let fix = "correct that line; until then hooks use the defaults, and other commands refuse";
    findings.extend(stores.fault.iter().map(|fault| Finding::problem("config", fault, fix)));
    findings
}

pub fn records(workspace: &Workspace, findings: &mut Vec<Finding>) -> Snapshot {
    let mut faults = Vec::new();
    let records = sources::records(workspace, &mut faults).unwrap_or_default();
    let (all, live) = (records.len(), records.iter().filter(|record| record.is_live()).count());
    findings.push(Finding::ok(
        "records",
        match all {
            0 => "no lesson has been proposed or approved yet".to_owned(),
            _ => format!("{live} of {all} are approved and in force"),
        },
    ));
    let too_long = records.iter().filter_map(|record| packet::oversized(record, &workspace.config.packet));
    let shorten = "shorten it with `lessons edit ID --text`, or raise packet.budget";
    findings.extend(too_long.take(NAMED).map(|fault| Finding::warning("records", fault, shorten)));
    let fix = "`lessons check` shows each fault with its fix";
    if faults.is_empty()
        && let Ok(errors @ 1..) = check::on_disk(workspace).map(|checked| checked.errors)
    {
        let message = format!("the records and rule files have {errors} error{}", wording::plural(errors));
        findings.push(Finding::problem("records", message, fix));
    }
    findings.extend(faults.into_iter().take(NAMED).map(|fault| Finding::problem("records", fault, fix)));
    Snapshot { records, damaged: Vec::new() }
}

pub fn last_note(workspace: &Workspace, snapshot: &Snapshot) -> Finding {
    let Knowledge { notes, readings, .. } = match Knowledge::load(workspace, &workspace.disk, snapshot) {
        Ok(knowledge) => knowledge,
        Err(error) => return Finding::problem("notes", error.in_one_line(), "make that path readable"),
    };
    let fix = "a connected agent writes one when you correct it, and so does `lessons note`; `lessons scan --verbose` \
               shows what was passed over";
    let Some(last) = notes.days.last().copied() else {
        let mut files: Vec<_> = notes.sightings.iter().map(|seen| &*seen.path).collect();
        files.dedup();
        if !files.is_empty() {
            let more = files.split_off(files.len().min(NAMED)).len();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            return Finding::ok("notes", format!("lessons are read from {}{more}", files.join(", ")));
        }
        return Finding::warning("notes", format!("{}/ has no dated note", workspace.config.notes.dir), fix);
    };
    let read = readings.findings.iter().filter(|found| !found.is_private).map(|found| found.day);
    let lesson = match notes.sightings.iter().map(|seen| seen.day).chain(read).flatten().max() {
        Some(day) if day == last => "it holds a lesson".to_owned(),
        Some(day) => format!("the last with a lesson is of {day}"),
        None => "none holds a lesson".to_owned(),
    };
    let message = format!("the last is of {}, and {lesson}", dated(workspace, last));
    if age(workspace, last) > QUIET_DAYS || notes.sightings.is_empty() && readings.findings.is_empty() {
        return Finding::warning("notes", message, fix);
    }
    Finding::ok("notes", message)
}

pub fn events<T: Kind>(workspace: &Workspace, findings: &mut Vec<Finding>) -> Vec<Event<T>> {
    let mut faults = Vec::new();
    let events = sources::readable(workspace.events::<T>(), &mut faults);
    let fix = "bring a committed file back with `git restore`; in any other, delete the line";
    findings.extend(faults.into_iter().take(NAMED).map(|fault| Finding::problem("ledger", fault, fix)));
    events
}

pub fn unfiled(workspace: &Workspace) -> Finding {
    let filings = match ledger::unfiled(&workspace.disk, &workspace.spool()) {
        Ok(filings) => filings,
        Err(error) => return Finding::problem("ledger", error.in_one_line(), "make that path readable"),
    };
    let Some(oldest) = filings.iter().map(|filing| workspace.env.day_of(filing.since)).min() else {
        return Finding::ok(
            "ledger",
            "nothing to commit to .lessons/ledger/, the log of lessons sent and acts stopped",
        );
    };
    let count: usize = filings.iter().map(|filing| filing.events).sum();
    let message = format!(
        "{count} event{} (such as an answer, or a lesson sent with a task) not committed yet, the first of {}",
        wording::plural(count),
        dated(workspace, oldest)
    );
    match (age(workspace, oldest) > UNFILED_DAYS, workspace.config.review) {
        _ if !workspace.config.ledger.daily => {
            Finding::ok("ledger", message + "; nothing to do, as they are counted all the same")
        }
        (false, _) => {
            Finding::ok("ledger", message + "; nothing to do yet, as they are counted all the same")
        }
        (true, crate::config::ReviewMode::Local) => {
            Finding::warning("ledger", message, "run `lessons maintain` on the default branch, daily")
        }
        (true, _) => Finding::warning("ledger", message, "run `lessons pr` in this clone, and merge it"),
    }
}

/// "on 2026-03-09 (yesterday)".
pub fn when(workspace: &Workspace, at: Timestamp) -> String {
    format!("on {}", dated(workspace, workspace.env.day_of(at)))
}

fn dated(workspace: &Workspace, day: Day) -> String {
    match age(workspace, day) {
        ..0 => format!("{day} (in the future)"),
        0 => format!("{day} (today)"),
        1 => format!("{day} (yesterday)"),
        days => format!("{day} ({days} days ago)"),
    }
}

fn age(workspace: &Workspace, day: Day) -> i32 {
    (workspace.env.today().duration_since(day).as_hours() / 24) as i32
}
