//! Locks, full disks and damage: the next command recovers, or says what to do.
#![cfg(unix)]

use std::time::Duration;

use crate::sandbox::{LESSONS, RULE, Ran, Sandbox, assert_has, assert_lacks};

#[test]
fn a_held_index_lock_is_named_and_left() {
    let sandbox = Sandbox::with_ready_rule();
    sandbox.write(".git/index.lock", "");
    assert_has(&sandbox.refused(&["propose"]), "index.lock");
    assert!(sandbox.path(".git/index.lock").exists() && !sandbox.path(".lessons").exists());
}

#[test]
fn a_write_that_does_not_fit_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("AGENTS.md", "Some rule of mine.\n".repeat(400));
    sandbox.commit_all("Grow");
    let id = sandbox.proposed(RULE);
    let before = sandbox.dirt();
    // A limit on file size fails writes as a full disk does. These stop it at different files.
    for blocks in [0, 1, 4, 16] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec lessons approve {id}");
        assert_has(&Ran::of(sandbox.command("sh").args(["-c", &script])).exits(1).stderr, "error:");
        assert_eq!(sandbox.dirt(), before, "with {blocks} blocks");
    }
    sandbox.ok(&["approve", &id]);
}

#[test]
fn a_folder_that_cannot_be_written_changes_nothing() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    // Permissions do not stop root, and a file in a folder's place stops everyone.
    sandbox.write("docs", "");
    let before = sandbox.dirt();
    assert_has(&sandbox.refused(&["approve", &id, "--to", "docs/RULES.md"]), "docs/RULES.md");
    assert_eq!((sandbox.dirt(), &sandbox.lesson(&id)["review"]), (before, &"pending".into()));
}

/// Runs `lessons` as someone whom permissions stop, which root is not, with `locked` read-only.
fn run_with_read_only(sandbox: &Sandbox, locked: &str, args: &[&str]) -> Ran {
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65_534;
    let shell = |script: String| Ran::of(sandbox.command("sh").args(["-c", &script])).exits(0);
    // The build folder may be closed to others.
    let copy = sandbox.base.join("lessons");
    shell(format!("cp '{LESSONS}' '{}'", copy.display()));
    let mut command = sandbox.command(copy);
    let is_root = rustix::process::geteuid().is_root();
    if is_root {
        shell(format!("chown -R {NOBODY} .."));
        command.uid(NOBODY);
    }
    shell(format!("chmod -R a-w {locked}"));
    let ran = Ran::of(command.args(args));
    shell(format!("chmod -R u+w {locked}{}", if is_root { "; chown -R 0 .." } else { "" }));
    ran
}

#[test]
fn a_read_only_folder_is_named_and_nothing_is_half_done() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    let before = sandbox.dirt();
    for locked in [".git", ".lessons", "memory"] {
        assert_has(&run_with_read_only(&sandbox, locked, &["approve", &id]).exits(1).stderr, locked);
        assert_eq!((sandbox.dirt(), sandbox.subjects().len()), (before.clone(), 2), "{locked}");
    }
    let note = ["note", "Quote shell variables", "--tag", "rule"];
    assert_has(&run_with_read_only(&sandbox, "memory", &note).exits(1).stderr, "memory/2026-03-10.md");
    sandbox.ok(&["approve", &id]);
}

#[test]
fn events_outlast_a_read_only_git_folder_and_a_torn_line() {
    let sandbox = Sandbox::new();
    let outcome = ["outcome", "error-paths", "fail"];
    run_with_read_only(&sandbox, ".git", &outcome).exits(0);
    assert_eq!(
        (sandbox.read(".lessons/spool/outcomes.jsonl").lines().count(), sandbox.dirt()),
        (1, "".into())
    );

    sandbox.ok(&outcome);
    let spool = ".git/lessons/spool/outcomes.jsonl";
    sandbox.write(spool, sandbox.read(spool) + "{\"id\":\"torn\",\"at\":\"2026-03");
    assert_eq!(sandbox.json(&["maintain", "--dry-run"])["filed"], 2);
    sandbox.ok(&outcome);
    let maintained = sandbox.json(&["maintain"]);
    assert_eq!((&maintained["filed"], &maintained["warnings"]), (&3.into(), &serde_json::json!([])));
}

#[test]
fn parallel_decisions_each_make_one_commit() {
    let sandbox = Sandbox::new();
    let texts = ["Quote shell variables", "Pin the compiler", "Rotate staging keys", "Label chart axes"];
    let ids = texts.map(|text| sandbox.proposed(text));
    let commands = ids.each_ref().map(|id| sandbox.lessons(&["approve", id]));
    std::thread::scope(|scope| {
        commands
            .map(|mut command| scope.spawn(move || Ran::of(&mut command).exits(0)))
            .into_iter()
            .for_each(drop)
    });
    texts.iter().for_each(|text| assert_has(&sandbox.read("AGENTS.md"), text));
    assert_eq!(
        (sandbox.subjects().len(), sandbox.git(&["status", "--porcelain", "-uno"])),
        (9, String::new())
    );
}

#[test]
fn a_newer_format_is_refused_by_name_and_never_rewritten() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    for path in [format!(".lessons/records/{id}.md"), "memory/pending-rules.md".to_owned()] {
        let ours = sandbox.read(&path);
        sandbox.write(&path, ours.replace("format: 1", "format: 2"));
        sandbox.commit_all("From the future");
        let refusal = sandbox.refused(&["approve", &id]);
        [&format!("{path}:2"), "format 2", "upgrade"].iter().for_each(|part| assert_has(&refusal, part));
        assert_eq!(sandbox.dirt(), "");
        sandbox.write(&path, ours);
    }
}

#[test]
fn hostile_records_are_named_under_a_cap_on_memory_and_time() {
    let sandbox = Sandbox::new();
    let id = sandbox.approved(RULE);
    let record = sandbox.read(&format!(".lessons/records/{id}.md"));
    let laughs: String =
        (1..30).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9))).collect();
    let bomb = format!("a0: &a0 [x]\n{laughs}");
    let front = [
        bomb.clone(),
        format!("x: {}\n", "[".repeat(30_000)),
        format!("x: {}\n", "y".repeat(70_000)),
        "reason: fix #12\n".into(),
    ];
    for (number, extra) in front.iter().enumerate() {
        let other = format!("L-0000000{number}");
        sandbox.write(
            &format!(".lessons/records/{other}.md"),
            record.replace(&id, &other).replace("tag:", &format!("{extra}tag:")),
        );
    }
    sandbox.write(
        ".lessons/records/L-deep0000.md",
        record.replace(&id, "L-deep0000") + &">".repeat(200_000) + "\n" + &"- ".repeat(100_000),
    );
    let capped = |command: &str| {
        Ran::of(
            sandbox
                .command("sh")
                .args(["-c", &format!("ulimit -d 1000000; ulimit -t 60; exec lessons {command}")]),
        )
    };
    let listed = capped("list --json").exits(0).json();
    assert_eq!(listed["lessons"].as_array().unwrap().len(), 2);
    assert_eq!(listed["warnings"].as_array().unwrap().len(), 4, "{listed}");
    ["64 KiB", "in quotes"].iter().for_each(|part| assert_has(&listed["warnings"].to_string(), part));
    assert_has(&capped("propose").exits(1).stderr, "L-00000000.md");
    sandbox.write(".lessons/config.yaml", bomb);
    assert_has(&capped("list").exits(1).stderr, "config.yaml");
}

#[test]
fn the_cache_never_changes_an_answer() {
    let sandbox = Sandbox::new();
    let id = sandbox.approved(RULE);
    let record = sandbox.read(&format!(".lessons/records/{id}.md"));
    for number in 0..60 {
        let other = format!("L-{number:08}");
        sandbox.write(
            &format!(".lessons/records/{other}.md"),
            record.replace(&id, &other).replace("export", &format!("export {number}")),
        );
    }
    sandbox.commit_all("Many");
    let fresh = sandbox.ok(&["list", "--json"]);
    // Files enter the cache once they have been still for some seconds.
    let cache = sandbox.path(".git/lessons/records.cache");
    std::thread::sleep(Duration::from_millis(4_200));
    assert_eq!(sandbox.ok(&["list", "--json"]), fresh);
    let bytes = std::fs::read(&cache).unwrap();
    assert_eq!(sandbox.ok(&["list", "--json"]), fresh);

    let at = memchr::memmem::find(&bytes, b"export 7").unwrap();
    for damaged in [[&bytes[..at], b"import", &bytes[at + 6..]].concat(), bytes[..at].to_vec(), Vec::new()] {
        std::fs::write(&cache, damaged).unwrap();
        assert_eq!(sandbox.ok(&["list", "--json"]), fresh);
    }

    // The same size and the same modification time.
    let path = ".lessons/records/L-00000007.md";
    let modified = sandbox.path(path).metadata().unwrap().modified().unwrap();
    sandbox.write(path, sandbox.read(path).replace("export 7", "import 7"));
    std::fs::File::options().write(true).open(sandbox.path(path)).unwrap().set_modified(modified).unwrap();
    std::fs::remove_file(sandbox.path(".lessons/records/L-00000008.md")).unwrap();
    let edited = sandbox.ok(&["list", "--json"]);
    assert_has(&edited, "import 7");
    assert_lacks(&edited, "L-00000008");
    sandbox.git(&["checkout", "-q", "."]);
    assert_eq!((sandbox.ok(&["list", "--json"]), sandbox.dirt()), (fresh, String::new()));
}
