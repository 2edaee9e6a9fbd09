//! The names of defects, and the commit messages that close them.

use crate::text::wording;

const MAX_CHARS: usize = 200;

/// The words with which GitHub or GitLab closes an issue. GitLab's "implement" is left out, since
/// what is implemented is no defect.
const CLOSING: [&str; 12] = [
    "close",
    "closes",
    "closed",
    "closing",
    "fix",
    "fixes",
    "fixed",
    "fixing",
    "resolve",
    "resolves",
    "resolved",
    "resolving",
];

/// Below this line, `git commit --verbose` shows the diff.
const SCISSORS: &str = " ------------------------ >8 ------------------------";

/// A defect's name as it is stored: `12`, `#12` and `GH-12` are `#12`, and an issue's address is
/// `owner/name#12`. Any other name stays as it is typed.
pub fn name(typed: &str) -> Result<String, String> {
    let typed = wording::clean(typed);
    match typed.chars().count() {
        0 => Err("the issue has no name".to_owned()),
        1..=MAX_CHARS => {
            Ok(number(&typed).map(|it| format!("#{it}")).or_else(|| reference(&typed)).unwrap_or(typed))
        }
        _ => Err(format!("an issue's name is longer than the limit of {MAX_CHARS} characters")),
    }
}

/// Two names with one key are one defect.
pub fn key(name: &str) -> String {
    name.to_lowercase()
}

/// The issues that a commit message closes, each once.
pub fn closed_by(message: &str) -> Vec<String> {
    let lines = message.lines().take_while(|line| !line.ends_with(SCISSORS));
    let mut issues = Vec::new();
    // Git drops its own comments, which quote branch and file names, after the hook has run.
    for line in lines.filter(|line| !line.starts_with("# ") && !line.starts_with("#\t")) {
        let mut is_closing = false;
        for word in line.split([' ', '\t', ',']).filter(|word| !word.is_empty()) {
            let word = word.trim_matches(|c: char| !c.is_alphanumeric() && c != '#');
            let word_in_lower = word.to_lowercase();
            match reference(word).filter(|_| is_closing) {
                Some(issue) if !issues.contains(&issue) => issues.push(issue),
                Some(_) => {}
                None if matches!(&*word_in_lower, "and" | "issue" | "issues") => {}
                None => is_closing = CLOSING.contains(&&*word_in_lower),
            }
        }
    }
    issues
}

/// A word that a forge takes for an issue, as `name` would store it.
fn reference(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    if let Some((_, address)) = word.split_once("://") {
        let (project, rest) = address.split_once('/')?.1.split_once("/issues/")?;
        return Some(format!(
            "{}#{}",
            project.trim_end_matches("/-"),
            number(rest.split(['#', '?', '/']).next()?)?
        ));
    }
    let (project, digits) = word.split_once('#').or_else(|| Some(("", word.strip_prefix("gh-")?)))?;
    (project.is_empty() || project.contains('/')).then_some(format!("{project}#{}", number(digits)?))
}

fn number(digits: &str) -> Option<u64> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_of_an_issue_are_one_name() {
        for (typed, stored) in [
            ("12", "#12"),
            (" #012 ", "#12"),
            ("GH-12", "#12"),
            ("Acme/Shop#12", "acme/shop#12"),
            ("https://github.com/acme/shop/issues/12#issuecomment-5", "acme/shop#12"),
            ("https://gitlab.com/acme/web/shop/-/issues/12", "acme/web/shop#12"),
            ("SHOP-12", "SHOP-12"),
        ] {
            assert_eq!(name(typed).unwrap(), stored);
        }
        assert!(name(" ").is_err() && name(&"x".repeat(201)).is_err());
    }

    #[test]
    fn a_message_closes_the_issues_that_follow_a_closing_word() {
        for (message, closed) in [
            ("Fixes #12", &["#12"][..]),
            ("Open the export (CLOSES: #12).\r\n\r\nresolved acme/shop#3", &["#12", "acme/shop#3"]),
            ("Fixes issues #1, #2 and GH-3; see #4. Fixes #1", &["#1", "#2", "#3"]),
            ("Fix https://github.com/acme/shop/issues/7.", &["acme/shop#7"]),
            ("Fix 3 typos, as in #12", &[]),
            ("Add a prefix #12\n\nRefs #13", &[]),
            ("Tidy\n# Fixes #12\n# ------------------------ >8 ------------------------\n+Fixes #13", &[]),
        ] {
            assert_eq!(closed_by(message), closed, "{message}");
        }
    }
}
