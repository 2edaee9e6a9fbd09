//! The words that tell an instruction from a description.

use std::sync::LazyLock;

use crate::formats::handwritten::{Form, Passage};
use crate::text::markdown::{Span, spans};
use crate::text::phrases::{self, Hit, Phrases};
use crate::text::words;

/// `text/words/en.txt` explains each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum List {
    Orders,
    Verbs,
    Predicates,
    Headings,
    Absent,
    Gone,
    Elsewhere,
    Within,
    Conditions,
    Denials,
    Work,
    Forbids,
    Unless,
    Unwanted,
    Writes,
    Makes,
    Binding,
    Uses,
    Towards,
}

static PHRASES: LazyLock<Phrases<List>> = LazyLock::new(|| {
    let shared = words::of("notes").filter(|(name, _)| ["advice", "imperatives"].contains(name));
    Phrases::new(shared.chain(words::of("rules")).filter_map(|(name, entry)| {
        let list = match name {
            "advice" | "orders" => List::Orders,
            "imperatives" | "verbs" => List::Verbs,
            "predicates" => List::Predicates,
            "headings" => List::Headings,
            "absent" => List::Absent,
            "gone" => List::Gone,
            "elsewhere" => List::Elsewhere,
            "within" => List::Within,
            "conditions" => List::Conditions,
            "denials" => List::Denials,
            "work" => List::Work,
            "forbids" => List::Forbids,
            "unless" => List::Unless,
            "unwanted" => List::Unwanted,
            "binding" => List::Binding,
            "makes" => List::Makes,
            "writes" => List::Writes,
            "uses" => List::Uses,
            "towards" => List::Towards,
            _ => return None,
        };
        Some((list, entry))
    }))
});

/// The listed words in a text's prose. Each code span reads as the word `code`.
pub struct Scan {
    prose: String,
    hits: Vec<Hit<List>>,
    /// It opens as "DELETE /orders/1" does, whose verb is no order.
    is_endpoint: bool,
}

impl Scan {
    pub fn of(text: &str) -> Self {
        let prose = |span| match span {
            Span::Prose(prose) => phrases::fold(prose),
            Span::Code(_) => "code".to_owned(),
        };
        let prose: String = spans(text).into_iter().map(prose).collect();
        let is_endpoint = text.split_once(' ').is_some_and(|(method, path)| {
            ["GET", "POST", "PUT", "PATCH", "DELETE"].contains(&method)
                && path.trim_start_matches('`').starts_with('/')
        });
        Self { hits: PHRASES.find(&prose), prose, is_endpoint }
    }

    /// What stands before and after each word of `list`.
    fn around(&self, list: List) -> impl Iterator<Item = (&str, &str)> {
        let hits = self.hits.iter().filter(move |hit| hit.label == list);
        hits.map(|hit| (&self.prose[..hit.range.start], &self.prose[hit.range.end..]))
    }

    pub fn has(&self, list: List) -> bool {
        self.around(list).next().is_some()
    }

    /// Whether at most `most` words follow a word of `list`.
    pub fn has_near_end(&self, list: List, most: usize) -> bool {
        self.around(list).any(|(_, after)| after.split_whitespace().count() <= most)
    }

    pub fn starts_with(&self, list: List) -> bool {
        self.around(list).any(|(before, _)| !before.contains(char::is_alphanumeric))
    }

    pub fn ends_with(&self, list: List) -> bool {
        self.around(list).any(|(_, after)| !after.contains(char::is_alphanumeric))
    }

    /// Whether it has a word like "never", or a clause that opens with a command.
    pub fn gives_order(&self) -> bool {
        let is_subject = |after: &str| {
            let second_word_on = after.trim_start().split_once(' ').map_or(0, |(_, rest)| rest.len());
            self.hits.iter().any(|hit| {
                let left = self.prose.len() - hit.range.start;
                hit.label == List::Predicates && (second_word_on..=after.len()).contains(&left)
            })
        };
        let is_command = |(before, after): (&str, &str)| {
            let has_object =
                after.contains(char::is_alphanumeric) && !after.starts_with([':', '-', '.', '/', ',']);
            self.opens_clause(before) && has_object && !is_subject(after)
        };
        !self.is_endpoint && (self.has(List::Orders) || self.around(List::Verbs).any(is_command))
    }

    fn opens_clause(&self, before: &str) -> bool {
        let before = before.trim_end();
        // After a comma, a verb gives an order only if a condition came first; otherwise it goes on a list.
        let follows_condition = before.ends_with([',', '，'])
            && self.hits.iter().any(|hit| {
                matches!(hit.label, List::Conditions | List::Within) && hit.range.start < before.len()
            });
        !before.contains(char::is_alphanumeric)
            || before.ends_with(['.', ':', ';', '—', '–', '→', '：', '。', '；'])
            || before.ends_with(" -")
            || follows_condition
    }
}

/// Whether a passage tells the agent what to do, and does not only describe the project.
pub fn is_instruction(passage: &Passage) -> bool {
    let is_announced = |title: &str| Scan::of(title).has(List::Headings);
    match passage.form {
        Form::Command => false,
        // "Always do the following:" is no rule without what follows.
        _ if passage.text.ends_with([':', '：']) => false,
        _ if Scan::of(&passage.text).gives_order() => true,
        Form::Bullet | Form::Step => {
            is_announced(&passage.heading) || passage.introduction.as_deref().is_some_and(is_announced)
        }
        Form::Sentence | Form::TableRow => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::handwritten::passages;
    use crate::text::Document;

    #[test]
    fn instructions_are_told_from_descriptions() {
        let file = "# Shop\n\nThe shop sells tea. Test coverage is high. Wrap errors with context.\n\n\
                    - Cart, search, store pages\n- When CI is red, rebase first\n- `npm run build`: `never` minified\n\n\
                    | Case | Action |\n|-|-|\n| Secrets | Never log them |\n| Port | 3000 |\n\n\
                    ## Code style\n\n- Two spaces\n\n修改之前必须备份。\n";
        let all = passages(&Document::new(file.as_bytes()));
        let rules: Vec<_> = all.iter().filter(|it| is_instruction(it)).map(|it| it.text.as_str()).collect();
        let expected = [
            "Wrap errors with context.",
            "When CI is red, rebase first",
            "Secrets Never log them",
            "Two spaces",
            "修改之前必须备份。",
        ];
        assert_eq!(rules, expected);
    }
}
