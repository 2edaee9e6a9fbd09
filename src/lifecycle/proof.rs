//! What a check's hook has proven. Exit 0 proves nothing: only its report does.

use serde::Deserialize;

use crate::text::wording;

/// The most characters of a violation or a reason that are kept.
const LINE_CHARS: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub enum Proof {
    Pass {
        checked: u64,
    },
    Fail {
        checked: u64,
        violations: Vec<String>,
    },
    /// There was nothing to check, and the hook said why.
    Skipped(String),
    Unproven(String),
}

/// What a hook writes to the file that `LESSONS_RESULT` names.
#[derive(Deserialize)]
#[serde(expecting = "an object such as {\"checked\": 12, \"violations\": []}")]
struct Report {
    checked: u64,
    violations: Option<Vec<String>>,
    skipped: Option<String>,
}

/// Judges a hook that ran to its end. `failure` says how it ended, if not with exit 0.
pub fn judge(report: Option<&str>, failure: Option<&str>) -> Proof {
    let Some(text) = report else {
        let ending = failure.map(|failure| format!("{failure} and ")).unwrap_or_default();
        return Proof::Unproven(format!("the hook {ending}wrote no report to $LESSONS_RESULT"));
    };
    // Read as a struct directly, the array `[12, [], null]` would pass for a report.
    let object = serde_json::from_str::<serde_json::Map<_, _>>(text);
    let Report { checked, violations, skipped } =
        match object.and_then(|it| serde_json::from_value(it.into())) {
            Ok(report) => report,
            Err(cause) => return Proof::Unproven(line(&format!("the report is malformed: {cause}"))),
        };
    let skipped = skipped.map(|why| line(&why)).filter(|why| !why.is_empty());
    match (violations, failure, checked, skipped) {
        (Some(found), ..) if !found.is_empty() => {
            Proof::Fail { checked, violations: found.iter().map(|it| line(it)).collect() }
        }
        (_, Some(failure), ..) => Proof::Unproven(format!("the hook {failure}, and reported no violation")),
        (_, _, 0, Some(why)) => Proof::Skipped(why),
        (_, _, 0, None) => {
            Proof::Unproven("the hook checked nothing, and gave no reason in \"skipped\"".to_owned())
        }
        (None, ..) => Proof::Unproven("the report is malformed: missing field `violations`".to_owned()),
        (Some(_), ..) => Proof::Pass { checked },
    }
}

fn line(text: &str) -> String {
    wording::shorten(&wording::clean(text), LINE_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_report_of_a_hook_that_ended_well_is_a_pass() {
        let failed = Some("exited with 1");
        assert_eq!(judge(Some(r#"{"checked": 12, "violations": []}"#), None), Proof::Pass { checked: 12 });
        for (report, failure) in [
            (None, None),
            (Some(""), None),
            (Some("{}"), None),
            (Some("[12, [], null]"), None),
            (Some(r#"{"checked": 12}"#), None),
            (Some(r#"{"violations": []}"#), None),
            (Some(r#"{"checked": -1, "violations": []}"#), None),
            (Some(r#"{"checked": "12", "violations": []}"#), None),
            (Some(r#"{"checked": 12, "violations": [{"file": "a"}]}"#), None),
            (Some(r#"{"checked": 0, "violations": []}"#), None),
            (Some(r#"{"checked": 0, "violations": [], "skipped": " "}"#), None),
            (Some(r#"{"checked": 0, "violations": [], "skipped": "no exports"}"#), failed),
            (Some(r#"{"checked": 12, "violations": []}"#), failed),
        ] {
            assert!(matches!(judge(report, failure), Proof::Unproven(_)), "{report:?} {failure:?}");
        }
    }

    #[test]
    fn violations_fail_however_the_hook_ended_and_a_reason_skips() {
        for failure in [None, Some("exited with 1")] {
            let proof = judge(Some(r#"{"checked": 2, "violations": ["a.csv\nis \u001bempty"]}"#), failure);
            assert_eq!(proof, Proof::Fail { checked: 2, violations: vec!["a.csv is empty".to_owned()] });
        }
        let skipped = judge(Some(r#"{"checked": 0, "skipped": "no exports"}"#), None);
        assert_eq!(skipped, Proof::Skipped("no exports".to_owned()));
    }
}
