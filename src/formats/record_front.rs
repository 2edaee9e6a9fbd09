//! The YAML front matter of a record.

use serde::{Deserialize, Serialize};

use crate::config::routes;
use crate::error::Flaw;
use crate::lesson::{
    Checkpoint, FORMAT, Guard, Id, Level, MAX_LESSON_CHARS, Record, Request, Review, Severity, State, Stored,
    Tag,
};
use crate::text::wording;

const MAX_BYTES: usize = 64 << 10;

const KEYS: [&str; 29] = [
    "format",
    "id",
    "title",
    "tag",
    "severity",
    "review",
    "state",
    "request",
    "target",
    "aliases",
    "merge_into",
    "original",
    "decided_by",
    "reason",
    "who",
    "stages",
    "scope",
    "paths",
    "topics",
    "level",
    "check_hook",
    "guardrail",
    "deny_commands",
    "deny_paths",
    "deny_text",
    "warn_only",
    "enforce_at",
    "written_in",
    "pinned",
];

/// Keys whose value is a sentence, in which ` #` is more likely a word than a comment.
const PROSE_KEYS: [&str; 3] = ["title", "original", "reason"];

#[derive(Serialize, Deserialize)]
struct Front {
    #[serde(default)]
    format: u32,
    id: Id,
    title: String,
    tag: Tag,
    #[serde(skip_serializing_if = "Option::is_none")]
    severity: Option<Severity>,
    review: Review,
    state: State,
    #[serde(default, deserialize_with = "request_or_none")]
    request: Option<Request>,
    target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    written_in: Option<String>,
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    aliases: Vec<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    merge_into: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    original: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decided_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    who: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    stages: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    scope: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    paths: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    topics: Vec<String>,
    level: Option<Level>,
    #[serde(skip_serializing_if = "Option::is_none")]
    check_hook: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    guardrail: Option<String>,
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    deny_commands: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    deny_paths: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    deny_text: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    warn_only: bool,
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    enforce_at: Vec<Checkpoint>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pinned: bool,
}

pub fn render(record: &Record) -> String {
    let (review, state, request, merge_into) =
        (record.review(), record.state(), record.request(), record.merge_into());
    let [decided_by, reason] = [record.decided_by(), record.reason()].map(|text| text.map(str::to_owned));
    let record = record.clone();
    let front = Front {
        format: FORMAT,
        id: record.id,
        title: record.title,
        tag: record.tag,
        severity: record.severity,
        review,
        state,
        request,
        target: record.target,
        aliases: record.aliases,
        merge_into,
        original: record.original,
        decided_by,
        reason,
        who: record.who,
        stages: record.stages,
        scope: record.scope,
        paths: record.paths,
        topics: record.topics,
        level: Some(record.level),
        check_hook: record.check_hook,
        guardrail: record.guardrail,
        deny_commands: record.guard.commands,
        deny_paths: record.guard.paths,
        deny_text: record.guard.text,
        warn_only: record.guard.warn,
        enforce_at: record.checkpoints,
        written_in: record.written_in,
        pinned: record.pinned,
    };
    serde_yaml::to_string(&front).expect("strings, lists and flags always serialise") + &record.extra
}

/// A record with no body or evidence yet, and its decision with no history yet.
/// `above` counts the file's lines before `yaml`.
pub fn parse(yaml: &str, above: usize) -> Result<(Record, Stored), Flaw> {
    if yaml.len() > MAX_BYTES {
        return Err(Flaw::new(above, "the front matter is larger than the limit of 64 KiB"));
    }
    let (readable, extra) = sort_lines(yaml, above)?;
    let front: Front = serde_yaml::from_str(&readable).map_err(|error| Flaw::yaml(&error, above))?;
    let line_of =
        |key: &str| above + 1 + readable.lines().position(|line| line.starts_with(key)).unwrap_or(0);
    // What is kept as text is written after our keys, so it must stand alone and repeat none of them.
    let is_apart = |value: serde_yaml::Value| match value {
        serde_yaml::Value::Mapping(keys) => KEYS.iter().all(|key| !keys.contains_key(key)),
        _ => extra.lines().all(|line| line.trim().is_empty() || line.trim_start().starts_with('#')),
    };
    if !extra.is_empty()
        && (extra.starts_with(['{', '&', '!']) || !serde_yaml::from_str(&extra).is_ok_and(is_apart))
    {
        return Err(Flaw::new(
            above + 1,
            "write each key on a line of its own, with no alias to one of ours",
        ));
    }
    let title = wording::clean(&front.title);
    if !(1..=MAX_LESSON_CHARS).contains(&title.chars().count()) {
        return Err(Flaw::new(line_of("title"), "the title must have 1 to 2,000 characters"));
    }
    let target = front.target.filter(|target| target != "packet").map(|target| routes::rule_path(&target));
    let text =
        |value: Option<String>| value.map(|value| wording::clean(&value)).filter(|value| !value.is_empty());
    let mut record = Record::new(front.id, &title, front.tag);
    record.severity = front.severity;
    record.target = target.transpose().map_err(|cause| Flaw::new(line_of("target"), cause))?;
    (record.written_in, record.aliases, record.original) =
        (front.written_in, front.aliases, text(front.original));
    (record.who, record.stages, record.scope) = (front.who, front.stages, front.scope);
    (record.paths, record.topics) = (front.paths, front.topics);
    record.level =
        front.level.unwrap_or(if front.check_hook.is_some() { Level::Check } else { Level::Advise });
    (record.check_hook, record.guardrail) = (front.check_hook, front.guardrail);
    record.guard = Guard {
        commands: front.deny_commands,
        paths: front.deny_paths,
        text: front.deny_text,
        warn: front.warn_only,
    };
    (record.checkpoints, record.pinned, record.extra) = (front.enforce_at, front.pinned, extra);
    let stored = Stored {
        review: front.review,
        state: front.state,
        request: front.request,
        merge_into: front.merge_into,
        decided_by: text(front.decided_by),
        reason: text(front.reason),
        history: Vec::new(),
    };
    Ok((record, stored))
}

/// The YAML with our keys in lower case, and the lines of it that are not ours. Those are kept as
/// text, because a YAML library would drop their comments and layout.
fn sort_lines(yaml: &str, above: usize) -> Result<(String, String), Flaw> {
    let (mut readable, mut extra, mut ours) = (String::with_capacity(yaml.len()), String::new(), false);
    for (index, line) in yaml.lines().enumerate() {
        let starts_key = !line.starts_with([' ', '\t', '-', '#']) && !line.is_empty();
        let (written, value) = line.split_once(':').filter(|_| starts_key).unwrap_or_default();
        let key = KEYS
            .into_iter()
            .find(|key| key.eq_ignore_ascii_case(written.trim_matches([' ', '\t', '"', '\''])));
        ours = if starts_key { key.is_some() } else { ours };
        let Some(key) = key else {
            readable.extend([line, "\n"]);
            if !ours || line.starts_with('#') {
                extra.extend([line, "\n"]);
            }
            continue;
        };
        readable.extend([key, ":", value, "\n"]);
        let remark = value.split_once(" #").filter(|(before, _)| !before.contains(['"', '\'']));
        let bare = remark.map_or(value, |(before, _)| before).trim_matches([' ', '"', '\'']);
        if let Some(format) =
            bare.parse().ok().filter(|format| key == "format" && *format > u64::from(FORMAT))
        {
            return Err(Flaw::newer(above + index + 1, format, FORMAT));
        }
        if let Some((_, remark)) = remark {
            if PROSE_KEYS.contains(&key) {
                let cause = format!("YAML would cut the {key} at ` #`: put the whole value in quotes");
                return Err(Flaw::new(above + index + 1, cause));
            }
            extra.push_str(&format!("# {key}:{remark}\n"));
        }
    }
    if extra.trim().is_empty() {
        extra.clear();
    }
    Ok((readable, extra))
}

fn request_or_none<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Request>, D::Error> {
    let word = Option::<String>::deserialize(deserializer)?.filter(|word| !word.eq_ignore_ascii_case("none"));
    word.map(|word| word.parse()).transpose().map_err(serde::de::Error::custom)
}

/// People write `who: reviewer` as often as `who: [reviewer]`.
fn one_or_many<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a value or a list of values, with numbers in quotes")]
    enum Written<T> {
        Many(Vec<T>),
        One(Option<T>),
    }
    Ok(match Written::deserialize(deserializer)? {
        Written::Many(values) => values,
        Written::One(value) => value.into_iter().collect(),
    })
}
