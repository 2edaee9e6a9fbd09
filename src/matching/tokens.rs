//! Divides a text into content words, words of grammar and punctuation.

mod pieces;

use std::ops::Range;

use rustc_hash::FxHashSet;

use self::pieces::{Piece, Sort};
use super::lexicon::{Cue, FULL, Language, Lexicon, Rival, Role, Sense, fold};

/// The weight of a pair of Han characters. Half of all pairs straddle two words.
const PAIR: u8 = 6;
/// The weight of a Han character alone.
const CHARACTER: u8 = 4;
/// The weight of a folder in a deep path. Most of a project's paths begin alike.
const FOLDER: u8 = 4;
/// The longest listed Chinese or Japanese word, in characters.
const LONGEST: usize = 6;

/// What sort of thing a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Grammar(Role),
    Word,
    /// A word with a capital that the start of a sentence does not explain.
    Name,
    /// A word in a code span or an identifier, or a flag.
    Code,
    Number,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// A hash of the stem, so that texts can be read in parallel with no shared table.
    pub key: u64,
    start: u32,
    end: u32,
    pub class: Class,
    /// Zero for grammar.
    pub weight: u8,
    pub rival: Option<Rival>,
    pub cue: Option<Cue>,
    /// Has the form of a past tense.
    pub is_past: bool,
}

impl Token {
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn role(&self) -> Option<Role> {
        match self.class {
            Class::Grammar(role) => Some(role),
            _ => None,
        }
    }

    /// Whether the two words exclude each other.
    pub fn rivals(&self, other: &Self) -> bool {
        self.rival.zip(other.rival).is_some_and(|(a, b)| a.set == b.set && a.side != b.side)
    }

    pub fn is_helper(&self) -> bool {
        self.cue == Some(Cue::Helper)
    }

    pub fn is_term(&self) -> bool {
        self.weight > 0
    }

    /// Whether a reader who compares two wordings should have it pointed out.
    pub fn has_meaning(&self) -> bool {
        use Role::{And, Aside, Clause, Comma, End, Or, Past, Prefer, Stop};
        !matches!(self.role(), Some(And | Aside | Clause | Comma | End | Or | Past | Prefer | Stop))
    }
}

/// The tokens of `text`, in order.
pub fn read(lexicon: &Lexicon, text: &str) -> Vec<Token> {
    Reader::run(lexicon, text, None).tokens
}

/// The distinct stems of the content words of `text`, in order.
pub fn stems(lexicon: &Lexicon, text: &str) -> Vec<String> {
    let Reader { tokens, stems, .. } = Reader::run(lexicon, text, Some(Vec::new()));
    let mut seen = FxHashSet::default();
    let terms = tokens.iter().zip(stems.unwrap_or_default());
    terms.filter(|(token, _)| token.is_term() && seen.insert(token.key)).map(|(_, stem)| stem).collect()
}

/// Ordered ranges, with those that overlap or touch made one.
pub fn joined(ranges: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => joined.push(range),
        }
    }
    joined
}

struct Reader<'a> {
    lexicon: &'a Lexicon,
    text: &'a str,
    tokens: Vec<Token>,
    /// Each token's stem, for a caller that wants more than hashes.
    stems: Option<Vec<String>>,
    /// Spares an allocation for every word.
    phrase: String,
}

impl<'a> Reader<'a> {
    fn run(lexicon: &'a Lexicon, text: &'a str, stems: Option<Vec<String>>) -> Self {
        let pieces = pieces::split(text);
        let mut reader =
            Self { lexicon, text, tokens: Vec::with_capacity(pieces.len()), stems, phrase: String::new() };
        let latin = reader.latin_language(&pieces);
        let has_kana = !text.is_ascii() && text.chars().any(pieces::is_hiragana);
        let mut rest = &pieces[..];
        while let Some((piece, after)) = rest.split_first() {
            rest = after;
            let range = piece.range.clone();
            match piece.sort {
                Sort::Mark(role) => _ = reader.grammar(range, "", role),
                Sort::Number => _ = reader.term(range, &piece.folded.replace(',', ""), Class::Number, None),
                Sort::Flag => _ = reader.term(range.clone(), &text[range], Class::Code, None),
                Sort::Unspaced if has_kana => reader.unspaced(range, Language::Japanese),
                Sort::Unspaced => reader.unspaced(range, Language::Chinese),
                Sort::Word | Sort::Name | Sort::Code => {
                    let is_cyrillic = piece.folded.starts_with(|c| ('а'..='ё').contains(&c));
                    let language = if is_cyrillic { Language::Russian } else { latin };
                    let next =
                        rest.first().filter(|next| matches!(next.sort, Sort::Word | Sort::Name | Sort::Code));
                    if reader.word(piece, next, language) {
                        rest = &rest[1..];
                    }
                }
            }
        }
        reader
    }

    /// The language with the most words of grammar in the text.
    fn latin_language(&self, pieces: &[Piece<'_>]) -> Language {
        let count = |language| {
            let roles = self.lexicon.roles(language);
            pieces
                .iter()
                .filter(|piece| piece.sort == Sort::Word && roles.contains_key(&*piece.folded))
                .count()
        };
        // A single foreign-looking word ("die", "com") is no evidence.
        let mut best = (Language::English, count(Language::English).max(1));
        if best.1 * 4 < pieces.len() {
            for language in &Language::LATIN[1..] {
                let found = count(*language);
                if found > best.1 {
                    best = (*language, found);
                }
            }
        }
        best.0
    }

    /// Reads one word, or a phrase of two. Tells whether it used `next`.
    fn word(&mut self, piece: &Piece<'_>, next: Option<&Piece<'_>>, language: Language) -> bool {
        let (roles, words) = (self.lexicon.roles(language), self.lexicon.words(language));
        let word = piece.folded.strip_suffix("'s").unwrap_or(&piece.folded);
        let role = match roles.get(word) {
            Some(Role::Cease) => next.filter(|next| next.folded.ends_with("ing")).map(|_| Role::Not),
            Some(Role::Over) if self.is_preferring() => Some(Role::Instead),
            Some(Role::Over) => Some(Role::Preposition),
            role => role.copied(),
        };
        if let Some(next) = next.filter(|next| piece.sort != Sort::Code && next.sort != Sort::Code)
            && let Some(role) = roles.get(self.phrase(word, &next.folded))
        {
            self.grammar(piece.range.start..next.range.end, word, *role);
            return true;
        }
        let stem = language.stem(word);
        let class = match piece.sort {
            Sort::Code => Class::Code,
            Sort::Name => Class::Name,
            _ => Class::Word,
        };
        if let Some(next) = next.filter(|_| words.opens_phrase(&stem))
            && let Some(sense) = words.sense(self.phrase(&stem, &language.stem(&next.folded)))
        {
            self.term(piece.range.start..next.range.end, &stem, class, Some(sense));
            return true;
        }
        match role {
            // In `no-cache` or `if: always()`, a word of grammar is part of a name.
            Some(role) if piece.sort == Sort::Code && role != Role::PastForm => {
                self.term(piece.range.clone(), word, class, None).weight = 2
            }
            Some(Role::PastForm) => {
                self.term(piece.range.clone(), &stem, class, words.sense(&stem)).is_past = true
            }
            Some(role @ Role::Preposition) => {
                let rival = words.sense(&stem).and_then(|sense| sense.rival);
                self.grammar(piece.range.clone(), word, role).rival = rival;
            }
            Some(role) => _ = self.grammar(piece.range.clone(), word, role),
            None => {
                let is_folder = is_folder_of_a_deep_path(self.text, &piece.range);
                let token = self.term(piece.range.clone(), &stem, class, words.sense(&stem));
                token.is_past = class == Class::Word && word.ends_with("ed") && !stem.ends_with("ed");
                if is_folder {
                    token.weight = token.weight.min(FOLDER);
                }
            }
        }
        false
    }

    fn phrase(&mut self, first: &str, second: &str) -> &str {
        self.phrase.clear();
        self.phrase.extend([first, " ", second]);
        &self.phrase
    }

    fn is_preferring(&self) -> bool {
        let roles = self.tokens.iter().rev().take(16).filter_map(Token::role);
        roles.take_while(|role| !matches!(role, Role::End | Role::Instead)).any(|role| role == Role::Prefer)
    }

    /// Reads a script without spaces: listed words first, the longest of them, and the characters
    /// between them in overlapping pairs.
    fn unspaced(&mut self, range: Range<usize>, language: Language) {
        let (roles, words) = (self.lexicon.roles(language), self.lexicon.words(language));
        let text = self.text;
        let starts = text[range.clone()].char_indices().map(|(at, _)| range.start + at);
        let edges: Vec<usize> = starts.chain([range.end]).collect();
        let (mut unlisted, mut at) = (0, 0);
        while at + 1 < edges.len() {
            let listed = (at + 1..edges.len().min(at + 1 + LONGEST)).rev().find_map(|end| {
                let word = &text[edges[at]..edges[end]];
                let (role, sense) = (roles.get(word), words.sense(word));
                (role.is_some() || sense.is_some()).then_some((end, word, role, sense))
            });
            let Some((end, word, role, sense)) = listed else {
                at += 1;
                continue;
            };
            self.unlisted(&edges[unlisted..=at]);
            match role {
                Some(role) => _ = self.grammar(edges[at]..edges[end], word, *role),
                None => _ = self.term(edges[at]..edges[end], word, Class::Word, sense),
            }
            (unlisted, at) = (end, end);
        }
        self.unlisted(&edges[unlisted..]);
    }

    /// `edges` are the boundaries of consecutive characters.
    fn unlisted(&mut self, edges: &[usize]) {
        let text = self.text;
        let characters: Vec<_> = edges.windows(2).map(|edge| edge[0]..edge[1]).collect();
        // Hiragana spell endings and particles.
        for run in characters.split(|range| text[range.clone()].starts_with(pieces::is_hiragana)) {
            if let [only] = run {
                self.term(only.clone(), &fold(&text[only.clone()]), Class::Word, None).weight = CHARACTER;
            }
            for pair in run.windows(2) {
                let range = pair[0].start..pair[1].end;
                self.term(range.clone(), &fold(&text[range]), Class::Word, None).weight = PAIR;
            }
        }
    }

    fn grammar(&mut self, range: Range<usize>, word: &str, role: Role) -> &mut Token {
        // "Never" and "don't" do not differ, but "to" and "from" do.
        let name = if matches!(role, Role::Not | Role::Instead | Role::Forbidden) { "not" } else { word };
        let token = self.term(range, name, Class::Grammar(role), None);
        token.weight = 0;
        token
    }

    fn term(&mut self, range: Range<usize>, stem: &str, class: Class, sense: Option<&Sense>) -> &mut Token {
        let stem = sense.map_or(stem, |sense| &sense.stem);
        if let Some(stems) = &mut self.stems {
            stems.push(stem.to_owned());
        }
        let is_number = stem.bytes().all(|byte| byte.is_ascii_digit()) && sense.is_some();
        let at = self.tokens.len();
        self.tokens.push(Token {
            key: hash(stem),
            start: range.start as u32,
            end: range.end as u32,
            class: if is_number { Class::Number } else { class },
            weight: sense.map_or(FULL, |sense| sense.weight),
            rival: sense.and_then(|sense| sense.rival),
            cue: sense.and_then(|sense| sense.cue),
            is_past: false,
        });
        &mut self.tokens[at]
    }
}

fn is_folder_of_a_deep_path(text: &str, word: &Range<usize>) -> bool {
    let slashes = |side: &mut dyn Iterator<Item = u8>| {
        side.take(200).take_while(|byte| *byte != b' ').filter(|byte| *byte == b'/').count()
    };
    text[word.end..].starts_with('/')
        && slashes(&mut text[..word.start].bytes().rev()) + slashes(&mut text[word.end..].bytes()) >= 3
}

/// FNV-1a, which is the same on every machine.
fn hash(text: &str) -> u64 {
    text.bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
