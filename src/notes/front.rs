//! A note's front matter. Whatever is wrong with it, the lessons below it are still read.

use serde::Deserialize;

const MAX_BYTES: usize = 64 << 10;

/// More aliases or open brackets than this are a way to make a parser work for minutes.
const MAX_COMPLEXITY: usize = 32;

/// What a note says about itself.
#[derive(Debug, Default, PartialEq)]
pub struct Front {
    /// Where the body starts; 0 without front matter.
    pub end: usize,
    pub date: Option<String>,
    pub title: Option<String>,
    pub problem: Option<String>,
}

#[derive(Deserialize)]
struct Titled {
    #[serde(alias = "Title", alias = "TITLE")]
    title: Option<String>,
}

pub fn split(text: &str) -> Front {
    let Some((yaml, end)) = fenced(text) else { return Front::default() };
    if yaml.len() > MAX_BYTES {
        let problem = format!("front matter not read: larger than the limit of {} KiB", MAX_BYTES >> 10);
        return Front { end, problem: Some(problem), ..Front::default() };
    }
    // The date is taken from its line, so that a fault elsewhere does not cost the note its day.
    let value = |name: &str| {
        let (_, value) =
            yaml.lines().filter_map(key_and_value).find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value.trim_matches(['"', '\'']).to_owned()).filter(|value| !value.is_empty())
    };
    let date = value("date").or_else(|| value("created"));
    let (title, problem) = if yaml.trim().lines().count() == 1 && date.is_some() {
        (None, None)
    } else if is_too_complex(yaml) {
        (
            None,
            Some(format!(
                "front matter not read: past the limit of {MAX_COMPLEXITY} aliases or nested levels"
            )),
        )
    } else {
        match serde_yaml::from_str::<Titled>(yaml) {
            Ok(front) => (front.title, None),
            Err(error) => (value("title"), Some(format!("the front matter is not valid YAML: {error}"))),
        }
    };
    Front { end, date, title, problem }
}

/// The text between the two `---` lines, and the offset after them. A note may also open with a
/// horizontal rule, so the first thing inside must be a key.
fn fenced(text: &str) -> Option<(&str, usize)> {
    let (opening, rest) = text.trim_start().split_once('\n')?;
    let first = rest.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    if opening.trim_end() != "---" || first.and_then(key_and_value).is_none() {
        return None;
    }
    let start = text.len() - rest.len();
    let mut end = start;
    for line in rest.split_inclusive('\n') {
        if matches!(line.trim_end(), "---" | "...") {
            // The opening line's end is kept, so that the parser's line numbers are the file's.
            return Some((&text[start - 1..end], end + line.len()));
        }
        if line.starts_with("## ") || line.starts_with("- [") {
            return None;
        }
        end += line.len();
    }
    None
}

fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_key =
        key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    is_key.then(|| (key, value.trim()))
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
