//! Runs a check's hook: without a shell, under a time limit, and keeping little of what it prints.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use super::store::{Disk, read_file};
use crate::config::routes;
use crate::files::Source;
use crate::lifecycle::proof::{self, Proof};
use crate::text;
use crate::text::wording;

/// Holds the workspace's root while one of its hooks runs.
pub const RUNNING: &str = "LESSONS_CHECKING";

/// How much of the end of a hook's output is kept.
const OUTPUT_BYTES: usize = 4 << 10;

const REPORT_BYTES: u64 = 16 << 20;

const POLL: Duration = Duration::from_millis(5);

/// How long to wait for the last output. A process that left the hook's group may never close the pipe.
const LINGER: Duration = Duration::from_millis(500);

pub struct Ran {
    pub proof: Proof,
    /// The last lines of what it printed, made safe for a terminal.
    pub output: Vec<String>,
}

/// Runs the executable at `hook`, a path in the workspace, from the workspace's root.
pub fn run(disk: &Disk, hook: &str, seconds: u16) -> Ran {
    let tail = Tail::default();
    let proof = attempt(disk, hook, seconds, &tail).unwrap_or_else(Proof::Unproven);
    let bytes: Vec<u8> = tail.lock().map(|tail| tail.iter().copied().collect()).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    Ran { proof, output: text.lines().map(wording::clean).filter(|line| !line.is_empty()).collect() }
}

type Tail = Arc<Mutex<VecDeque<u8>>>;

fn attempt(disk: &Disk, hook: &str, seconds: u16, tail: &Tail) -> Result<Proof, String> {
    let program =
        disk.root.join(disk.resolve(&routes::workspace_path(hook)?).map_err(|error| error.message)?);
    if !program.is_file() {
        return Err(format!("the hook {hook} is missing"));
    }
    if cfg!(windows) && read_file(&program).ok().flatten().is_some_and(|script| script.starts_with(b"#!")) {
        return Err(format!(
            "Windows cannot run {hook}, which begins with `#!`; attach a .cmd file that starts it"
        ));
    }
    let cannot_run = |cause: io::Error| match cause.kind() {
        io::ErrorKind::PermissionDenied => format!("the hook {hook} is not executable (`chmod +x` it)"),
        io::ErrorKind::NotFound => format!("the program that the first line of {hook} names is missing"),
        _ => format!("cannot run the hook {hook}: {cause}"),
    };
    let scratch =
        tempfile::tempdir().map_err(|cause| format!("cannot make a folder for the report: {cause}"))?;
    let report = scratch.path().join("result.json");

    let (reader, writer) = io::pipe().map_err(cannot_run)?;
    let mut command = Command::new(program);
    command.current_dir(&disk.root).env("LESSONS_RESULT", &report).env(RUNNING, &disk.root);
    command.stdin(Stdio::null()).stdout(writer.try_clone().map_err(cannot_run)?).stderr(writer);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    // In a group of its own, the hook does not get the terminal's Ctrl-C. We must live to stop it.
    let signals = super::signals::hold();
    let mut child = command.spawn().map_err(cannot_run)?;
    // The command holds the pipe's other end, which must close for the reading to finish.
    drop(command);
    let drained = keep_tail(reader, Arc::clone(tail));
    let ended = wait(&mut child, Duration::from_secs(seconds.into()), || signals.arrived());
    stop(&mut child);
    signals.release();
    let _ = drained.recv_timeout(LINGER);

    let Some(status) = ended.map_err(cannot_run)? else {
        return Err(format!("the hook was stopped after {seconds} s (lifecycle.check_seconds)"));
    };
    if report.metadata().is_ok_and(|file| file.len() > REPORT_BYTES) {
        return Err("the report is larger than the limit of 16 MiB".to_owned());
    }
    let bytes = read_file(&report).map_err(|cause| format!("cannot read the report: {cause}"))?;
    let failure = (!status.success()).then(|| match status.code() {
        Some(code) => format!("exited with {code}"),
        None => format!("was ended by {status}"),
    });
    Ok(proof::judge(bytes.as_deref().map(text::decode).as_deref(), failure.as_deref()))
}

/// Reads all that the hook prints, so that it never waits for us. The channel closes at the end.
fn keep_tail(mut reader: io::PipeReader, tail: Tail) -> mpsc::Receiver<()> {
    let (alive, drained) = mpsc::channel();
    std::thread::spawn(move || {
        let _alive = alive;
        let mut chunk = [0; 64 << 10];
        while let (Ok(read @ 1..), Ok(mut tail)) = (reader.read(&mut chunk), tail.lock()) {
            tail.extend(&chunk[..read]);
            let excess = tail.len().saturating_sub(OUTPUT_BYTES);
            tail.drain(..excess);
        }
    });
    drained
}

/// `None` if the time ran out, or we were told to stop.
fn wait(
    child: &mut Child,
    limit: Duration,
    interrupted: impl Fn() -> bool,
) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    loop {
        let status = child.try_wait()?;
        if status.is_some() || start.elapsed() >= limit || interrupted() {
            return Ok(status);
        }
        std::thread::sleep(POLL);
    }
}

/// Ends the hook, and whatever it left running. Failing means that nothing is left.
fn stop(child: &mut Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    let _ = child.kill();
    let _ = child.wait();
}
