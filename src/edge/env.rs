//! The one place that reads the environment and the clock.
#![expect(clippy::disallowed_methods, reason = "this is that place")]

use std::ffi::OsString;

use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use crate::error::{Error, Result};
use crate::lesson::Day;
use crate::text::wording;

/// Variables that only an agent's shell has. `CLAUDECODE` is missing on purpose: editors set it in
/// people's terminals too.
const AGENT_MARKS: [(&str, &str); 8] = [
    ("CLAUDE_CODE_CHILD_SESSION", "Claude Code"),
    ("CODEX_THREAD_ID", "Codex"),
    ("CODEX_SANDBOX", "Codex"),
    ("CODEX_CI", "Codex"),
    ("GEMINI_CLI", "Gemini CLI"),
    ("CURSOR_AGENT", "Cursor"),
    ("OPENCLAW_SHELL", "OpenClaw"),
    ("AI_AGENT", "an AI agent"),
];

const RUN_IDS: [&str; 3] = ["LESSONS_RUN", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID"];

/// What the process was started with.
#[derive(Clone, Debug, Default)]
pub struct Env {
    /// From `LESSONS_NOW`.
    fixed_time: Option<ZonedDateTime>,
}

impl Env {
    pub fn capture() -> Result<Self> {
        Ok(Self { fixed_time: var("LESSONS_NOW").map(|text| parse_now(&text)).transpose()? })
    }

    pub fn now(&self) -> Timestamp {
        self.fixed_time.as_ref().map_or_else(real_time, ZonedDateTime::timestamp)
    }

    /// Whether `LESSONS_NOW` stands in for the clock.
    pub fn is_fixed(&self) -> bool {
        self.fixed_time.is_some()
    }

    /// The day that `at` falls on for the user: in the offset of `LESSONS_NOW`, else in the local zone.
    pub fn day_of(&self, at: Timestamp) -> Day {
        let zone = self.fixed_time.as_ref().map_or_else(TimeZone::system, |time| time.time_zone().clone());
        at.to_zoned_datetime(zone).date()
    }

    pub fn today(&self) -> Day {
        self.day_of(self.now())
    }

    /// The run that a command belongs to: the one given, else the one that the environment names.
    pub fn run(&self, given: Option<&str>) -> Option<String> {
        let run = given.map(str::to_owned).or_else(|| RUN_IDS.into_iter().find_map(var))?;
        Some(wording::shorten(&wording::clean(&run), 200)).filter(|run| !run.is_empty())
    }

    /// The agent whose shell this is, if any.
    pub fn agent(&self) -> Option<&'static str> {
        AGENT_MARKS.into_iter().find(|(name, _)| var(name).is_some()).map(|(_, agent)| agent)
    }
}

/// A variable's value. An empty one counts as unset.
pub fn var(name: &str) -> Option<String> {
    var_os(name).map(|value| value.to_string_lossy().into_owned())
}

pub fn var_os(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// The machine's clock, which `LESSONS_NOW` does not replace. It is for ordering and file ages.
pub fn real_time() -> Timestamp {
    Timestamp::now()
}

fn parse_now(text: &str) -> Result<ZonedDateTime> {
    let parse = || -> Result<ZonedDateTime, jiff::Error> {
        let at: Timestamp = text.trim().parse()?;
        let offset = Pieces::parse(text.trim())?.to_numeric_offset();
        Ok(at.to_zoned_datetime(offset.map_or(TimeZone::UTC, TimeZone::fixed)))
    };
    parse().map_err(|_| {
        Error::usage(format!("LESSONS_NOW is `{text}`, which is not an RFC 3339 time"))
            .hint("write it like 2026-03-09T10:00:00Z")
    })
}
