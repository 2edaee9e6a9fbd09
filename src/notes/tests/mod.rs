//! What is read out of whole files.

mod files;
mod tagged;
mod untagged;

use std::sync::LazyLock;

use super::*;

pub(super) const NOTE: &str = "memory/2026-04-02.md";

pub(super) static SETTINGS: LazyLock<Settings> = LazyLock::new(Settings::default);

fn note(text: &str) -> Reading {
    read(NOTE, text, &SETTINGS)
}

/// Asserts the lessons of a note, and that the way in which it was saved does not change them.
#[track_caller]
fn assert_lessons(text: &str, expected: &[&str]) {
    let texts =
        |text: &str| note(text).sightings.into_iter().map(|sighting| sighting.text).collect::<Vec<_>>();
    assert_eq!(texts(text), expected, "{text}");
    assert_eq!(note(&format!("\u{FEFF}{}", text.replace('\n', "\r\n"))), note(text), "CRLF: {text}");
    assert_eq!(
        texts(&format!("\n\n{}\n\n", text.replace("\n\n", "\n\n\n"))),
        expected,
        "blank lines: {text}"
    );
    let chatter = format!("# Work\n{}\n", "- Went through the inbox until noon\n".repeat(20));
    assert_eq!(texts(&format!("{text}\n\n{chatter}")), expected, "long note: {text}");
    let upper: Vec<_> = expected.iter().map(|lesson| lesson.to_uppercase()).collect();
    if !text.contains("[pattern]:") {
        assert_eq!(texts(&text.to_uppercase()), upper, "upper case: {text}");
    }
}

/// Each lesson of a file as `day text`.
fn dated(path: &str, text: &str) -> Vec<String> {
    let day = |day: Option<crate::lesson::Day>| day.map_or("-".to_owned(), |day| day.to_string());
    read(path, text, &SETTINGS)
        .sightings
        .iter()
        .map(|sighting| format!("{} {}", day(sighting.day), sighting.text))
        .collect()
}
