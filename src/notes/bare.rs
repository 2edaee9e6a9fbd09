//! A lesson's own words, without the id and the pointer that its entry puts around them.

use super::cues;
use super::words::length;
use crate::text::markdown;

/// A lesson without its entry's own id before it, and without the pointer to a longer account after it.
pub fn bare(text: &str) -> &str {
    let is_id = |word: &str| {
        let name = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
        // A rule may well open with a code such as `TS2345:` or `RFC-9110:`.
        name.len() < word.len()
            && ["L", "LL", "LRN", "LSN", "ERR", "R", "M", "LESSON", "RULE"]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name))
    };
    let named = text.trim_start_matches('[').split_once([':', ']', '—']).filter(|(id, _)| is_id(id.trim()));
    let mut text = named.map_or(text, |(_, rest)| rest.trim_start_matches([' ', ':']));
    // Most lessons point nowhere, and are spared the searches below.
    if !text.contains("://") && !text.as_bytes().windows(3).any(|end| end.eq_ignore_ascii_case(b".md")) {
        return text;
    }
    for opening in [". See ", ". SEE ", " (see ", " (See ", " → ", ". Details: ", " — see "] {
        let is_pointer = |rest: &str| {
            let path = rest.trim_start_matches("also ").trim_matches(['`', '.', ')', '[', ']']);
            !path.contains(' ')
                && (path.contains("://")
                    || path.to_lowercase().split('#').next().is_some_and(|file| file.ends_with(".md")))
        };
        if let Some((lesson, _)) =
            text.rsplit_once(opening).filter(|(lesson, rest)| is_pointer(rest) && length(lesson) >= 3)
        {
            text = &text[..lesson.len() + usize::from(opening.starts_with('.'))];
        }
    }
    text
}

/// The rule of a line in the form `what went wrong | The rule`.
pub fn after_incident(text: &str) -> &str {
    let bar = text.contains(" | ").then(|| markdown::prose_matches(text, &['|']).last()).flatten();
    let parts = bar.map(|at| (&text[..at], text[at + 1..].trim_start()));
    let is_rule = |(incident, rule): &(&str, &str)| {
        length(incident) >= 3
            && length(rule) >= 4
            && !rule.starts_with(char::is_lowercase)
            && cues::field(rule).is_none_or(|(name, _)| length(name) > 2)
    };
    parts.filter(is_rule).map_or(text, |(_, rule)| rule)
}
