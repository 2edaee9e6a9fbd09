//! Varied text for made-up notes and lessons, the same on every run.

use std::collections::HashMap;

use serde_json::Value;

const WORDINGS: [&str; 2] =
    [include_str!("../../tests/data/wordings.jsonl"), include_str!("../../tests/data/wordings-more.jsonl")];

const OPENINGS: [&str; 12] =
    ["Always", "Never", "Check", "Run", "Prefer", "Keep", "Avoid", "Use", "Verify", "Write", "Ask", "Read"];

/// Draws words as often as the test wordings use them, so that common words are shared as in real notes.
pub struct Prose {
    words: Vec<String>,
    pub random: fastrand::Rng,
}

impl Prose {
    pub fn new() -> Self {
        let lines = WORDINGS.iter().flat_map(|file| file.lines());
        let wordings: Vec<Value> = lines.filter_map(|line| serde_json::from_str(line).ok()).collect();
        let english = wordings.iter().filter(|wording| wording["lang"] == "en");
        let words = english.filter_map(|wording| wording["text"].as_str()).flat_map(str::split_whitespace);
        // The wordings repeat each lesson several times, which would make its rare words look common.
        let mut counts = HashMap::new();
        let words = words
            .filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()))
            .filter(|word| word.len() <= 4 || *counts.entry(*word).and_modify(|n| *n += 1).or_insert(1) <= 3);
        Self { words: words.map(str::to_owned).collect(), random: fastrand::Rng::with_seed(1) }
    }

    pub fn words(&mut self, count: usize) -> String {
        let words: Vec<_> = (0..count).map(|_| &*self.words[self.random.usize(..self.words.len())]).collect();
        words.join(" ")
    }

    pub fn lesson(&mut self) -> String {
        let (opening, length) = (OPENINGS[self.random.usize(..OPENINGS.len())], self.random.usize(9..18));
        format!("{opening} {}", self.words(length))
    }

    /// A day's note of 3.4 KB: ordinary work, then two tagged lessons and, in one of five, an untagged one.
    /// One tagged lesson in ten repeats one of `earlier`.
    pub fn note(&mut self, day: &str, earlier: &mut Vec<String>) -> String {
        let mut lessons = String::from("\n## Lesson Candidates\n\n");
        for _ in 0..2 {
            let repeats = earlier.len() > 60 && self.random.u8(..10) == 0;
            let text = match repeats {
                true => earlier[earlier.len() - 1 - self.random.usize(..60)].clone(),
                false => self.lesson(),
            };
            lessons += &format!("- [{}] {text}\n", ["RULE", "PATTERN", "HEURISTIC"][self.random.usize(..3)]);
            earlier.push(text);
        }
        if self.random.u8(..5) == 0 {
            lessons += &format!("\n## Key learnings\n\n- {}\n", self.lesson());
        }
        let mut note = format!("---\ndate: {day}\n---\n\n# {day}\n");
        while note.len() + lessons.len() < 3_200 {
            note += &format!("\n## Work on {}\n\nWe {}.\n\n", self.words(2), self.words(25));
            for _ in 0..3 {
                note += &format!("- **{}** {} `{}`\n", self.words(2), self.words(10), self.words(1));
            }
        }
        note + &lessons
    }
}
