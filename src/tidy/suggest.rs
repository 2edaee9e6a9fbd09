//! The guard that a lesson's own code spans call for. In doubt there is none.

use crate::guard::Pattern;
use crate::lesson::Guard;
use crate::rules::words::{List, Scan};
use crate::text::markdown::{Span, spans, unticked};

/// How many words may stand between "never" and what it forbids, as in "never edit files in `dist/`".
const WORDS_BETWEEN: usize = 3;
const CLAUSE_ENDS: [char; 6] = ['.', ';', ':', ',', '(', '—'];

/// `read` are commands that a reader suggested. `is_program` tells `npm` from a word such as `any`.
pub fn from(title: &str, read: &[String], is_program: &dyn Fn(&str) -> bool) -> Guard {
    let (spans, mut guard) = (spans(title), Guard::default());
    let prose = |at: Option<usize>| match at.and_then(|at| spans.get(at)) {
        Some(Span::Prose(prose)) => *prose,
        _ => "",
    };
    for (at, span) in spans.iter().enumerate() {
        let Span::Code(code) = span else { continue };
        let code = unticked(code);
        let before = Scan::of(prose(at.checked_sub(1)).rsplit(CLAUSE_ENDS).next().unwrap_or_default());
        let after = Scan::of(prose(Some(at + 1)).split(CLAUSE_ENDS).next().unwrap_or_default());
        if !before.has_near_end(List::Forbids, WORDS_BETWEEN) || after.has(List::Unless) {
            continue;
        }
        let program = code.split(' ').next().unwrap_or_default();
        if program == code && code.contains(['/', '.', '*']) && before.has(List::Within) {
            guard.paths.push(code.strip_suffix('/').map_or(code.to_owned(), |dir| format!("{dir}/**")));
        } else if is_program(program) {
            guard.commands.push(code.to_owned());
        }
    }
    if guard.is_empty() {
        guard.commands = read.to_vec();
    }
    guard.commands.retain(|command| Pattern::validate(command).is_ok());
    guard
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suggested(title: &str) -> Vec<String> {
        let guard = from(title, &[], &|name| ["git", "npm", "pnpm"].contains(&name));
        [guard.commands, guard.paths].concat()
    }

    #[test]
    fn what_a_lesson_forbids_is_suggested() {
        assert_eq!(suggested("Never run `git push --force`"), ["git push --force"]);
        assert_eq!(suggested("Use `pnpm install`, not `npm install`."), ["npm install"]);
        assert_eq!(suggested("Use `pnpm` instead of `npm`"), ["npm"]);
        assert_eq!(suggested("Do not edit files in `generated/` by hand"), ["generated/**"]);
    }

    #[test]
    fn what_is_advised_or_only_sometimes_forbidden_is_not() {
        for title in [
            "Always run `pnpm test`",
            "Never run `git push` without the tests",
            "Never use `any`",
            "Do not guess: run `git status`",
            "Never read `.env`",
        ] {
            assert_eq!(suggested(title), [""; 0], "{title}");
        }
    }
}
