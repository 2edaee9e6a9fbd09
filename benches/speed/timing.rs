//! Whole-process times of two commands, taken in turns so that both meet the same load.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

const WARM_UP: usize = 2;
const FEWEST_ROUNDS: usize = 5;
const MOST_ROUNDS: usize = 101;
const TIME_PER_ROW: Duration = Duration::from_secs(4);

/// Gives the command for a round, so that one which writes can write something new each time.
pub type Work<'a> = &'a dyn Fn(usize) -> Command;

pub struct Measure {
    pub median: Duration,
    pub peak_bytes: u64,
}

pub fn side_by_side(works: [Work<'_>; 2]) -> [Measure; 2] {
    let (mut samples, start) = ([Vec::new(), Vec::new()], Instant::now());
    for round in 0..WARM_UP + MOST_ROUNDS {
        if round >= WARM_UP + FEWEST_ROUNDS && start.elapsed() > TIME_PER_ROW {
            break;
        }
        for (work, samples) in works.iter().zip(&mut samples) {
            samples.push(once(work(round)));
        }
    }
    samples.map(|mut samples| {
        // The first run fills the cache, and is often the one that takes the most memory.
        let peak_bytes = samples.iter().map(|(_, bytes)| *bytes).max().unwrap_or_default();
        let timed = &mut samples[WARM_UP..];
        timed.sort_unstable();
        Measure { median: timed[timed.len() / 2].0, peak_bytes }
    })
}

fn once(mut command: Command) -> (Duration, u64) {
    // With its output on /dev/null, GNU grep stops at a file's first match. A file is fair to both sides.
    let sink = tempfile::tempfile().expect("a scratch file");
    let start = Instant::now();
    let used = command.stdout(sink).stderr(Stdio::null()).spawn().and_then(|mut child| child.wait4());
    let (elapsed, used) = (start.elapsed(), used.expect("an installed program"));
    assert!(used.status.success(), "{:?} {:?} failed", command.get_program(), command.get_args().next());
    (elapsed, used.rusage.maxrss)
}
