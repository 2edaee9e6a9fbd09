//! The front matter by which a rule file tells its client to load it for some paths only.

use super::{block, handwritten};
use crate::error::Flaw;
use crate::lesson::Id;
use crate::text::{Content, Document, decode, lines_at};

/// A client's kind of rule file for some paths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Claude,
    Cursor,
    Copilot,
}

/// When a client loads a rule file.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(tag = "when", content = "for", rename_all = "kebab-case")]
pub enum Scope {
    Always,
    /// For work in this folder or below it.
    Folder(String),
    /// For work on a file that matches one of these globs.
    Paths(Vec<String>),
    /// Only when the agent or a person asks for it.
    OnRequest,
}

impl Scope {
    /// Whether a file with this scope is certainly loaded whenever one with `other` is.
    pub fn includes(&self, other: &Self) -> bool {
        let is_below = |path: &str, dir: &str| {
            path.strip_prefix(dir).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        match (self, other) {
            (Self::Always, _) => true,
            (Self::Folder(dir), Self::Folder(other)) => is_below(other, dir),
            (Self::Paths(globs), Self::Paths(others)) => others.iter().all(|glob| globs.contains(glob)),
            _ => false,
        }
    }
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Claude, Self::Cursor, Self::Copilot];

    /// The format of the file at `path`, if it lies where such files do.
    pub fn of(path: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| {
            let (dir, suffix) = format.place();
            path.strip_prefix(dir).is_some_and(|rest| rest.starts_with('/') && rest.ends_with(suffix))
        })
    }

    /// The folder of such files, and how their names end.
    pub fn place(self) -> (&'static str, &'static str) {
        match self {
            Self::Claude => (".claude/rules", ".md"),
            Self::Cursor => (".cursor/rules", ".mdc"),
            Self::Copilot => (".github/instructions", ".instructions.md"),
        }
    }

    fn key(self) -> &'static str {
        match self {
            Self::Claude => "paths",
            Self::Cursor => "globs",
            Self::Copilot => "applyTo",
        }
    }

    /// The scope that a file's front matter gives it.
    pub fn scope(self, front_matter: &str) -> Scope {
        let globs = values(front_matter, self.key());
        let is_everything = globs.iter().any(|glob| ["**", "**/*"].contains(&glob.as_str()));
        let always_applies = self == Self::Cursor && values(front_matter, "alwaysApply") == ["true"];
        match self {
            _ if is_everything || always_applies => Scope::Always,
            _ if !globs.is_empty() => Scope::Paths(globs),
            Self::Claude => Scope::Always,
            Self::Cursor | Self::Copilot => Scope::OnRequest,
        }
    }

    /// The keys that make a file load for `globs`, or for every task if there are none.
    fn keys(self, globs: &[String]) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        // The two formats that part globs by commas would part `{a,b}` too.
        let joined = || globs.iter().flat_map(|glob| expand_braces(glob)).collect::<Vec<_>>().join(",");
        match (self, globs.is_empty()) {
            (Self::Claude, true) => String::new(),
            (Self::Claude, false) => {
                globs.iter().fold("paths:\n".to_owned(), |keys, glob| format!("{keys}  - {}\n", quoted(glob)))
            }
            (Self::Cursor, true) => "alwaysApply: true\n".to_owned(),
            // Cursor takes quotes for part of the glob.
            (Self::Cursor, false) => format!("globs: {}\nalwaysApply: false\n", joined()),
            (Self::Copilot, true) => "applyTo: \"**\"\n".to_owned(),
            (Self::Copilot, false) => format!("applyTo: {}\n", quoted(&joined())),
        }
    }

    /// The file once it loads for the lesson `id`, which has `globs`. A file that holds other rules
    /// too is only ever widened, since narrowing it would take them from tasks that had them.
    pub fn cover(self, file: Option<&[u8]>, id: Id, globs: &[String]) -> Result<Content, Flaw> {
        let bytes = file.unwrap_or_default();
        let document = block::editable(bytes)?;
        let front_matter = document.front_matter.as_deref().unwrap_or_default();
        let is_shared = !handwritten::passages(&document).is_empty()
            || block::lines(bytes)?.iter().any(|line| line.id != Some(id));
        let wanted = match self.scope(front_matter) {
            _ if !is_shared => globs.to_vec(),
            Scope::Always => return Ok(Some(bytes.to_vec())),
            Scope::Paths(_) if globs.is_empty() => return Ok(Some(bytes.to_vec())),
            Scope::Paths(mut known) => {
                let is_known = |glob: &&String| {
                    known.contains(glob) || expand_braces(glob).iter().all(|part| known.contains(part))
                };
                let new: Vec<_> = globs.iter().filter(|glob| !is_known(glob)).cloned().collect();
                if new.is_empty() {
                    return Ok(Some(bytes.to_vec()));
                }
                known.extend(new);
                known
            }
            Scope::Folder(_) | Scope::OnRequest => globs.to_vec(),
        };
        Ok(Some(self.with_keys(&document, bytes, self.keys(&wanted))))
    }

    /// Replaces our keys in the front matter, and keeps all others.
    fn with_keys(self, document: &Document<'_>, bytes: &[u8], keys: String) -> Vec<u8> {
        let mark = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let Some((yaml, _)) = crate::text::front_matter::split(&decode(bytes)) else {
            let front_matter = if keys.is_empty() { keys } else { format!("---\n{keys}---\n") };
            return document.splice(vec![(mark..mark, front_matter)]);
        };
        let (start, end) = (mark + yaml.start, mark + yaml.end);
        let text = document.front_matter.as_deref().unwrap_or_default();
        let ours = [self.key()].into_iter().chain((self == Self::Cursor).then_some("alwaysApply"));
        let old = ours.filter_map(|key| entry(text, key));
        let mut edits: Vec<_> = old.map(|it| (start + it.start..start + it.end, String::new())).collect();
        edits.push((end..end, keys));
        document.splice(edits)
    }
}

/// The lines of one top-level key. Cursor's bare globs are not YAML, so no YAML parser is used.
fn entry(front_matter: &str, key: &str) -> Option<std::ops::Range<usize>> {
    let has_key = |line: &str| line.strip_prefix(key).is_some_and(|rest| rest.trim_start().starts_with(':'));
    let mut lines = lines_at(front_matter).skip_while(|(_, line)| !has_key(line));
    let (start, _) = lines.next()?;
    let next = lines.find(|(_, line)| !line.starts_with([' ', '\t', '-', ']']));
    Some(start..next.map_or(front_matter.len(), |(at, _)| at))
}

/// A key's values, whether they are a list, in brackets or parted by commas.
fn values(front_matter: &str, key: &str) -> Vec<String> {
    let written = entry(front_matter, key).and_then(|range| front_matter[range].split_once(':'));
    let lines = written.into_iter().flat_map(|(_, value)| value.lines());
    let mut values = Vec::new();
    for line in lines.map(|line| line.split(" #").next().unwrap_or_default().trim()) {
        let line = line.strip_prefix("- ").unwrap_or(line);
        let line = line.strip_prefix('[').map_or(line, |inner| inner.strip_suffix(']').unwrap_or(inner));
        let mut depth = 0;
        let parts = line.split(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == ',' && depth == 0
        });
        values.extend(parts.map(|part| part.trim().trim_matches(['"', '\'']).to_owned()));
    }
    values.retain(|value| !["", "]", "null"].contains(&value.as_str()));
    values
}

/// `*.{ts,tsx}` as `*.ts` and `*.tsx`. A glob with more alternatives than any person means stays whole.
fn expand_braces(glob: &str) -> Vec<String> {
    const MOST_COMMAS: usize = 12;
    let group = glob.split_once('}').and_then(|(head, tail)| Some((head.rsplit_once('{')?, tail)));
    match group.filter(|_| glob.matches(',').count() <= MOST_COMMAS) {
        Some(((head, choices), tail)) => {
            choices.split(',').flat_map(|choice| expand_braces(&format!("{head}{choice}{tail}"))).collect()
        }
        None => vec![glob.to_owned()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cover(format: Format, file: &str, globs: &[&str]) -> String {
        let globs: Vec<_> = globs.iter().map(|glob| (*glob).to_owned()).collect();
        String::from_utf8(format.cover(Some(file.as_bytes()), Id::of("a"), &globs).unwrap().unwrap()).unwrap()
    }

    #[test]
    fn each_format_gets_its_own_key() {
        let globs = ["api/**", "*.{ts,tsx}"];
        assert_eq!(
            cover(Format::Claude, "", &globs),
            "---\npaths:\n  - \"api/**\"\n  - \"*.{ts,tsx}\"\n---\n"
        );
        assert_eq!(
            cover(Format::Cursor, "", &globs),
            "---\nglobs: api/**,*.ts,*.tsx\nalwaysApply: false\n---\n"
        );
        assert_eq!(cover(Format::Copilot, "", &globs), "---\napplyTo: \"api/**,*.ts,*.tsx\"\n---\n");
    }

    #[test]
    fn a_file_with_other_rules_is_widened_and_never_narrowed() {
        let file = "---\r\npaths: [web/**]\r\ntitle: Web\r\n---\r\n- Use tabs\r\n";
        let widened =
            "---\r\ntitle: Web\r\npaths:\r\n  - \"web/**\"\r\n  - \"api/**\"\r\n---\r\n- Use tabs\r\n";
        assert_eq!(cover(Format::Claude, file, &["api/**"]), widened);
        assert_eq!(cover(Format::Claude, file, &["web/**"]), file);
        assert_eq!(cover(Format::Claude, "- Use tabs\n", &["api/**"]), "- Use tabs\n");
    }

    #[test]
    fn scopes_are_read_as_people_write_them() {
        let paths = Scope::Paths(vec!["*.{ts,tsx}".to_owned(), "api/**".to_owned()]);
        for written in ["globs: *.{ts,tsx}, api/**\n", "globs:\n- '*.{ts,tsx}'\n- api/** # ours\nx: y\n"] {
            assert_eq!(Format::Cursor.scope(written), paths);
        }
        assert_eq!(Format::Cursor.scope("globs: api/**\nalwaysApply: true\n"), Scope::Always);
        assert_eq!(Format::Cursor.scope("description: Forms\nglobs:\n"), Scope::OnRequest);
        assert_eq!(Format::Claude.scope(""), Scope::Always);
    }
}
