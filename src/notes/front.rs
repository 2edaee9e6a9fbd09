//! A note's front matter. Whatever is wrong with it, the lessons below it are still read.

use serde::Deserialize;

use super::words::{List, Words};
use crate::text::front_matter::{self, MAX_BYTES};

/// More aliases or open brackets than this are a way to make a parser work for minutes.
const MAX_COMPLEXITY: usize = 32;

/// What a note says about itself.
#[derive(Debug, Default, PartialEq)]
pub struct Front {
    /// Where the body starts; 0 without front matter.
    pub end: usize,
    pub date: Option<String>,
    pub last_seen: Option<String>,
    pub title: Option<String>,
    pub description: Option<String>,
    /// What a memory file holds: `feedback`, `project` and the like.
    pub kind: Option<String>,
    /// Whether it says that the file no longer holds.
    pub is_withdrawn: bool,
    pub problem: Option<String>,
}

/// The values that may run over several lines.
#[derive(Default, Deserialize)]
struct Prose {
    #[serde(alias = "Title", alias = "TITLE")]
    title: Option<String>,
    #[serde(alias = "Description", alias = "DESCRIPTION")]
    description: Option<String>,
}

pub fn split(text: &str, words: &Words) -> Front {
    let Some((yaml, end)) = front_matter::split(text) else { return Front::default() };
    // The opening line's end is kept, so that the parser's line numbers are the file's.
    let yaml = &text[yaml.start - 1..yaml.end];
    if yaml.len() > MAX_BYTES {
        let problem = format!("front matter not read: larger than the limit of {} KiB", MAX_BYTES >> 10);
        return Front { end, problem: Some(problem), ..Front::default() };
    }
    // Values are taken from their lines, so that a fault elsewhere does not cost the note its day.
    let fields: Vec<_> = (yaml.lines().filter_map(front_matter::field))
        .map(|(key, value)| (key.replace('_', " "), value.trim_matches(['"', '\'']), value))
        .filter(|(_, value, _)| !value.is_empty())
        .collect();
    let named = |name: &str| fields.iter().find(|(key, ..)| key.eq_ignore_ascii_case(name));
    let value = |name: &str| named(name).map(|(_, value, _)| value.to_string());
    let date_under = |list| {
        let is_date = |key, value| words.scan(key).is_qualified(list) && super::dates::find(value).is_some();
        fields.iter().find(|(key, value, _)| is_date(key, value)).map(|(_, value, _)| value.to_string())
    };
    let (parsed, problem) = if is_too_complex(yaml) {
        let problem =
            format!("front matter not read: past the limit of {MAX_COMPLEXITY} aliases or nested levels");
        (Prose::default(), Some(problem))
    } else {
        match serde_yaml::from_str::<Option<Prose>>(yaml) {
            Ok(prose) => (prose.unwrap_or_default(), None),
            Err(error) => (Prose::default(), Some(format!("the front matter is not valid YAML: {error}"))),
        }
    };
    // To YAML, ` #44` begins a comment. To its writer, it is a ticket's number.
    let whole = |name: &str, parsed: Option<String>| {
        let is_cut = |written: &str| {
            let mut hashes = written.split(" #").skip(1);
            !written.starts_with(['"', '\'']) && hashes.any(|after| after.starts_with(char::is_alphanumeric))
        };
        parsed.filter(|_| !named(name).is_some_and(|(.., written)| is_cut(written))).or_else(|| value(name))
    };
    Front {
        end,
        date: value("date").or_else(|| date_under(List::Dates)),
        last_seen: date_under(List::LastSeen),
        title: whole("title", parsed.title),
        description: whole("description", parsed.description),
        kind: value("type").map(|kind| kind.to_lowercase()),
        is_withdrawn: fields.iter().any(|(key, value, _)| super::withdrawn::by_field(key, value, words)),
        problem,
    }
}

fn is_too_complex(yaml: &str) -> bool {
    let aliases = yaml
        .as_bytes()
        .windows(3)
        .filter(|w| b" [,".contains(&w[0]) && w[1] == b'*' && w[2].is_ascii_alphanumeric());
    let mut depth = 0usize;
    aliases.count() > MAX_COMPLEXITY
        || yaml.bytes().any(|byte| {
            match byte {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth > MAX_COMPLEXITY
        })
}
