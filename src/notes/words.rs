//! Finds the words by which lessons are recognised. `text/words/en.txt` explains each list.

use std::ops::Range;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::Settings;
use crate::lesson::vocabulary;
use crate::text::phrases::{self, Hit, Phrases};
use crate::text::wording::{count_cjk, is_cjk};
use crate::text::words;

vocabulary! {
    List {
        Lessons = "lessons",
        Headings = "headings",
        Labels = "labels",
        Rules = "rules",
        Mistakes = "mistakes",
        Failures = "failures",
        Reflections = "reflections",
        Qualifiers = "qualifiers",
        Connectives = "connectives",
        Unrelated = "unrelated",
        Background = "background",
        Remedies = "remedies",
        Dates = "dates",
        Summaries = "summaries",
        Prevention = "prevention",
        Requoted = "requoted",
        Recaps = "recaps",
        WriteUps = "write-ups",
        Plans = "plans",
        Mentions = "mentions",
        Empty = "empty",
        Filler = "filler",
        Continuations = "continuations",
        References = "references",
        Itself = "itself",
        DayBefore = "day-before",
        Repairs = "repairs",
        Credentials = "credentials",
        Statements = "statements",
        Status = "status",
        Progress = "progress",
        Advice = "advice",
        Imperatives = "imperatives",
        LastSeen = "last-seen",
        States = "states",
        Withdrawn = "withdrawn",
        Actions = "actions",
        Copulas = "copulas",
        AboutItself = "about-itself",
        Followed = "followed",
        Incidents = "incidents",
        Warnings = "warnings",
        Determiners = "determiners",
        Occasions = "occasions",
        Present = "present",
        Past = "past",
    }
}

static BUILT_IN: LazyLock<Phrases<List>> = LazyLock::new(|| {
    Phrases::new(words::of("notes").filter_map(|(list, phrase)| Some((list.parse().ok()?, phrase))))
});

/// Every list of every language, and the configuration's additions.
pub struct Words {
    added: Phrases<List>,
}

impl Words {
    pub fn new(settings: &Settings) -> Self {
        let lists = [
            (List::Headings, &settings.headings),
            (List::Labels, &settings.labels),
            (List::Filler, &settings.filler),
        ];
        let plain =
            |phrase: &String| phrase.trim().trim_end_matches([':', '：', '.']).nfc().collect::<String>();
        let added =
            lists.into_iter().flat_map(|(list, phrases)| phrases.iter().map(move |it| (list, plain(it))));
        Self { added: Phrases::new(added) }
    }

    /// Finds the listed words in `text`, in any letter case. A part of a path or an identifier is none.
    pub fn scan(&self, text: &str) -> Scan {
        let text = phrases::fold(text);
        let stands_alone = |Hit { label, range }: &Hit<List>| {
            let (before, after) = (&text[..range.start], &text[range.end..]);
            // "Mistakes/Lessons" is no path.
            let is_joined =
                before.ends_with(['_', '/', '`']) && !before.ends_with(" /") && *label != List::Lessons;
            text[range.clone()].starts_with(is_cjk)
                || !is_joined && !after.starts_with('_') && !after.starts_with(".md")
        };
        let hits = BUILT_IN.find(&text).into_iter().chain(self.added.find(&text));
        let hits = hits.filter(stands_alone).map(|hit| (hit.label, hit.range)).collect();
        Scan { text, hits }
    }
}

/// The listed words in one piece of text.
pub struct Scan {
    /// In lower case.
    pub text: String,
    hits: Vec<(List, Range<usize>)>,
}

impl Scan {
    /// The text before and after each word of `list`.
    pub fn around(&self, list: List) -> impl Iterator<Item = (&str, &str)> {
        let hits = self.hits.iter().filter(move |(found, _)| *found == list);
        hits.map(|(_, range)| (&self.text[..range.start], &self.text[range.end..]))
    }

    pub fn is_empty(&self) -> bool {
        self.hits.is_empty()
    }

    pub fn has(&self, list: List) -> bool {
        self.around(list).next().is_some()
    }

    /// Whether it has a word of `list` that is not in `other` too.
    pub fn has_apart_from(&self, list: List, other: List) -> bool {
        self.hits.iter().any(|(found, range)| *found == list && !self.hits.contains(&(other, range.clone())))
    }

    pub fn starts_with(&self, list: List) -> bool {
        self.around(list).any(|(before, _)| is_blank(before))
    }

    pub fn ends_with(&self, list: List) -> bool {
        self.around(list).any(|(_, after)| is_blank(after))
    }

    /// Whether the text is one word of `list`, numbers and symbols aside.
    pub fn is(&self, list: List) -> bool {
        self.around(list).any(|(before, after)| is_blank(before) && is_blank(after))
    }

    /// Whether the text has a word of `list`, and otherwise only words like "key" and "new".
    pub fn is_qualified(&self, list: List) -> bool {
        self.has(list) && self.is_made_of(&[list, List::Qualifiers])
    }

    /// Whether each word of the text is in one of `lists`.
    pub fn is_made_of(&self, lists: &[List]) -> bool {
        let covered =
            |at| self.hits.iter().any(|(found, range)| lists.contains(found) && range.contains(&at));
        self.text.char_indices().all(|(at, c)| !c.is_alphabetic() || covered(at))
    }

    /// Whether the text could be the name before the colon of a lesson's field.
    pub fn names_field(&self) -> bool {
        use List::*;
        [Lessons, Labels, Rules, Mistakes, Background, Remedies, Dates, Summaries]
            .into_iter()
            .any(|list| self.is_qualified(list))
    }
}

/// Whether `text` has no letters.
pub fn is_blank(text: &str) -> bool {
    !text.contains(char::is_alphabetic)
}

/// About how many words `text` has. Two Chinese or Japanese characters count as one.
pub fn length(text: &str) -> usize {
    let spaced = text
        .split(|c: char| c.is_whitespace() || is_cjk(c))
        .filter(|word| !is_blank(word) || [">", "≠", "=", "!="].contains(word))
        .count();
    spaced + count_cjk(text).div_ceil(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_names_lessons_and_has_only_known_lists() {
        for language in words::Language::ALL {
            let lists: Vec<List> = language.lines("notes").map(|(list, _)| list.parse().unwrap()).collect();
            assert!(lists.contains(&List::Lessons) && lists.contains(&List::Filler), "{language:?}");
        }
    }

    #[test]
    fn words_match_whole_and_in_any_case() {
        let words = Words::new(&Settings::default());
        for text in ["LESSONS", "Deploy lesson", "核心教训", "УРОКИ ДНЯ", "Mistakes/Lessons"] {
            assert!(words.scan(text).has(List::Lessons), "{text}");
        }
        for text in ["blessons", "lessons.md", "lesson_count"] {
            assert!(!words.scan(text).has(List::Lessons), "{text}");
        }
    }
}
