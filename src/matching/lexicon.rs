//! What is known of single words: the `matching` word lists, and the configuration's additions.

mod role;

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::OnceLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

pub use self::role::Role;
use super::Settings;
pub use crate::text::words::Language;
use crate::text::words::{entries, words_of};

/// The weight of an ordinary word. Weights are whole numbers, so every machine adds them alike.
pub const FULL: u8 = 10;
/// The weight of a word that lessons on any subject use.
const LIGHT: u8 = 4;

/// Bounds the memory of a process that serves for long.
const REMEMBERED_STEMS: usize = 30_000;
const LANGUAGES: usize = Language::ALL.len();

impl Language {
    /// The languages that their letters do not tell apart. The first wins a tie.
    pub const LATIN: [Self; 4] = [Self::English, Self::German, Self::Portuguese, Self::Spanish];

    /// The stem of a folded word.
    pub fn stem(self, word: &str) -> Rc<str> {
        let algorithm = match self {
            Self::English => Algorithm::English,
            Self::German => Algorithm::German,
            Self::Spanish => Algorithm::Spanish,
            Self::Portuguese => Algorithm::Portuguese,
            Self::Russian => Algorithm::Russian,
            Self::Chinese | Self::Japanese => return word.into(),
        };
        STEMS.with_borrow_mut(|stems| {
            let stems = &mut stems[self as usize];
            if let Some(stem) = stems.get(word) {
                return Rc::clone(stem);
            }
            if stems.len() >= REMEMBERED_STEMS {
                stems.clear();
            }
            let stem: Rc<str> = Stemmer::create(algorithm).stem(word).into();
            stems.insert(word.into(), Rc::clone(&stem));
            stem
        })
    }
}

type Stems = FxHashMap<Box<str>, Rc<str>>;

thread_local! {
    /// Stemming is the dearest step in reading a text, and the same words keep coming.
    static STEMS: RefCell<[Stems; LANGUAGES]> = RefCell::default();
}

/// A word's place in a set whose members exclude each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rival {
    pub set: u16,
    pub side: u8,
}

/// What a content word does in its sentence, beside meaning something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Says next to nothing without its object: "use", "run".
    Helper,
    /// Denies its object: "skip".
    Refusal,
    /// Marks the earlier of two steps: "first".
    First,
}

/// What the lists say of a content word.
#[derive(Clone, Debug)]
pub struct Sense {
    /// The stem that stands for it and its synonyms.
    pub stem: String,
    pub weight: u8,
    pub cue: Option<Cue>,
    pub rival: Option<Rival>,
}

/// The lists of one language.
#[derive(Default)]
pub struct Words {
    /// By stem; a phrase is its two stems and a space.
    senses: FxHashMap<String, Sense>,
    /// The first stems of phrases.
    openers: FxHashSet<String>,
}

impl Words {
    pub fn sense(&self, stem: &str) -> Option<&Sense> {
        self.senses.get(stem)
    }

    pub fn opens_phrase(&self, stem: &str) -> bool {
        self.openers.contains(stem)
    }

    fn entry(&mut self, language: Language, entry: &str) -> &mut Sense {
        let stems: Vec<_> = words_of(entry).map(|word| language.stem(&fold(word))).collect();
        if let [first, _] = &stems[..] {
            self.openers.insert(first.to_string());
        }
        let stem = stems.join(" ");
        self.senses.entry(stem.clone()).or_insert(Sense { stem, weight: FULL, cue: None, rival: None })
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
    roles: [OnceLock<FxHashMap<Cow<'static, str>, Role>>; LANGUAGES],
    words: [OnceLock<Words>; LANGUAGES],
}

impl Lexicon {
    pub fn new(settings: &Settings) -> Self {
        Self { additions: settings.clone(), roles: Default::default(), words: Default::default() }
    }

    /// The words without content, by their folded spelling.
    pub fn roles(&self, language: Language) -> &FxHashMap<Cow<'static, str>, Role> {
        self.roles[language as usize].get_or_init(|| {
            let mut roles = FxHashMap::default();
            for (section, line) in language.lines("matching") {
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
            for (section, line) in language.lines("matching") {
                let mark = |words: &mut Words, weight, cue| {
                    for entry in entries(line) {
                        let sense = words.entry(language, entry);
                        (sense.weight, sense.cue) = (weight, cue);
                    }
                };
                match section {
                    "words" => mark(&mut words, FULL, None),
                    "light" => mark(&mut words, LIGHT, None),
                    "helper" => mark(&mut words, LIGHT, Some(Cue::Helper)),
                    "first" => mark(&mut words, LIGHT, Some(Cue::First)),
                    "refusal" => mark(&mut words, FULL, Some(Cue::Refusal)),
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
