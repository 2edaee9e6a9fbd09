//! Prints the table of docs/performance.md, with a target for each row: `cargo bench [-- WORD]` runs the rows that hold WORD.
//!
//! The rows beside mulch need `mulch` and `bun` on the PATH. With `LESSONS_BENCH_DIR`, the workspaces
//! are made in that folder and kept, for a profiler.
#![expect(clippy::disallowed_methods, reason = "the ban is for the product")]

mod prose;
mod timing;
mod workspace;

use std::cell::LazyCell;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::rc::Rc;
use std::time::Duration;

use timing::Work;
use workspace::{LESSONS, Workspace};

const TASK: &str = "The deploy failed after the migration, so please check the logs and run the tests again";
const TAGS: &str = r"\[(RULE|PATTERN|HEURISTIC)\]";
const MEMORY_TARGET_MB: u64 = 200;

/// Longer than a file must be still before the cache takes it.
const SETTLING: Duration = Duration::from_millis(4_200);

fn main() {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let base = std::env::var_os("LESSONS_BENCH_DIR").map_or(scratch.path().to_owned(), PathBuf::from);
    let make = |name: &str, fill: &dyn Fn(Workspace) -> Workspace| {
        let workspace = fill(Workspace::new(&base, name)).committed();
        std::thread::sleep(SETTLING);
        Rc::new(workspace)
    };
    let thousand = LazyCell::new(|| make("lessons-1000", &|new| new.notes(60).records(1_000)));
    let ten_thousand = LazyCell::new(|| make("lessons-10000", &|new| new.notes(60).records(10_000)));
    let mulch = LazyCell::new(|| make("mulch", &|new| new.mulch_records(1_000)));
    let year = LazyCell::new(|| make("notes-365", &|new| new.notes(365)));
    let decade = LazyCell::new(|| make("notes-3650", &|new| new.notes(3_650)));
    let some_events =
        LazyCell::new(|| make("events-10000", &|new| new.notes(60).records(1_000).events(10_000)));
    let many_events =
        LazyCell::new(|| make("events-100000", &|new| new.notes(60).records(1_000).events(100_000)));

    let inject = |workspace: &Workspace, round: usize| {
        workspace.command(LESSONS, &["inject", "--task", TASK, "--run", &format!("bench-{round}")])
    };
    let lesson = |round| format!("Read the failing test {round} before changing the code that it covers");

    say(
        "| Work | `lessons` | Beside | Its time | Ratio | Target | Peak memory |\n|---|--:|---|--:|--:|---|--:|",
    );
    row("`inject`, 1,000 lessons", &|n| inject(&thousand, n), "`cat`", &|_| thousand.cat_records(), 0.75);
    row(
        "`inject`, 10,000 lessons",
        &|n| inject(&ten_thousand, n),
        "`cat`",
        &|_| ten_thousand.cat_records(),
        1.5,
    );
    row(
        "`inject`, 100,000 events",
        &|n| inject(&many_events, n),
        "no events",
        &|n| inject(&thousand, n),
        1.2,
    );
    if Command::new("mulch").arg("--version").output().is_ok_and(|output| output.status.success()) {
        let prime = |_| mulch.command("mulch", &["prime"]);
        row("`inject`, 1,000 lessons", &|n| inject(&thousand, n), "`mulch prime`", &prime, 1.0 / 35.0);
        let check = |_| thousand.command(LESSONS, &["check"]);
        row(
            "`check`, 1,000 lessons",
            &check,
            "`mulch validate`",
            &|_| mulch.command("mulch", &["validate"]),
            0.2,
        );
        let note = |n| thousand.command(LESSONS, &["note", &lesson(n), "--tag", "rule"]);
        let record = |n| mulch.command("mulch", &["record", "domain0", "--type", "convention", &lesson(n)]);
        row("`note`, 1,000 lessons", &note, "`mulch record`", &record, 0.1);
    } else {
        say("| The rows beside mulch are left out: `mulch --version` does not run |");
    }
    let scan = |_| decade.command(LESSONS, &["scan"]);
    row(
        "`scan`, 3,650 notes",
        &scan,
        "`grep -rniE`",
        &|_| decade.command("grep", &["-rniE", TAGS, "memory"]),
        6.0,
    );
    row("`scan`, 3,650 notes", &scan, "365 notes", &|_| year.command(LESSONS, &["scan"]), 12.0);

    let staged = LazyCell::new(|| {
        ten_thousand.write("src/unrelated.txt", "unrelated\n");
        ten_thousand.run("git", &["add", "src"]);
        Rc::clone(&ten_thousand)
    });
    let check = |_| staged.command(LESSONS, &["check", "--staged"]);
    let diff = |_| staged.command("git", &["diff", "--cached", "--name-only"]);
    row("`check --staged`, 10,000 lessons", &check, "`git diff --cached`", &diff, 3.0);
    for name in ["maintain", "status"] {
        let (many, some) =
            (|_| many_events.command(LESSONS, &[name]), |_| some_events.command(LESSONS, &[name]));
        row(&format!("`{name}`, 100,000 events"), &many, "10,000 events", &some, 12.0);
    }

    let version = |_| thousand.command("git", &["--version"]);
    row("`--version`", &|_| thousand.command(LESSONS, &["--version"]), "`git --version`", &version, 1.5);
    row(
        "A tool's hook, 1,000 lessons, 100 guards",
        &|_| thousand.tool_hook(),
        "`git --version`",
        &version,
        3.0,
    );
    row(
        "A tool's hook, 10,000 lessons",
        &|_| ten_thousand.tool_hook(),
        "1,000 lessons",
        &|_| thousand.tool_hook(),
        1.5,
    );
    let growth = |args: &[&str], [large, small]: [(&str, &dyn Fn() -> Rc<Workspace>); 2], most: f64| {
        row(
            &format!("`{}`, {}", args[0], large.0),
            &|_| large.1().command(LESSONS, args),
            small.0,
            &|_| small.1().command(LESSONS, args),
            most,
        );
    };
    for args in [&["status"][..], &["report", "--out", "-"], &["check"], &["maintain"]] {
        growth(
            args,
            [("10,000 lessons", &|| ten_thousand.clone()), ("1,000 lessons", &|| thousand.clone())],
            12.0,
        );
    }
    let alike = [5_000, 500].map(|count| {
        let lesson = |_: &mut _, number| {
            format!("Always verify the export of job {} before the weekly report", 1_000 + number)
        };
        LazyCell::new(move || make(&format!("alike-{count}"), &|new| new.noted(count, lesson)))
    });
    for name in ["scan", "status"] {
        growth(
            &[name],
            [("5,000 that differ by a number", &|| alike[0].clone()), ("500", &|| alike[1].clone())],
            12.0,
        );
    }
    let batch = [2_000, 500].map(|count| {
        LazyCell::new(move || {
            make(&format!("batch-{count}"), &|new| {
                new.noted(count, |prose, _| prose.lesson() + " (severity: high)")
            })
        })
    });
    growth(
        &["propose", "--dry-run"],
        [("2,000 at once", &|| batch[0].clone()), ("500", &|| batch[1].clone())],
        5.0,
    );
    let proposed = batch.each_ref().map(|batch| {
        LazyCell::new(move || {
            batch.run(LESSONS, &["propose"]);
            Rc::clone(batch)
        })
    });
    growth(
        &["log"],
        [("2,000 in one commit", &|| proposed[0].clone()), ("500", &|| proposed[1].clone())],
        5.0,
    );

    let read = LazyCell::new(|| make("read-3650", &|new| new.notes(3_650).reflected()));
    for name in ["reflect", "scan"] {
        row(
            &format!("`{name}`, 3,650 notes, all read"),
            &|_| read.command(LESSONS, &[name]),
            "`scan`, none read",
            &scan,
            1.5,
        );
    }
    let sessions = LazyCell::new(|| make("sessions", &|new| new.transcripts(1_000)));
    let cat = |_| sessions.command("sh", &["-c", "cat .claude/projects/*/* >/dev/null"]);
    let dry_run = |_| sessions.command(LESSONS, &["reflect", "--sessions", "--dry-run"]);
    let uncached = |round| {
        sessions.run("rm", &["-rf", ".cache", ".git/lessons"]);
        dry_run(round)
    };
    row("`reflect --sessions`, 1 GB, first time", &uncached, "`cat`", &cat, 5.0);
    row("`reflect --sessions`, 1 GB, again", &dry_run, "`cat`", &cat, 0.1);
    let large = LazyCell::new(|| make("history", &|new| new.history(100_000, 50_000)));
    row(
        "`tidy`, 100,000 files, 50,000 commits",
        &|_| large.command(LESSONS, &["tidy"]),
        "`git status`",
        &|_| large.command("git", &["status"]),
        5.0,
    );
}

/// Measures and prints one row. `most` is the highest ratio of our time to the other's that meets the target.
fn row(work: &str, ours: Work<'_>, beside: &str, theirs: Work<'_>, most: f64) {
    let mut words = std::env::args().skip(1).filter(|word| !word.starts_with('-'));
    if !words.all(|word| work.contains(&word) || beside.contains(&word)) {
        return;
    }
    // Making the workspaces is not part of the time allowed for a row.
    drop((ours(0), theirs(0)));
    let [ours, theirs] = timing::side_by_side([ours, theirs]);
    let [our_ms, their_ms] = [&ours, &theirs].map(|measure| measure.median.as_secs_f64() * 1e3);
    let (ratio, megabytes) = (our_ms / their_ms, ours.peak_bytes / 1_000_000);
    let missed = |is_met: bool| if is_met { "" } else { ", **missed**" };
    let times = |ratio: f64| {
        if ratio < 0.2 { format!("{:.0}× faster", 1.0 / ratio) } else { format!("{ratio:.2}×") }
    };
    let (shown, target) = (times(ratio), times(most));
    say(&format!(
        "| {work} | {our_ms:.1} ms | {beside} | {their_ms:.1} ms | {shown} | {target}{} | {megabytes} MB{} |",
        missed(ratio <= most),
        missed(megabytes < MEMORY_TARGET_MB),
    ));
}

fn say(line: &str) {
    writeln!(std::io::stdout(), "{line}").expect("an open stdout");
}
