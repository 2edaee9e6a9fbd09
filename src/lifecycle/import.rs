//! Outcomes from another program's JSON Lines.

use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::Outcome;
use crate::config::lifecycle::guardrail_name;
use crate::error::Flaw;
use crate::text::wording;

/// One line of the file.
#[derive(Debug, PartialEq)]
pub struct Imported {
    /// A hash of the line and of its place among equal lines, so that the same file counts once.
    pub id: String,
    /// 1-based.
    pub line: usize,
    pub at: Option<Timestamp>,
    pub run: Option<String>,
    pub outcome: Outcome,
}

/// Every outcome of `text`, or its first bad line.
pub fn parse(text: &str) -> Result<Vec<Imported>, Flaw> {
    let mut places = FxHashMap::<&str, u64>::default();
    let lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let read = |(number, line)| {
        let place = places.entry(line).and_modify(|place| *place += 1).or_default();
        let digest = Sha256::digest(format!("{place}\n{line}"));
        let id = digest[..12].iter().fold(0u128, |id, byte| id << 8 | u128::from(*byte));
        let flaw = |cause: String| Flaw::new(number, wording::shorten(&wording::clean(&cause), 200));
        read_line(line, number, format!("{id:024x}")).map_err(flaw)
    };
    lines.map(read).collect()
}

fn read_line(text: &str, line: usize, id: String) -> Result<Imported, String> {
    let fields: Map<String, Value> = serde_json::from_str(text).map_err(|cause| {
        format!("this is not one JSON object: {}", cause.to_string().replace(" at line 1 ", " at "))
    })?;
    let field = |name: &str| match fields.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)) {
        None | Some((_, Value::Null)) => Ok(None),
        Some((_, Value::String(text))) => Ok(Some(text.trim().to_owned())),
        // CI systems number their runs.
        Some((_, Value::Number(number))) if name == "run" => Ok(Some(number.to_string())),
        Some((_, other)) => Err(format!("\"{name}\" must be a string, and is {other}")),
    };
    let required = |name: &str| field(name)?.ok_or_else(|| format!("\"{name}\" is missing"));
    let guardrail = guardrail_name(&required("guardrail")?)?;
    let result = required("result")?.parse().map_err(|cause| format!("the result {cause}"))?;
    let time = |at: String| {
        at.parse().map_err(|_| format!("`{at}` is not an RFC 3339 time, such as 2026-03-09T10:00:00Z"))
    };
    let (at, run) = (field("at")?.map(time).transpose()?, field("run")?.filter(|run| !run.is_empty()));
    Ok(Imported { id, line, at, run, outcome: Outcome { guardrail: Some(guardrail), lesson: None, result } })
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = r#"{"guardrail": "Error-Paths", "result": "FAIL", "run": 84}"#;

    fn ids(text: &str) -> Vec<String> {
        parse(text).unwrap().into_iter().map(|imported| imported.id).collect()
    }

    #[test]
    fn equal_lines_are_two_outcomes_and_keep_their_ids_however_the_file_is_saved() {
        let plain = ids(&format!("{LINE}\n{LINE}\n"));
        assert_ne!(plain[0], plain[1]);
        assert_eq!(ids(&format!("\r\n  {LINE}\r\n\r\n{LINE}")), plain);
        assert_eq!(ids(LINE), plain[..1]);
    }

    #[test]
    fn a_bad_line_is_named_with_its_cause() {
        for (line, cause) in [
            ("[1]", "this is not one JSON object"),
            (r#"{"guardrail": "a", "result": "fail""#, "this is not one JSON object"),
            (r#"{"result": "fail"}"#, "\"guardrail\" is missing"),
            (r#"{"guardrail": " ", "result": "fail"}"#, "the guardrail has no name"),
            (r#"{"guardrail": "a", "result": false}"#, "\"result\" must be a string"),
            (r#"{"guardrail": "a", "result": "ok"}"#, "the result `ok` is not one of: pass, fail"),
            (
                r#"{"guardrail": "a", "result": "pass", "at": "2026-03-09"}"#,
                "`2026-03-09` is not an RFC 3339",
            ),
        ] {
            let flaw = parse(&format!("{LINE}\n\n{line}\n")).unwrap_err();
            assert_eq!(flaw.line, 3);
            assert!(flaw.message.starts_with(cause), "{}", flaw.message);
        }
    }
}
