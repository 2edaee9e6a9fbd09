//! The one place that reads the environment and the clock.
#![expect(clippy::disallowed_methods, reason = "this is that place")]

use std::ffi::OsString;
use std::path::PathBuf;

use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use crate::agents::Agent;
use crate::error::{Error, Result};
use crate::lesson::Day;
use crate::text::wording;

/// Variables and values that mark the shell of an agent whose other contracts we do not know. An empty
/// value stands for any.
const OTHER_MARKS: [(&str, &str, &str); 5] = [
    ("CURSOR_EXTENSION_HOST_ROLE", "agent-exec", "Cursor"),
    ("AGENT", "amp", "Amp"),
    ("ANTIGRAVITY_AGENT", "", "Antigravity"),
    ("AUGMENT_AGENT", "", "Augment"),
    ("AI_AGENT", "", "an AI agent"),
];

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
        let of_agents = Agent::ALL.iter().filter_map(|agent| agent.client().run_variable);
        // The last is all that older versions of Codex set.
        let mut names = ["LESSONS_RUN"].into_iter().chain(of_agents).chain(["CODEX_THREAD_ID"]);
        let run = given.map(str::to_owned).or_else(|| names.find_map(var))?;
        Some(wording::shorten(&wording::clean(&run), 200)).filter(|run| !run.is_empty())
    }

    /// The agent whose shell this is, if any.
    pub fn agent(&self) -> Option<&'static str> {
        let is_set = |(name, wanted, _): &(&str, &str, &str)| {
            var(name).is_some_and(|it| wanted.is_empty() || it == *wanted)
        };
        self.client()
            .map(Agent::name)
            .or_else(|| OTHER_MARKS.into_iter().find(is_set).map(|(.., agent)| agent))
    }

    /// The same, if we know its contracts.
    pub fn client(&self) -> Option<Agent> {
        Agent::ALL.iter().copied().find(|agent| is_inside(*agent))
    }
}

/// Whether this process was started by `agent`, directly or not.
pub fn is_inside(agent: Agent) -> bool {
    agent.client().marks.iter().any(|name| var_os(name).is_some())
}

/// The folder that `variable` names, or else `otherwise` below the user's home.
pub fn user_folder(variable: Option<&str>, otherwise: &str) -> Option<PathBuf> {
    let named = variable.and_then(var_os).map(PathBuf::from).filter(|folder| folder.is_absolute());
    named.or_else(|| Some(std::env::home_dir()?.join(otherwise)))
}

/// Where the program `name` is on the PATH. On Windows, npm installs a script that ends in `.cmd`.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    let path = var_os("PATH").unwrap_or_default();
    let dirs = std::env::split_paths(&path).filter(|dir| dir.is_absolute());
    dirs.flat_map(|dir| endings.iter().map(move |end| dir.join(format!("{name}{end}"))))
        .find(|it| it.is_file())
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
