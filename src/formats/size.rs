//! How much of what agents load the rule files take up.

use std::fmt;

use serde::Serialize;

use crate::config::size::Caps;
use crate::text::decode;

/// The files that OpenClaw loads into every session, which share one budget.
pub const SESSION_FILES: [&str; 5] = ["AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md"];

/// One size against one cap.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Gauge {
    /// `None` for all session files together.
    pub path: Option<String>,
    pub used: usize,
    pub cap: usize,
    pub unit: &'static str,
    /// The agent that has this cap.
    pub agent: &'static str,
}

impl Gauge {
    pub fn is_over(&self) -> bool {
        self.used > self.cap
    }

    /// The part of the cap that is used, where 1 is all of it.
    pub fn share(&self) -> f64 {
        self.used as f64 / self.cap as f64
    }

    pub fn measures_the_same(&self, other: &Self) -> bool {
        (&self.path, self.agent) == (&other.path, other.agent)
    }
}

impl fmt::Display for Gauge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { used, cap, unit, agent, .. } = self;
        let what = self.path.as_deref().unwrap_or("the session files together");
        write!(f, "{what}: {used} of the {cap} {unit} that {agent} loads")
    }
}

/// Each file against the cap that it is nearest to, fullest first. The files together are kept only
/// when they are fuller than any one.
pub fn fullest(mut gauges: Vec<Gauge>) -> Vec<Gauge> {
    gauges.sort_by(|a, b| b.share().total_cmp(&a.share()));
    let mut kept: Vec<Gauge> = Vec::new();
    for gauge in gauges.into_iter().filter(|gauge| gauge.used > 0) {
        if kept.iter().all(|known| gauge.path.is_some() && known.path != gauge.path) {
            kept.push(gauge);
        }
    }
    kept
}

/// The gauges of `files`, each a path and its content.
pub fn gauges(files: &[(String, Vec<u8>)], caps: &Caps) -> Vec<Gauge> {
    let (mut gauges, mut total) = (Vec::new(), 0);
    for (path, bytes) in files {
        let used = decode(bytes).encode_utf16().count();
        let gauge =
            Gauge { path: Some(path.clone()), used, cap: caps.file, unit: "characters", agent: "OpenClaw" };
        gauges.push(gauge.clone());
        if path.rsplit('/').next() == Some("AGENTS.md") {
            gauges.push(Gauge {
                used: bytes.len(),
                cap: caps.agents_md_bytes,
                unit: "bytes",
                agent: "Codex",
                ..gauge
            });
        }
        if SESSION_FILES.contains(&path.as_str()) {
            // A file that is cut to its own cap takes no more than that from the total.
            total += if caps.file == 0 { used } else { used.min(caps.file) };
        }
    }
    gauges.push(Gauge { path: None, used: total, cap: caps.total, unit: "characters", agent: "OpenClaw" });
    gauges.retain(|gauge| gauge.cap > 0);
    gauges
}
