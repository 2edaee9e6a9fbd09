//! How much of what agents load the rule files take up.

use std::fmt;

use serde::Serialize;

use super::scope::Scope;
use crate::config::size::Caps;
use crate::text::decode;
use crate::text::wording::thousands;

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
    /// How many files in the folders above it count towards `used` too.
    pub files_above: usize,
    /// Whether `used` is more than the characters, since the agent counts some of them twice.
    #[serde(skip)]
    pub counts_emoji_twice: bool,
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
        let above = match self.files_above {
            0 => String::new(),
            1 => " with the file above it".to_owned(),
            count => format!(" with the {count} files above it"),
        };
        write!(f, "{what}{above}: {} of the {} {unit} that {agent} reads", thousands(*used), thousands(*cap))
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

/// OpenClaw's gauges of `files`, each a path and its content.
pub fn of_openclaw(files: &[(String, Vec<u8>)], caps: &Caps) -> Vec<Gauge> {
    let gauge = |path, used, cap| Gauge {
        path,
        used,
        cap,
        unit: "characters",
        agent: "OpenClaw",
        files_above: 0,
        counts_emoji_twice: false,
    };
    let (mut gauges, mut total) = (Vec::new(), 0);
    for (path, bytes) in files {
        let text = decode(bytes);
        let used = text.encode_utf16().count();
        let counts_emoji_twice = used > text.chars().count();
        gauges.push(Gauge { counts_emoji_twice, ..gauge(Some(path.clone()), used, caps.file) });
        if SESSION_FILES.contains(&path.as_str()) {
            // A file that is cut to its own cap takes no more than that from the total.
            total += if caps.file == 0 { used } else { used.min(caps.file) };
        }
    }
    gauges.push(gauge(None, total, caps.total));
    gauges.retain(|gauge| gauge.cap > 0);
    gauges
}

/// Codex's gauges of `files`, each a path, a scope and a size in bytes. Its cap is on a file together
/// with those in the folders above it.
pub fn of_codex(files: &[(&str, &Scope, usize)], caps: &Caps) -> Vec<Gauge> {
    let gauge = |(path, scope, _): &(&str, &Scope, usize)| {
        let chain: Vec<_> = files.iter().filter(|(_, other, _)| other.includes(scope)).collect();
        Gauge {
            path: Some((*path).to_owned()),
            used: chain.iter().map(|(.., bytes)| bytes).sum(),
            cap: caps.agents_md_bytes,
            unit: "bytes",
            agent: "Codex",
            files_above: chain.len().saturating_sub(1),
            counts_emoji_twice: false,
        }
    };
    let mut gauges: Vec<_> = files.iter().map(gauge).filter(|gauge| gauge.cap > 0).collect();
    // A large repository has hundreds of chains. One that fits is of interest only if it is the fullest.
    let fullest = gauges.iter().map(|gauge| gauge.used).max();
    gauges.retain(|gauge| gauge.files_above == 0 || gauge.is_over() || Some(gauge.used) == fullest);
    gauges
}
