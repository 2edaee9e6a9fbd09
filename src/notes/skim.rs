//! Spares the Markdown parser the sections of a daily note that cannot hold a lesson, which are most.

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::quoted::line_ends;

/// Below this many bytes, parsing a note costs less than building the searcher.
pub const WORTHWHILE: usize = 512;

/// Where one of these stands, a line that starts with `#` may be no heading, or a heading have no `#`.
const STRUCTURE: [&str; 7] = ["```", "~~~", "<!", "-->", "\n<", "</", "\n==="];

/// Finds every word without which a section has no lesson.
#[derive(Clone, Debug)]
pub struct Skimmer(AhoCorasick);

impl Skimmer {
    /// `cues` are in lower case.
    pub fn new(cues: &[String]) -> Option<Self> {
        let mut patterns: Vec<String> =
            STRUCTURE.iter().chain(&["rule", "pattern", "heuristic"]).map(|&word| word.into()).collect();
        for cue in cues {
            // The searcher ignores the case of ASCII letters only.
            let each_word: Vec<_> = cue.split(' ').map(capitalised).collect();
            patterns.extend([cue.clone(), cue.to_uppercase(), capitalised(cue), each_word.join(" ")]);
        }
        patterns[STRUCTURE.len()..].iter_mut().for_each(|pattern| pattern.make_ascii_lowercase());
        let mut seen = std::collections::HashSet::new();
        patterns.retain(|pattern| seen.insert(pattern.clone()));
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA)).build(patterns).ok().map(Self)
    }

    /// `note` with the same lessons on the same lines. Of other sections only the headings stay.
    pub fn skim(&self, note: &str) -> String {
        let (mut kept, mut has_cue) = (String::with_capacity(note.len()), false);
        // The level of the outermost open section that has a cue; 0 keeps all the rest.
        let mut open: Option<usize> = None;
        for section in sections(note) {
            let level = heading_level(section).unwrap_or(0);
            open = open.filter(|open| *open < level || *open == 0);
            let (cue, structure) = self.search(section);
            has_cue |= cue;
            open = open.or(cue.then_some(level)).map(|open| if structure { 0 } else { open });
            if open.is_some() || structure {
                kept.push_str(section);
            } else {
                kept.push_str(section.lines().next().filter(|_| level > 0).unwrap_or_default());
                kept.extend(std::iter::repeat_n('\n', line_ends(section)));
            }
        }
        if has_cue { kept } else { String::new() }
    }

    /// Whether `section` has a cue, and whether it has structure.
    fn search(&self, section: &str) -> (bool, bool) {
        let (mut cue, mut structure) = (false, false);
        for hit in self.0.find_overlapping_iter(section) {
            let is_letter = |at: usize| section.as_bytes().get(at).is_some_and(u8::is_ascii_alphabetic);
            if hit.pattern().as_usize() < STRUCTURE.len() {
                structure = true;
            } else {
                // The "til" of "until" is no word.
                cue |= !(is_letter(hit.start()) && is_letter(hit.start().wrapping_sub(1)));
            }
        }
        (cue, structure)
    }
}

fn capitalised(word: &str) -> String {
    let mut chars = word.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

fn heading_level(text: &str) -> Option<usize> {
    let level = text.bytes().take_while(|byte| *byte == b'#').count();
    ((1..=6).contains(&level) && text[level..].starts_with(' ')).then_some(level)
}

/// `note`, cut before each line that looks like a heading.
fn sections(note: &str) -> impl Iterator<Item = &str> {
    let starts = memchr::memchr_iter(b'#', note.as_bytes())
        .filter(|&at| note[..at].ends_with('\n') && heading_level(&note[at..]).is_some());
    let mut start = 0;
    starts.chain([note.len()]).map(move |end| &note[std::mem::replace(&mut start, end)..end])
}
