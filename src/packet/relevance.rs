//! How much each lesson has to do with a task.
//!
//! A task names what is wanted and a lesson names what goes wrong, so the two often share no word.
//! Beside words, they are therefore compared by subject. Whatever fewer lessons share counts for more.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::keywords::{self, Hit, Keywords};
use crate::lesson::{Id, Record};
use crate::matching::{Matcher, Word};
use crate::text::words::Language;

/// Words with which people ask for anything at all.
const ASKING: &str = "write help hi hello hey thanks ok okay yes sure great quick sort stuff people ready team \
                      update number plan month top together nice put grab";

/// What a shared word is worth, by how much it says.
const TOPIC: u64 = 200;
const FULL: u64 = 100;
const LIGHT: u64 = 15;
/// One word begins the other: "Docker", "Dockerfile".
const KINDRED: u64 = 45;
const KINDRED_LETTERS: usize = 5;

/// Fewer lessons are read faster than threads start.
const WORTH_SHARING: usize = 200;

/// What a lesson has in common with the task. A score of 0 is no match.
#[derive(Clone, Debug, Default)]
pub struct Relevance {
    pub score: u64,
    pub shared: Vec<Shared>,
}

#[derive(Clone, Debug)]
pub struct Shared {
    /// `word`, `topic`, `subject`, `path` or `stage`.
    pub sort: &'static str,
    pub name: String,
}

/// One of the task's words, by its key, or one of its subjects, by its number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Clue {
    Word(u64),
    Subject(usize),
}

struct Link {
    worth: u64,
    shared: Shared,
}

struct Task<'a> {
    matcher: &'a Matcher,
    words: FxHashMap<u64, u64>,
    /// By their first letters: the keys and spellings of its longer words.
    beginnings: FxHashMap<[u8; KINDRED_LETTERS], Vec<(u64, String)>>,
    keywords: Keywords<'a>,
    subjects: FxHashMap<usize, Subject<'a>>,
}

/// One of the task's subjects.
struct Subject<'a> {
    name: &'a str,
    strength: u64,
    /// The one keyword that shows it, if there is no other.
    only_sign: Option<(&'a str, &'a str)>,
}

/// The relevance of each of `records`, in their order. `added` are the configuration's subjects.
pub fn measure(task: &str, records: &[&Record], matcher: &Matcher, added: &[Vec<String>]) -> Vec<Relevance> {
    let added = keywords::table(added);
    let lines = Language::English.lines("packet").map(|(_, line)| line);
    let task = Task::new(task, matcher, &lines.chain(added.lines()).collect::<Vec<_>>());
    let links: Vec<_> = match records.len() {
        ..WORTH_SHARING => records.iter().map(|record| task.links(record)).collect(),
        _ => records.par_iter().map(|record| task.links(record)).collect(),
    };
    let mut sharers: FxHashMap<Clue, usize> = FxHashMap::default();
    links.iter().flat_map(|(links, _)| links.keys()).for_each(|clue| *sharers.entry(*clue).or_default() += 1);
    let weigh = |(links, length): (BTreeMap<Clue, Link>, u64)| {
        // One word that lessons on any subject use is no match.
        if links.values().map(|link| link.worth).sum::<u64>() <= LIGHT {
            return Relevance::default();
        }
        let sum: u64 =
            links.iter().map(|(clue, link)| link.worth * rarity(sharers[clue], records.len())).sum();
        // A long lesson shares more by chance. One of a sentence loses nothing.
        let score = (sum * 4 / (28 + length.max(12))).max(1);
        Relevance { score, shared: links.into_values().map(|link| link.shared).collect() }
    };
    links.into_iter().map(weigh).collect()
}

impl<'a> Task<'a> {
    fn new(text: &str, matcher: &'a Matcher, subjects: &[&'a str]) -> Self {
        let profile = |text| matcher.profile_as(Id::of_key(""), text);
        let asking: Vec<_> = profile(ASKING).words().map(|word| word.key).collect();
        let (mut words, mut beginnings) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for word in profile(text).words() {
            let worth = if asking.contains(&word.key) { LIGHT } else { worth(&word) };
            if words.insert(word.key, worth).is_none() && worth == FULL {
                let entry = beginning(&word).map(|start| beginnings.entry(start).or_default());
                entry.into_iter().for_each(|entry| entry.push((word.key, word.spelling.to_lowercase())));
            }
        }
        let mut keywords = Keywords::new(subjects.iter().copied());
        let name = |set: usize| subjects[set].split(',').next().unwrap_or_default();
        let hits = keywords.find(text);
        let subject = |hits: &[Hit<'a>]| {
            let set = hits[0].set;
            (set, Subject { name: name(set), strength: strength(hits), only_sign: only_sign(hits) })
        };
        let subjects: FxHashMap<_, _> = hits.chunk_by(|a, b| a.set == b.set).map(subject).collect();
        keywords.retain(|set| subjects.contains_key(&set));
        Self { matcher, words, beginnings, keywords, subjects }
    }

    /// What `record` shares with the task, and how many words it has.
    fn links(&self, record: &Record) -> (BTreeMap<Clue, Link>, u64) {
        let mut links: BTreeMap<Clue, Link> = BTreeMap::new();
        let mut add = |clue, worth, sort, name: &str| {
            if links.get(&clue).is_none_or(|link| link.worth < worth) {
                links.insert(clue, Link { worth, shared: Shared { sort, name: name.to_owned() } });
            }
        };
        let mut length = 0;
        for word in self.matcher.profile_as(record.id, &record.title).words() {
            length += 1;
            if let Some(asked) = self.words.get(&word.key) {
                add(Clue::Word(word.key), worth(&word).min(*asked), "word", word.spelling);
            } else if let Some(key) = self.kindred(&word) {
                add(Clue::Word(key), KINDRED, "word", word.spelling);
            }
        }
        let topics = record.topics.iter().chain(&record.guardrail);
        for topic in topics.clone() {
            let profile = self.matcher.profile_as(record.id, topic);
            let is_whole = profile.words().all(|word| self.words.contains_key(&word.key));
            for word in profile.words().filter(|word| self.words.contains_key(&word.key)) {
                add(Clue::Word(word.key), if is_whole { TOPIC } else { worth(&word) }, "topic", topic);
            }
        }
        if !self.subjects.is_empty() {
            let text = topics.fold(record.title.clone(), |text, topic| text + ", " + topic);
            for (set, worth) in self.shared_subjects(&text) {
                add(Clue::Subject(set), worth, "subject", self.subjects[&set].name);
            }
        }
        (links, length)
    }

    /// The subjects that `text` shares with the task, and what each is worth. One word of the task is
    /// one piece of evidence, however many subjects list it.
    fn shared_subjects(&self, text: &str) -> Vec<(usize, u64)> {
        let mut shared = Vec::new();
        for hits in self.keywords.find(text).chunk_by(|a, b| a.set == b.set) {
            let (set, asked) = (hits[0].set, &self.subjects[&hits[0].set]);
            let is_the_same_word = asked.only_sign.is_some() && asked.only_sign == only_sign(hits);
            let quarters = if is_the_same_word { 1 } else { 3 };
            shared.push((asked.only_sign, strength(hits) * asked.strength * quarters / 4, set));
        }
        shared.sort_unstable_by(|a, b| b.cmp(a));
        shared.dedup_by(|a, b| a.0.is_some() && a.0 == b.0);
        shared.into_iter().map(|(_, worth, set)| (set, worth)).collect()
    }

    /// The key of a word of the task that begins `word`, or that `word` begins, an ending aside.
    fn kindred(&self, word: &Word<'_>) -> Option<u64> {
        let candidates = self.beginnings.get(&beginning(word)?)?;
        let spelling = word.spelling.to_lowercase();
        let is_kin = |other: &str| {
            let common = other.bytes().zip(spelling.bytes()).take_while(|(a, b)| a == b).count();
            common + 1 >= other.len().min(spelling.len()) || common >= KINDRED_LETTERS + 2
        };
        candidates.iter().find(|(_, other)| is_kin(other)).map(|(key, _)| *key)
    }
}

fn worth(word: &Word<'_>) -> u64 {
    if word.is_light { LIGHT } else { FULL }
}

fn beginning(word: &Word<'_>) -> Option<[u8; KINDRED_LETTERS]> {
    let letters =
        word.spelling.as_bytes().first_chunk().filter(|letters| letters.is_ascii() && !word.is_light)?;
    Some(letters.map(|letter: u8| letter.to_ascii_lowercase()))
}

/// How surely the keywords of one subject show it. A word of many senses is a weak sign, and a
/// third word adds little.
fn strength(hits: &[Hit<'_>]) -> u64 {
    let signs = hits.iter().map(|hit| 36 / (2 + hit.senses.min(4) as u64));
    let (best, all) = (signs.clone().max().unwrap_or_default(), signs.sum::<u64>());
    (best + (all - best) * 2 / 3).min(22)
}

fn only_sign<'a>(hits: &[Hit<'a>]) -> Option<(&'a str, &'a str)> {
    (hits.len() == 1).then(|| hits[0].keyword)
}

/// Four times the binary logarithm of 1 + lessons / sharers, in whole numbers so that every
/// machine ranks alike.
fn rarity(sharers: usize, lessons: usize) -> u64 {
    let ratio = (16 * (sharers + lessons) / sharers).min(1 << 24) as u128;
    u64::from(ratio.pow(4).ilog2()) - 16
}
