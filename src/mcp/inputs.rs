//! The tools' arguments. Their doc comments are what the model reads.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::lesson::Tag;
use crate::lifecycle::Trial;
use crate::packet::Opinion;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Note {
    /// What to do next time, in one sentence.
    pub text: String,
    /// A rule must always hold, a pattern is a habit that pays, and a heuristic is a hunch.
    #[schemars(with = "String", extend("enum" = ["rule", "pattern", "heuristic"]))]
    pub tag: Tag,
    /// One repeat would do real harm: a rule is then proposed at once.
    #[serde(default)]
    pub high: bool,
    /// The id of the lesson that this one repeats in other words.
    pub same_as: Option<String>,
    /// The run that this belongs to. Leave it out, unless a packet names one.
    pub run: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Find {
    /// A lesson in any words.
    pub text: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Link {
    /// A lesson's id.
    pub a: String,
    /// The other's id.
    pub b: String,
    /// They are two lessons, not one.
    #[serde(default)]
    pub different: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Inject {
    /// The work ahead, in a sentence or two.
    pub task: Option<String>,
    /// Your role, if the project names roles.
    pub who: Option<String>,
    /// The stage of the work, such as plan, implement, test, review or deploy.
    pub stage: Option<String>,
    /// The project or area, if the workspace has several.
    pub scope: Option<String>,
    /// Files or folders that the work touches.
    #[serde(default)]
    pub paths: Vec<String>,
    /// The most characters in the packet.
    #[schemars(transform = without_format)]
    pub budget: Option<usize>,
    /// The run that this belongs to. Leave it out, unless a packet names one.
    pub run: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Vote {
    /// The lesson's id.
    pub id: String,
    #[schemars(with = "String", extend("enum" = ["up", "down"]))]
    pub vote: Opinion,
    /// The run that this belongs to. Leave it out, unless a packet names one.
    pub run: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeadEnd {
    /// What failed, and why.
    pub text: String,
    /// The run that this belongs to. Leave it out, unless a packet names one.
    pub run: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    /// The name of the test that the work was put to.
    pub guardrail: String,
    #[schemars(with = "String", extend("enum" = ["pass", "fail"]))]
    pub result: Trial,
    /// The run that this belongs to. Leave it out, unless a packet names one.
    pub run: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Close {
    /// The issue's number, address or key.
    pub issue: Issue,
    /// The id of an existing lesson that should have prevented it.
    pub lesson: Option<String>,
    /// A new lesson that it teaches.
    pub new: Option<String>,
    /// Why it cannot recur.
    pub one_off: Option<String>,
    /// With one_off: the only place or time that it applies to.
    pub only: Option<String>,
    /// The run that caused it. Leave it out, unless a packet names one.
    pub run: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Issue {
    Name(String),
    Number(#[schemars(transform = without_format)] u64),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Show {
    /// A lesson's id, or the start of one.
    pub id: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    /// The sheet's id.
    pub sheet: String,
    /// One line of JSON for each finding, as the sheet asks. Empty if there is none.
    pub answer: String,
}

/// For a tool without arguments, so that one given by mistake is refused.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(description = "")]
pub struct Nothing {}

/// Some clients warn of a number's `format`, which JSON Schema does not define.
fn without_format(schema: &mut schemars::Schema) {
    schema.remove("format");
}
