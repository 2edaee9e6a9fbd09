//! Matches a lesson's `paths` as `.gitignore` would.

use globset::{GlobBuilder, GlobMatcher};
use rustc_hash::FxHashMap;

const SPECIAL: [char; 7] = ['*', '?', '[', ']', '{', '}', '\\'];

/// How many of a task's words are tried as paths.
const MENTIONS: usize = 50;

/// Remembers each pattern that it has compiled.
#[derive(Default)]
pub struct Globs<'a>(FxHashMap<&'a str, Option<GlobMatcher>>);

impl<'a> Globs<'a> {
    /// The first of `paths` that one of `patterns` covers.
    pub fn first<'p>(&mut self, patterns: &'a [String], paths: &[&'p str]) -> Option<&'p str> {
        paths.iter().copied().find(|path| patterns.iter().any(|pattern| self.covers(pattern, path)))
    }

    /// Whether `pattern` names `path` or a folder above it, or begins inside the folder `path`.
    fn covers(&mut self, pattern: &'a str, path: &str) -> bool {
        let pattern = pattern.trim_start_matches("./").trim_matches('/');
        if path.is_empty() || pattern.strip_prefix(path).is_some_and(|rest| rest.starts_with('/')) {
            return true;
        }
        // Compiling is dear, and most patterns are ruled out by their two ends.
        let mut ends = pattern.split(SPECIAL).next().into_iter().chain(pattern.rsplit(SPECIAL).next());
        if !ends.all(|end| path.contains(end.trim_matches('/'))) {
            return false;
        }
        let glob = self.0.entry(pattern).or_insert_with(|| {
            let anywhere = if pattern.contains('/') { "" } else { "**/" };
            let glob = GlobBuilder::new(&format!("{anywhere}{pattern}")).literal_separator(true).build();
            Some(glob.ok()?.compile_matcher())
        });
        let mut upwards = path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]);
        glob.as_ref().is_some_and(|glob| upwards.any(|path| glob.is_match(path)))
    }
}

/// The words of a task that look like paths.
pub fn mentioned(task: &str) -> Vec<&str> {
    let words = task.split(|c: char| c.is_whitespace() || "`'\"()<>,;:@".contains(c));
    let words = words.map(|word| word.trim_end_matches(['.', '!', '?']).trim_start_matches("./"));
    let paths = words.filter(|word| word.contains(['/', '.'])).map(|word| word.trim_end_matches('/'));
    paths.filter(|path| !path.is_empty()).take(MENTIONS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_cover_what_gitignore_would() {
        for (pattern, path, is_covered) in [
            ("*.sql", "db/up/1.sql", true),
            ("src/*.rs", "src/a.rs", true),
            ("src/*.rs", "src/deep/a.rs", false),
            ("src/**/*.{ts,tsx}", "src/a.tsx", true),
            ("./src/api/", "src/api/v1/a.rs", true),
            ("src/api", "src/apiary.rs", false),
            ("src/api/**", "src/api", true),
            ("Dockerfile", "web/Dockerfile", true),
            ("[broken", "a", false),
        ] {
            assert_eq!(Globs::default().covers(pattern, path), is_covered, "{pattern} {path}");
        }
    }

    #[test]
    fn paths_are_read_out_of_prose() {
        assert_eq!(mentioned("Fix `./src/a.rs:12`, then docs/. Thanks."), ["src/a.rs", "docs"]);
    }
}
