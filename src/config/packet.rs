//! The `packet:` section of the configuration.

use std::collections::BTreeMap;

use serde::Deserialize;

/// Labels, each with the words and phrases that show it in a task.
pub type Labels = BTreeMap<String, Vec<String>>;

const STAGES: [(&str, &str); 8] = [
    ("plan", "plan, design, architect, roadmap, spec, outline, estimate"),
    ("research", "research, investigate, explore, compare, find out, look into"),
    ("implement", "implement, build, add, create, write, refactor, rename"),
    ("debug", "debug, fix, bug, crash, broken, regression, troubleshoot"),
    ("test", "test, coverage, flaky, qa"),
    ("review", "review, proofread, critique, look over"),
    ("audit", "audit, compliance, inspect"),
    ("deploy", "deploy, deployment, release, ship, publish, rollout, roll out"),
];

/// What a packet may hold, and how a task is read.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The most lessons in a packet.
    pub rows: usize,
    /// The most characters in a packet, its tags included.
    pub budget: usize,
    /// The most lessons that matched nothing in the task, and only fill room.
    pub fallback: usize,
    /// How many of a run's latest dead ends its packets show.
    pub dead_ends: usize,
    /// Tells the role from the task.
    pub who: Labels,
    /// Tells the stage from the task.
    pub stages: Labels,
    /// More sets of words that belong to one subject, such as `[ledger, posting, journal]`.
    pub subjects: Vec<Vec<String>>,
}

impl Default for Settings {
    fn default() -> Self {
        let stage =
            |(name, words): (&str, &str)| (name.to_owned(), words.split(", ").map(Into::into).collect());
        Self {
            rows: 8,
            budget: 2_000,
            fallback: 2,
            dead_ends: 3,
            who: Labels::new(),
            stages: STAGES.map(stage).into(),
            subjects: Vec::new(),
        }
    }
}

impl Settings {
    /// Names the first value that cannot work.
    pub fn validate(&self) -> Result<(), String> {
        if self.rows == 0 {
            return Err("`packet.rows` is 0, so no lesson would ever be sent".to_owned());
        }
        if self.budget < 100 {
            return Err(format!("`packet.budget` is {}: a packet needs 100 characters or more", self.budget));
        }
        let mut words = self.who.values().chain(self.stages.values()).chain(&self.subjects).flatten();
        match words.find(|word| !word.contains(char::is_alphanumeric)) {
            Some(word) => Err(format!("the keyword `{word}` under packet has no letter or digit")),
            None => Ok(()),
        }
    }
}
