//! A sign of life on the terminal, for a command that takes over a second.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const QUIET: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(120);

/// Spins on stderr until it is dropped, and leaves nothing behind.
pub struct Progress {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Progress {
    /// `None` unless stderr is a terminal.
    pub fn start(command: &str) -> Option<Self> {
        if !io::stderr().is_terminal() {
            return None;
        }
        let style =
            ProgressStyle::with_template("{spinner} lessons {msg} is still working ({elapsed})").ok()?;
        let spinner = ProgressBar::new_spinner().with_style(style).with_message(command.to_owned());
        let (stop, stopped) = mpsc::channel();
        let spin = move || {
            let mut pause = QUIET;
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                if !terminal_is_lent() {
                    spinner.tick();
                }
                pause = TICK;
            }
            spinner.finish_and_clear();
        };
        Some(Self { stop, thread: thread::Builder::new().spawn(spin).ok() })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        // Both fail only if the thread has ended already.
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Whether a spinner would draw over someone else: a pager that has the terminal, or a prompt for a
/// passphrase that Git has started. Both turn echo off.
#[cfg(unix)]
fn terminal_is_lent() -> bool {
    use rustix::termios::{LocalModes, tcgetattr};
    tcgetattr(io::stderr()).is_ok_and(|terminal| !terminal.local_modes.contains(LocalModes::ECHO))
}

#[cfg(not(unix))]
fn terminal_is_lent() -> bool {
    false
}
