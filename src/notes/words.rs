//! The word lists by which lessons are recognised. `words/en.yaml` explains each.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::Settings;
use super::skim::{self, Skimmer};
use crate::text::wording::is_cjk;

const LANGUAGES: [&str; 7] = [
    include_str!("words/en.yaml"),
    include_str!("words/zh.yaml"),
    include_str!("words/de.yaml"),
    include_str!("words/es.yaml"),
    include_str!("words/pt.yaml"),
    include_str!("words/ja.yaml"),
    include_str!("words/ru.yaml"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum List {
    Lessons,
    Headings,
    Labels,
    Rules,
    Mistakes,
    Failures,
    Reflections,
    Qualifiers,
    Connectives,
    Unrelated,
    Background,
    Remedies,
    Dates,
    Summaries,
    Prevention,
    Requoted,
    Recaps,
    WriteUps,
    Plans,
    Mentions,
    Empty,
    Filler,
    Continuations,
    Credentials,
    Statements,
    Status,
    Progress,
    Advice,
    Imperatives,
}

/// Every list of every language, searched in one pass.
#[derive(Clone, Debug)]
pub struct Words {
    /// `None` only if the lists are too large to index.
    searcher: Option<AhoCorasick>,
    /// For each phrase, its list and whether it may be the start of a longer word.
    entries: Vec<(List, bool)>,
    /// The phrases that can announce a lesson.
    cues: Vec<String>,
    skimmer: OnceLock<Option<Skimmer>>,
}

impl Words {
    pub fn new(settings: &Settings) -> Self {
        let built_in = LANGUAGES
            .iter()
            .flat_map(|file| serde_yaml::from_str::<BTreeMap<List, Vec<String>>>(file).unwrap_or_default());
        let added = [
            (List::Headings, &settings.headings),
            (List::Labels, &settings.labels),
            (List::Filler, &settings.filler),
        ];
        let (mut phrases, mut entries) = (Vec::new(), Vec::new());
        for (list, words) in built_in.chain(added.map(|(list, words)| (list, words.clone()))) {
            for word in words {
                let word = word.trim().trim_end_matches([':', '：', '.']);
                let phrase = fold(&word.trim_end_matches('*').nfc().collect::<String>());
                if !phrase.is_empty() {
                    phrases.push(phrase);
                    entries.push((list, word.ends_with('*')));
                }
            }
        }
        use List::*;
        let announces = |list| [Lessons, Headings, Labels, Rules, Mistakes, Reflections].contains(list);
        let cues = phrases
            .iter()
            .zip(&entries)
            .filter(|(_, (list, _))| announces(list))
            .map(|(phrase, _)| phrase.clone())
            .collect();
        let searcher = AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(phrases).ok();
        Self { searcher, entries, cues, skimmer: OnceLock::new() }
    }

    /// `note` without the sections that cannot hold a lesson, if it is worth removing them.
    pub fn skim(&self, note: &str) -> Option<String> {
        if note.len() < skim::WORTHWHILE {
            return None;
        }
        Some(self.skimmer()?.skim(note))
    }

    pub fn skimmer(&self) -> Option<&Skimmer> {
        self.skimmer.get_or_init(|| Skimmer::new(&self.cues)).as_ref()
    }

    /// Finds the listed words in `text`, in any letter case.
    pub fn scan(&self, text: &str) -> Scan {
        let text = fold(text);
        let mut hits = Vec::new();
        for hit in self.searcher.iter().flat_map(|searcher| searcher.find_overlapping_iter(&text)) {
            let (list, is_stem) = self.entries[hit.pattern().as_usize()];
            let (before, word, after) = (&text[..hit.start()], &text[hit.range()], &text[hit.end()..]);
            let joined_before = word.starts_with(in_word)
                && before.ends_with(|c| {
                    in_word(c) || "_/`".contains(c) && !before.ends_with(" /") && list != List::Lessons
                });
            let joined_after = word.ends_with(in_word)
                && (after.starts_with(|c| in_word(c) || c == '_') || after.starts_with(".md"));
            if !joined_before && (is_stem || !joined_after) {
                let tail = if is_stem { after.len() - after.trim_start_matches(in_word).len() } else { 0 };
                hits.push((list, hit.start()..hit.end() + tail));
            }
        }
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
    spaced + text.chars().filter(|c| is_cjk(*c)).count().div_ceil(2)
}

fn in_word(c: char) -> bool {
    c.is_alphabetic() && !is_cjk(c)
}

fn fold(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.to_lowercase().replace('’', "'") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_file_parses_and_names_lessons() {
        for file in LANGUAGES {
            let lists: BTreeMap<List, Vec<String>> = serde_yaml::from_str(file).unwrap();
            assert!(lists.contains_key(&List::Lessons) && lists.contains_key(&List::Filler), "{file}");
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
