//! A workspace in which time passes, for the tests of the lifecycle.

use std::cell::Cell;
use std::ops::Deref;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

pub const GUARDRAIL: &str = "error-paths";
pub const DECLARED: &str = "Say what happens on each error path";

pub struct Timeline {
    sandbox: Sandbox,
    now: Cell<Timestamp>,
}

impl Deref for Timeline {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Timeline {
    pub fn new() -> Self {
        Self { sandbox: Sandbox::new(), now: Cell::new("2026-03-10T12:00:00Z".parse().unwrap()) }
    }

    pub fn configured(config: &str) -> Self {
        let timeline = Self::new();
        timeline.configure(config);
        timeline
    }

    /// `GUARDRAIL` is declared.
    pub fn declared() -> Self {
        Self::configured(&format!("guardrails:\n  {GUARDRAIL}: {{ text: {DECLARED} }}\n"))
    }

    pub fn configure(&self, config: &str) {
        self.write(".lessons/config.yaml", config);
        self.commit_all("Configure");
    }

    /// Moves the clock on, and gives the new time.
    pub fn wait(&self, minutes: i64) -> String {
        self.now.set(self.now.get() + SignedDuration::from_mins(minutes));
        self.set_now(&self.now.get().to_string());
        self.now.get().to_string()
    }

    /// Moves the clock on by a day, and gives that day.
    pub fn next_day(&self) -> String {
        self.wait(24 * 60)[..10].to_owned()
    }

    /// Writes a note on each of `days` days. The first `repeats` of them hold `lesson`.
    pub fn days(&self, days: usize, repeats: usize, lesson: &str) {
        for nth in 0..days {
            let day = self.next_day();
            match nth < repeats {
                true => self.note(&day, &format!("[RULE] {lesson}")),
                false => self.write(&format!("memory/{day}.md"), "A quiet day.\n"),
            }
        }
    }

    /// Records outcomes of `GUARDRAIL`, a minute apart: first the failures, then the passes.
    pub fn outcomes(&self, failures: usize, passes: usize) {
        let line = |nth| {
            let result = if nth < failures { "fail" } else { "pass" };
            format!("{}\n", json!({ "guardrail": GUARDRAIL, "result": result, "at": self.wait(1) }))
        };
        self.import(&(0..failures + passes).map(line).collect::<String>()).exits(0);
    }

    pub fn import(&self, lines: &str) -> Ran {
        Ran::fed(&mut self.lessons(&["outcome", "--from", "-", "--json"]), lines)
    }

    /// Runs `maintain`, and gives the numbers of the rules that it applied.
    #[track_caller]
    pub fn maintain(&self) -> Vec<u64> {
        let done = self.json(&["maintain"]);
        done["steps"].as_array().unwrap().iter().filter_map(|step| step["rule"].as_u64()).collect()
    }

    /// Records 20 outcomes, runs `maintain`, and gives the rules that it applied.
    #[track_caller]
    pub fn window(&self, failures: usize) -> Vec<u64> {
        self.outcomes(failures, 20 - failures);
        self.maintain()
    }

    pub fn records(&self) -> Vec<Value> {
        self.json(&["list"])["lessons"].as_array().unwrap().clone()
    }

    /// The one lesson's id.
    #[track_caller]
    pub fn id(&self) -> String {
        let records = self.records();
        assert_eq!(records.len(), 1, "{records:?}");
        records[0]["id"].as_str().unwrap().to_owned()
    }

    /// The one lesson's review, state and request, such as "approved decaying retire".
    #[track_caller]
    pub fn standing(&self) -> String {
        let row = self.lesson(&self.id());
        ["review", "state", "request"]
            .iter()
            .filter_map(|key| row[key].as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The committed events of a kind.
    pub fn filed(&self, kind: &str) -> Vec<Value> {
        let paths = self.git(&["ls-tree", "-r", "--name-only", "HEAD", &format!(".lessons/ledger/{kind}")]);
        let text: String = paths.lines().map(|path| self.read(path)).collect();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
