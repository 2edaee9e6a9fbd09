//! Prints the table of docs/performance.md: `cargo bench [-- WORD]` runs the rows that hold WORD.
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
        workspace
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
    row("`inject`, 1,000 lessons", &|n| inject(&thousand, n), "`cat`", &|_| thousand.cat_records(), 1.5);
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
        row("`inject`, 1,000 lessons", &|n| inject(&thousand, n), "`mulch prime`", &prime, 1.0 / 20.0);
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
        &*ten_thousand
    });
    let check = |_| staged.command(LESSONS, &["check", "--staged"]);
    let diff = |_| staged.command("git", &["diff", "--cached", "--name-only"]);
    row("`check --staged`, 10,000 lessons", &check, "`git diff --cached`", &diff, 3.0);
    for name in ["maintain", "status"] {
        let (many, some) =
            (|_| many_events.command(LESSONS, &[name]), |_| some_events.command(LESSONS, &[name]));
        row(&format!("`{name}`, 100,000 events"), &many, "10,000 events", &some, 12.0);
    }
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
    let (shown, target) = match most < 1.0 {
        true => (format!("{:.0}× faster", 1.0 / ratio), format!("{:.0}× faster", 1.0 / most)),
        false => (format!("{ratio:.2}×"), format!("at most {most}×")),
    };
    say(&format!(
        "| {work} | {our_ms:.1} ms | {beside} | {their_ms:.1} ms | {shown} | {target}{} | {megabytes} MB{} |",
        missed(ratio <= most),
        missed(megabytes < MEMORY_TARGET_MB),
    ));
}

fn say(line: &str) {
    writeln!(std::io::stdout(), "{line}").expect("an open stdout");
}
