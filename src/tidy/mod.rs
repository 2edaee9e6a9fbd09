//! What could go from the rule files, and how. A wrong finding costs more trust than a missed one,
//! so each kind stays silent in doubt.

pub mod broken;
pub mod dead;
pub mod guides;
pub mod kept;
mod line;
pub mod narrow;
pub mod ordered;
pub mod pairs;
mod references;
pub mod suggest;

pub use line::{Line, lines, longest};
use serde::Serialize;

use crate::formats::handwritten::Place;
use crate::lesson::{Id, vocabulary};

vocabulary! {
    /// The kind of a finding. Scripts rely on these names, and docs/tidy.md explains each.
    Code {
        Broken = "broken",
        Conflict = "conflict",
        DeadReference = "dead-reference",
        Duplicate = "duplicate",
        Narrow = "narrow",
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub code: Code,
    /// Names the finding for `--apply` and `--keep`, wherever its line moves.
    pub key: String,
    #[serde(flatten)]
    pub rule: Rule,
    pub message: String,
    /// The rule that it repeats or contradicts.
    pub other: Option<Rule>,
    /// `None` where only a person can tell what to do.
    pub remedy: Option<Remedy>,
    /// The characters by which the remedy shortens the file.
    pub saves: usize,
}

/// The rule, or other line, that a finding is about.
#[derive(Clone, Debug, Serialize)]
pub struct Rule {
    pub id: Id,
    pub path: String,
    /// 1-based.
    pub line: usize,
    pub text: String,
    /// `None` for a line that we wrote.
    #[serde(skip)]
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Remedy {
    Remove,
    /// Puts the new name of a file in the place of its old one.
    Rename {
        old: String,
        new: String,
    },
    /// Gives it `paths`, and moves it to a file that loads for them. With no file, only hooks send it.
    Scope {
        paths: Vec<String>,
        to: Option<String>,
    },
}

impl Finding {
    /// `about` tells it from other findings of its kind on the same words.
    fn new(code: Code, line: &Line<'_>, about: &str, message: String) -> Self {
        let key = Id::of_key(&format!("{code} {} {about}", line.id)).digits().to_owned();
        Self { code, key, rule: line.rule(), message, other: None, remedy: None, saves: 0 }
    }

    /// Offers `remedy`, which takes `line` out of its file, unless other lines hang below that.
    fn taking_out(self, line: &Line<'_>, remedy: Remedy) -> Self {
        match line.written.is_some_and(|written| written.passage.introduces) {
            true => self,
            false => Self { remedy: Some(remedy), saves: line.characters, ..self },
        }
    }
}
