//! Puts off Ctrl-C while there is something that must be cleared up first.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Whether a signal may end the process at once, and the one that last arrived (0 for none).
static STATE: LazyLock<(Arc<AtomicBool>, Arc<AtomicUsize>)> = LazyLock::new(|| {
    let (may_end, arrived) = (Arc::new(AtomicBool::new(true)), Arc::default());
    for signal in [SIGINT, SIGTERM] {
        // Without the handlers a signal ends us at once, as a kill would.
        let _ = flag::register_conditional_default(signal, Arc::clone(&may_end));
        let _ = flag::register_usize(signal, Arc::clone(&arrived), signal as usize);
    }
    (may_end, arrived)
});

/// While one lives, a signal is only noted.
pub struct Held(());

pub fn hold() -> Held {
    STATE.0.store(false, SeqCst);
    Held(())
}

/// Whether a signal was put off. It is never forgotten: whatever failed because of it is not tried again.
pub fn has_arrived() -> bool {
    STATE.1.load(SeqCst) != 0
}

impl Held {
    pub fn arrived(&self) -> bool {
        has_arrived()
    }

    /// Ends the process now, if a signal came for it.
    pub fn release(self) {
        if self.arrived() {
            let _ = signal_hook::low_level::emulate_default_handler(STATE.1.load(SeqCst) as i32);
        }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        STATE.0.store(true, SeqCst);
    }
}
