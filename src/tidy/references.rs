//! The paths, package scripts and make targets that a line names.

use crate::text::markdown::{Span, spans, unticked};

/// The endings by which a word is known for a file. Without a list, `user.name` would be one.
const EXTENSIONS: &str = "md mdx mdc txt rst adoc json jsonc jsonl yaml yml toml ini cfg conf xml csv lock sql \
    graphql proto prisma tf nix gradle cmake mk sh bash zsh ps1 bat js jsx mjs cjs ts tsx mts cts vue svelte astro \
    html css scss py pyi ipynb rb erb php go rs c h cc cpp hpp cs java kt kts scala swift dart ex exs erl hs ml clj \
    lua zig pkl gd";

/// A name with one of these among its words stands for any name.
const PLACEHOLDERS: &str = "foo bar baz qux xxx xx x n nn nnn nnnn xxxx xyz abc my your some name path \
    filename newfile";

/// What pnpm, Yarn and Bun do themselves, whatever scripts there are.
const BUILT_IN: &str = "add audit bin build cache config create dedupe deploy dlx doctor env exec fetch i import \
    info init install link list ls outdated pack patch pm prune publish rebuild remove rm root setup store test \
    unlink up update upgrade version why workspace workspaces x";

/// What is run by these names is a script of the package, and no installed program.
const USUAL_SCRIPTS: &str =
    "typecheck type-check lint format check dev e2e coverage clean generate preview release";

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub kind: Kind,
    /// As it is written, without a line number or an anchor.
    pub name: String,
    /// Where it begins in the text.
    pub at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Path,
    /// The address of a link, or an import: these are meant to be opened.
    Link,
    /// A file that a command runs.
    Program,
    Script,
    /// After `pnpm`, `yarn` or `bun`, which also run installed programs.
    ScriptOrProgram,
    MakeTarget,
}

impl Kind {
    pub fn is_path(self) -> bool {
        matches!(self, Self::Path | Self::Link | Self::Program)
    }
}

/// The references in a lesson's text. With `is_command`, all of it is read as code.
pub fn find(text: &str, is_command: bool) -> Vec<Reference> {
    let (mut found, mut at) = (Vec::new(), 0);
    for span in if is_command { vec![Span::Code(text)] } else { spans(text) } {
        let (Span::Code(part) | Span::Prose(part)) = span;
        let named = match span {
            Span::Code(code) => in_code(unticked(code), is_command),
            Span::Prose(prose) => prose.split([' ', '，', '。', '、', '：']).filter_map(in_prose).collect(),
        };
        for (kind, name) in named {
            found.push(Reference { kind, name: name.to_owned(), at: at + part.find(name).unwrap_or(0) });
        }
        at += part.len();
    }
    found
}

/// In prose, "and/or" and "Node.js" are words, so a path needs a folder and an ending, or a mark.
fn in_prose(word: &str) -> Option<(Kind, &str)> {
    let word = word.trim_end_matches(['.', ',', ';', ':', '!', '?']);
    if let Some(import) = word.strip_prefix('@') {
        return path(import).filter(|path| path.ends_with(".md")).map(|path| (Kind::Link, path));
    }
    // Flattening puts a link's address in brackets after its words.
    let in_brackets = word.strip_prefix('(').and_then(|word| word.strip_suffix(')'));
    let name = path(in_brackets.unwrap_or(word.trim_matches(['(', ')', '"', '\''])))?;
    match in_brackets {
        Some(_) if name.ends_with(".md") || name.starts_with('.') && name.contains('/') => {
            Some((Kind::Link, name))
        }
        _ => {
            (name.contains('/') && (has_extension(name) || name.ends_with('/'))).then_some((Kind::Path, name))
        }
    }
}

fn in_code(code: &str, is_command: bool) -> Vec<(Kind, &str)> {
    if !code.contains(' ') && !is_command {
        let kind = if code.starts_with("./") && code.ends_with(".sh") { Kind::Program } else { Kind::Path };
        return path(code).map(|name| (kind, name)).into_iter().collect();
    }
    let mut found = Vec::new();
    let code = code.split(" #").next().unwrap_or_default().trim_start_matches("$ ");
    for command in code.split(['&', '|', ';']) {
        let words: Vec<_> = command.split_whitespace().skip_while(|word| word.contains('=')).collect();
        // In a fence, such a line mostly shows how to run any one test.
        let test = words
            .iter()
            .filter_map(|word| path(word))
            .find(|name| !is_command && name.contains('/') && is_test(name));
        found.extend(run_by(&words).into_iter().chain(test.map(|name| (Kind::Path, name))));
    }
    found
}

/// A command that names a test means to run it.
fn is_test(name: &str) -> bool {
    let file = name.rsplit('/').next().unwrap_or(name);
    has_extension(file)
        && (file.starts_with("test_")
            || [".test.", ".spec.", "_test."].iter().any(|mark| file.contains(mark)))
}

/// What a simple command runs. Its other arguments may be outputs or samples, and are left alone.
fn run_by<'a>(words: &[&'a str]) -> Option<(Kind, &'a str)> {
    let script = |name: &'a str| path(name).filter(|name| name.contains('/') && has_extension(name));
    let (kind, name) = match *words {
        ["npm" | "pnpm", "run" | "run-script", name, ..] => (Kind::Script, name),
        ["yarn" | "bun", "run", name, ..] | ["pnpm" | "yarn" | "bun", name, ..]
            if is_in(USUAL_SCRIPTS, name) =>
        {
            (Kind::Script, name)
        }
        ["yarn" | "bun", "run", name, ..] if !name.contains('/') => (Kind::ScriptOrProgram, name),
        ["pnpm" | "yarn" | "bun", name, ..]
            if !name.contains('/') && name != "run" && !is_in(BUILT_IN, name) =>
        {
            (Kind::ScriptOrProgram, name)
        }
        ["make", name, ..] if !words.contains(&"-C") && !words.contains(&"-f") => (Kind::MakeTarget, name),
        ["sh" | "bash" | "node" | "python" | "python3" | "ruby" | "tsx" | "source", name, ..]
        | ["uv", "run", "python", name, ..]
        | ["uv" | "bun" | "go" | "deno", "run", name, ..]
        | ["npx", "tsx", name, ..]
        | ["bun", name, ..] => return script(name).map(|name| (Kind::Program, name)),
        [name, ..] if name.starts_with("./") || name.ends_with(".sh") => {
            return script(name).map(|name| (Kind::Program, name));
        }
        _ => return None,
    };
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.ends_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || ":-_".contains(c));
    let is_placeholder = is_placeholder(name) || ["script", "target", "command"].contains(&name);
    let kind = if kind == Kind::ScriptOrProgram && name.contains(':') { Kind::Script } else { kind };
    (is_plain && !is_placeholder).then_some((kind, name))
}

/// `word` without a line number or an anchor, if it can be a path in the repository.
fn path(word: &str) -> Option<&str> {
    let name = word.split(['#', ':']).next().filter(|name| has_extension(name) || *name == word)?;
    let is_plain =
        name.chars().all(|c| c.is_alphanumeric() || "._-/()+".contains(c)) && !name.contains("...");
    let first = name.split('/').next().unwrap_or_default();
    let is_host = name.contains('/') && !first.starts_with('.') && first.contains('.');
    let is_ending =
        name.strip_prefix('.').is_some_and(|rest| !rest.contains('/')) || name.starts_with(['-', '/']);
    let is_balanced = name.matches('(').count() == name.matches(')').count();
    // "a.md/b.md" offers a choice.
    let is_choice = name.rsplit('/').skip(1).any(has_extension);
    let is_named = name.contains(char::is_alphabetic) && (name.contains('/') || has_extension(name));
    (is_plain && is_balanced && is_named && !is_host && !is_ending && !is_choice && !word.contains("//"))
        .then_some(name)
}

pub fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| is_in(EXTENSIONS, extension))
}

/// Whether it names a file that programs and agents write as they work.
pub fn is_data(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| is_in("md txt json jsonl csv", extension))
}

/// Whether a name such as `src/MyComponent.tsx` or `path/to/file` stands for any name.
pub fn is_placeholder(name: &str) -> bool {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    // Nobody types a time stamp into a rule, but to show its form.
    let is_stamp = |word: &str| {
        word.starts_with("yyyy") || word.len() >= 8 && word.bytes().all(|it| it.is_ascii_digit())
    };
    spaced
        .to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| is_in(PLACEHOLDERS, word) || is_stamp(word))
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<String> {
        find(text, false).into_iter().map(|it| format!("{:?} {}", it.kind, it.name)).collect()
    }

    #[test]
    fn paths_links_scripts_and_targets_are_found() {
        let text = "See `src/a.rs:12`, docs/b.md and the guide (guide.md#top), then @c.md. Run \
                    `CI=1 npm run lint:all && make docs`, `pnpm vitest` and `bash tools/d.sh out/e.txt`.";
        let expected = [
            "Path src/a.rs",
            "Path docs/b.md",
            "Link guide.md",
            "Link c.md",
            "Script lint:all",
            "MakeTarget docs",
            "ScriptOrProgram vitest",
            "Program tools/d.sh",
        ];
        assert_eq!(found(text), expected);
    }

    #[test]
    fn addresses_globs_placeholders_and_plain_words_are_not() {
        let text = "Use Node.js and/or `https://a.io/b.md`, `a.io/b.md`, `src/**/*.ts`, `src/<name>.ts`, \
                    `~/.zshrc`, `/etc/a.conf`, `$HOME/a.sh`, `@scope/pkg`, `.test.ts`, `user.name`, \
                    `pnpm install`, `npm run <script>`; make sure of it.";
        assert_eq!(found(text), [""; 0]);
    }
}
