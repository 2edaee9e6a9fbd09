//! What is known of single words: the lists under `words/`, and the configuration's additions.

use std::borrow::Cow;
use std::sync::OnceLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::Settings;

/// The weight of an ordinary word. Weights are whole numbers, so every machine adds them alike.
pub const FULL: u8 = 10;
/// The weight of a word that lessons on any subject use.
const LIGHT: u8 = 4;

/// A language with word lists of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    German,
    Spanish,
    Portuguese,
    Russian,
    Chinese,
    Japanese,
}

impl Language {
    /// The languages that their letters do not tell apart. The first wins a tie.
    pub const LATIN: [Self; 4] = [Self::English, Self::German, Self::Spanish, Self::Portuguese];

    fn lists(self) -> &'static str {
        match self {
            Self::English => include_str!("words/en.txt"),
            Self::German => include_str!("words/de.txt"),
            Self::Spanish => include_str!("words/es.txt"),
            Self::Portuguese => include_str!("words/pt.txt"),
            Self::Russian => include_str!("words/ru.txt"),
            Self::Chinese => include_str!("words/zh.txt"),
            Self::Japanese => include_str!("words/ja.txt"),
        }
    }

    /// The stem of a folded word.
    pub fn stem(self, word: &str) -> Cow<'_, str> {
        let algorithm = match self {
            Self::English => Algorithm::English,
            Self::German => Algorithm::German,
            Self::Spanish => Algorithm::Spanish,
            Self::Portuguese => Algorithm::Portuguese,
            Self::Russian => Algorithm::Russian,
            Self::Chinese | Self::Japanese => return word.into(),
        };
        Stemmer::create(algorithm).stem(word)
    }
}

/// What a word without content does in its sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Nothing that matters here: "the", "is".
    Stop,
    /// Stands between two things that cannot trade places: "to", "over".
    Preposition,
    /// Stands between two things that can: "and".
    And,
    /// As `And`, but after a comma it begins a consequence.
    Or,
    /// Denies what follows: "never", "avoid".
    Not,
    /// Denies what precedes, as Japanese does.
    NotBehind,
    /// Denies what follows or, after `Not`, makes it a condition.
    Without,
    /// Names the choice not taken: "instead of".
    Instead,
    Before,
    After,
    /// `Before`, written behind its clause, as in Chinese.
    BeforeBehind,
    AfterBehind,
    /// Begins the later of two steps.
    Then,
    /// Limits a ban: "unless", "until".
    Unless,
    /// Begins a clause that can give advice: "so", "but".
    Clause,
    /// Begins a clause that only explains: "because", "if".
    Aside,
    /// Shows that its clause tells what once happened: "was", "yesterday".
    Past,
    Comma,
    /// The end of a sentence.
    End,
}

impl Role {
    fn of_section(name: &str) -> Option<Self> {
        Some(match name {
            "stop" => Self::Stop,
            "preposition" => Self::Preposition,
            "and" => Self::And,
            "or" => Self::Or,
            "not" => Self::Not,
            "not-behind" => Self::NotBehind,
            "without" => Self::Without,
            "instead" => Self::Instead,
            "before" => Self::Before,
            "after" => Self::After,
            "before-behind" => Self::BeforeBehind,
            "after-behind" => Self::AfterBehind,
            "then" => Self::Then,
            "unless" => Self::Unless,
            "clause" => Self::Clause,
            "aside" => Self::Aside,
            "past" => Self::Past,
            _ => return None,
        })
    }
}

/// A word's place in a set whose members exclude each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rival {
    pub set: u16,
    pub side: u8,
}

/// What the lists say of a content word.
#[derive(Clone, Debug)]
pub struct Sense {
    /// The stem that stands for it and its synonyms.
    pub stem: String,
    pub weight: u8,
    /// Says next to nothing without its object: "use", "run".
    pub is_helper: bool,
    pub rival: Option<Rival>,
}

/// The lists of one language.
#[derive(Default)]
pub struct Words {
    /// By stem; a phrase is its two stems and a space.
    senses: FxHashMap<String, Sense>,
    /// The first stems of phrases.
    openers: rustc_hash::FxHashSet<String>,
}

impl Words {
    pub fn sense(&self, stem: &str) -> Option<&Sense> {
        self.senses.get(stem)
    }

    pub fn opens_phrase(&self, stem: &str) -> bool {
        self.openers.contains(stem)
    }

    fn entry(&mut self, language: Language, entry: &str) -> &mut Sense {
        let stems: Vec<_> = words_of(entry).map(|word| language.stem(&fold(word)).into_owned()).collect();
        if let [first, _] = &stems[..] {
            self.openers.insert(first.clone());
        }
        let stem = stems.join(" ");
        self.senses.entry(stem.clone()).or_insert(Sense { stem, weight: FULL, is_helper: false, rival: None })
    }

    /// Makes every entry, and whatever already meant the same as one of them, mean the first.
    fn unite<'a>(&mut self, language: Language, mut entries: impl Iterator<Item = &'a str>, deep: bool) {
        let Some(first) = entries.next().map(|entry| self.entry(language, entry).clone()) else { return };
        for entry in entries {
            let old = std::mem::replace(self.entry(language, entry), first.clone());
            if deep {
                self.senses
                    .values_mut()
                    .filter(|sense| sense.stem == old.stem)
                    .for_each(|s| *s = first.clone());
            }
        }
    }
}

/// Every list. Each language is prepared when a text first needs it.
pub struct Lexicon {
    additions: Settings,
    roles: [OnceLock<FxHashMap<Cow<'static, str>, Role>>; 7],
    words: [OnceLock<Words>; 7],
}

impl Lexicon {
    pub fn new(settings: &Settings) -> Self {
        Self { additions: settings.clone(), roles: Default::default(), words: Default::default() }
    }

    /// The words without content, by their folded spelling.
    pub fn roles(&self, language: Language) -> &FxHashMap<Cow<'static, str>, Role> {
        self.roles[language as usize].get_or_init(|| {
            let mut roles = FxHashMap::default();
            for (section, line) in lines(language) {
                if let Some(role) = Role::of_section(section) {
                    roles.extend(entries(line).map(|entry| (Cow::Borrowed(entry), role)));
                }
            }
            for entry in &self.additions.stop_words {
                let words: Vec<_> = words_of(entry).map(fold).collect();
                roles.insert(words.join(" ").into(), Role::Stop);
            }
            roles
        })
    }

    pub fn words(&self, language: Language) -> &Words {
        self.words[language as usize].get_or_init(|| {
            let mut words = Words::default();
            let mut rivals: Vec<Vec<Vec<&str>>> = Vec::new();
            for (section, line) in lines(language) {
                match section {
                    "words" => entries(line).for_each(|entry| _ = words.entry(language, entry)),
                    "light" | "helper" => entries(line).for_each(|entry| {
                        let sense = words.entry(language, entry);
                        (sense.weight, sense.is_helper) = (LIGHT, section == "helper");
                    }),
                    "synonyms" => words.unite(language, entries(line), false),
                    "antonyms" => rivals.push(line.split('/').map(|side| entries(side).collect()).collect()),
                    _ => {}
                }
            }
            for set in &self.additions.synonyms {
                words.unite(language, set.iter().map(String::as_str), true);
            }
            let added = self.additions.antonyms.iter();
            rivals.extend(added.map(|set| set.iter().map(|side| vec![side.as_str()]).collect()));
            let mut places = FxHashMap::default();
            for (set, sides) in (0..=u16::MAX).zip(rivals) {
                for (side, entries) in (0..=u8::MAX).zip(sides) {
                    for entry in entries {
                        places.insert(words.entry(language, entry).stem.clone(), Rival { set, side });
                    }
                }
            }
            words.senses.values_mut().for_each(|sense| sense.rival = places.get(&sense.stem).copied());
            words
        })
    }
}

/// Each line of a language's file, with the name of its section.
fn lines(language: Language) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut section = "";
    language.lists().lines().filter(|line| !line.is_empty() && !line.starts_with('#')).filter_map(
        move |line| match line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            Some(name) => {
                section = name;
                None
            }
            None => Some((section, line)),
        },
    )
}

fn entries(line: &str) -> impl Iterator<Item = &str> {
    line.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

/// The words of a list's entry, divided as a text's are.
pub fn words_of(entry: &str) -> impl Iterator<Item = &str> {
    let is_letter = |c: char| c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c);
    entry.split(move |c: char| !is_letter(c) && c != '\'').filter(|word| !word.is_empty())
}

/// A word in lower case, with one spelling of its accents and apostrophes.
pub fn fold(word: &str) -> Cow<'_, str> {
    if !word.is_ascii() {
        let chars = word.nfkc().flat_map(char::to_lowercase);
        chars.map(|c| if c == '’' { '\'' } else { c }).collect::<String>().into()
    } else if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        word.to_ascii_lowercase().into()
    } else {
        word.into()
    }
}
