//! What a sentence of a lesson file does: it advises, warns, describes, tells a story, or names a topic.
//!
//! Only English is told apart so finely. The signs are words of grammar, and no sentence is parsed.

use super::sift;
use super::words::{List, Scan, Words, length};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speech {
    /// "Weigh a parcel first."
    Advice,
    /// "The scale shows nothing below 20 g."
    Warning,
    /// "The scale is on the left bench."
    Description,
    /// "The scale failed on Monday."
    Story,
    /// "Scale Drift in Winter"
    Topic,
}

impl Speech {
    /// A heading may also name a topic in words that could be verbs, as "Test Stock Isolation" does.
    pub fn of_title(text: &str, words: &Words) -> Self {
        if is_standing_advice(text, words) {
            Self::Advice
        } else if is_noun_phrase(text, words) {
            Self::Topic
        } else {
            Self::of(text, words)
        }
    }

    pub fn of(text: &str, words: &Words) -> Self {
        // A long account has a "must" somewhere, whatever it is about.
        let text = if length(text) > sift::LONGEST_ASIDE { first_sentence(text) } else { text };
        let scan = words.scan(text);
        if first_sentence(text).ends_with('?') {
            Self::Topic
        } else if has_standing_advice(&scan) || sift::has_command(&scan) || opens_with_verb(&scan, words) {
            Self::Advice
        } else if is_told(&scan) || is_in_the_past(&scan, words) {
            Self::Story
        } else if scan.has(List::Warnings) {
            Self::Warning
        } else {
            Self::Description
        }
    }
}

/// Whether it has a word such as "never". "It read the backup instead of the store" gives no advice.
pub fn is_standing_advice(text: &str, words: &Words) -> bool {
    has_standing_advice(&words.scan(text))
}

fn has_standing_advice(scan: &Scan) -> bool {
    scan.has_apart_from(List::Advice, List::Warnings)
}

/// Whether a passage taken from a long write-up gives advice at once, and stands without what came before it.
pub fn opens_with_advice(text: &str, words: &Words) -> bool {
    let opening = first_sentence(text);
    !words.scan(opening).starts_with(List::References) && Speech::of(opening, words) == Speech::Advice
}

/// Where orders are listed, whether it may be one. What opens with a name and a colon is none.
pub fn is_plain_order(text: &str, words: &Words) -> bool {
    let scan = words.scan(first_sentence(text));
    !scan.text.contains([':', '—']) && !is_told(&scan) && may_open_with_verb(&scan, words)
}

/// Whether it says that something is so, or was, and does not just name a topic.
pub fn is_claim(text: &str, words: &Words) -> bool {
    let scan = words.scan(text);
    [List::Present, List::Past, List::Warnings].into_iter().any(|list| scan.has(list))
}

fn first_sentence(text: &str) -> &str {
    [". ", "? "].iter().filter_map(|stop| text.find(stop)).min().map_or(text, |at| &text[..=at])
}

/// As in "It now reads the store instead".
pub fn reports_repair(text: &str, words: &Words) -> bool {
    let opening = words.scan(first_sentence(text));
    opening.has(List::Repairs) && !has_standing_advice(&opening)
}

/// Where a field says that a remedy follows, that is an order unless it opens like a statement or a report.
pub fn is_remedy(text: &str, words: &Words) -> bool {
    let scan = words.scan(text);
    let advises = Speech::of(text, words) == Speech::Advice;
    !is_told(&scan)
        && !reports_repair(text, words)
        && (advises || may_open_with_verb(&scan, words) && length(text) >= 4)
}

/// Whether enough of a file's words are English ones of grammar.
pub fn is_english<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    const ONE_IN: usize = 35;
    // Without "to", "a" and "on", which other languages have too.
    const COMMON: [&str; 13] =
        ["the", "and", "before", "after", "of", "with", "is", "not", "for", "from", "when", "use", "must"];
    let (mut common, mut all) = (0, 0);
    for text in texts {
        all += length(text);
        common +=
            text.split(' ').filter(|word| COMMON.iter().any(|it| it.eq_ignore_ascii_case(word))).count();
    }
    common * ONE_IN >= all
}

/// It has no word of grammar but "of" or the like, and every other word is capitalised.
fn is_noun_phrase(text: &str, words: &Words) -> bool {
    let scan = words.scan(text);
    let mut small = text.split(' ').filter(|word| word.starts_with(char::is_lowercase));
    let signs = [List::Determiners, List::Present, List::Past, List::Occasions, List::Warnings];
    text.is_ascii()
        && !signs.into_iter().any(|list| scan.has(list))
        && small.all(|word| words.scan(word).is(List::Connectives))
}

fn first_words(scan: &Scan) -> [&str; 2] {
    let mut opening = scan.text.split(' ');
    [(); 2].map(|()| opening.next().unwrap_or_default())
}

fn may_open_with_verb(scan: &Scan, words: &Words) -> bool {
    let [first, second] = first_words(scan);
    // As in "Re-run" and "Move/copy".
    first
        .splitn(2, ['/', '-'])
        .all(|verb| !verb.is_empty() && verb.bytes().all(|byte| byte.is_ascii_lowercase()))
        && !first.ends_with("ing")
        && !scan.starts_with(List::Statements)
        && !words.scan(second).is(List::Copulas)
}

/// No list has every verb, but one shows by the article after it, or by the "before" that it goes on to.
fn opens_with_verb(scan: &Scan, words: &Words) -> bool {
    let [first, second] = first_words(scan);
    let is_inflected = first.ends_with('s') && !first.ends_with("ss") || is_told(scan);
    let has_sign = words.scan(second).is(List::Determiners)
        || crate::rules::words::Scan::of(&scan.text).gives_order() && !scan.has(List::Advice)
        || scan.has(List::Occasions)
            && !scan.has(List::Copulas)
            && !second.ends_with('s')
            && !scan.has(List::Past);
    may_open_with_verb(scan, words) && !is_inflected && !words.scan(first).is(List::Connectives) && has_sign
}

fn is_past_form(word: &str) -> bool {
    word.ends_with("ed")
        && !word.ends_with("eed")
        && word.len() > 3
        && word.bytes().all(|byte| byte.is_ascii_lowercase())
}

fn is_told(scan: &Scan) -> bool {
    scan.starts_with(List::Status) || is_past_form(first_words(scan)[0])
}

/// Whether the first clause has a verb of the past, and none of the present. After an article, a word
/// such as "pruned" is no verb.
fn is_in_the_past(scan: &Scan, words: &Words) -> bool {
    let clause =
        [". ", "; ", " — "].iter().fold(&*scan.text, |text, stop| text.split(stop).next().unwrap_or(text));
    let scan = words.scan(clause);
    let parts: Vec<_> = clause.split([' ', ',', ':']).collect();
    let has_verb =
        parts.windows(2).any(|pair| is_past_form(pair[1]) && !words.scan(pair[0]).is(List::Determiners));
    !scan.has(List::Present) && (has_verb || scan.has(List::Past))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notes::Settings;

    #[test]
    fn each_kind_of_sentence_is_told_from_the_others() {
        let words = Words::new(&Settings::default());
        for (text, speech) in [
            ("Weigh a parcel twice", Speech::Advice),
            ("Photograph damaged pallets before signing", Speech::Advice),
            ("Labels must face upwards", Speech::Advice),
            ("The scale shows nothing below 20 g", Speech::Warning),
            ("The worker reads the backup instead of the store", Speech::Warning),
            ("The sealed box is on the left bench", Speech::Description),
            ("Easy switching between depots", Speech::Description),
            ("The label printer jammed on thick paper", Speech::Story),
            ("Added a margin to the label", Speech::Story),
            ("Why two scales?", Speech::Topic),
        ] {
            assert_eq!(Speech::of(text, &words), speech, "{text}");
        }
        for (title, speech) in
            [("Test Stock Isolation", Speech::Topic), ("Test the Scale First", Speech::Advice)]
        {
            assert_eq!(
                [title, &title.to_uppercase()].map(|it| Speech::of_title(it, &words)),
                [speech; 2],
                "{title}"
            );
        }
    }
}
