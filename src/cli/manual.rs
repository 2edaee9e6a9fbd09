//! The reference to every command, drawn from its arguments: the manual page, and docs/commands.md.

use clap::{Arg, Command};
use roff::{Roff, bold, roman};

use super::help;

const EXIT_CODES: [(&str, &str); 3] = [
    ("0", "Done, also when there was nothing to do"),
    ("1", "Refused, or problems were found"),
    ("2", "Wrong usage"),
];

const VARIABLES: [(&str, &str); 6] = [
    ("LESSONS_HOME", "The folder of your own lessons, which -g works on"),
    ("LESSONS_RUN", "The default of --run"),
    ("LESSONS_NOW", "An RFC 3339 time that replaces the clock"),
    ("NO_COLOR", "Turns colour off; it is on only for a terminal"),
    ("COLUMNS", "The width that text is fitted to, in place of the terminal's"),
    ("VISUAL, EDITOR", "The editor that `review` opens"),
];

/// What the reference says of one command.
struct Entry {
    name: String,
    usage: String,
    /// Paragraphs.
    about: Vec<String>,
    /// Each as it is typed, and what it means.
    arguments: Vec<(String, String)>,
    /// The end of its help, with its lines as they are.
    examples: String,
}

impl Entry {
    /// `command` is built, so it has inherited the global options. Only the root lists them.
    fn of(command: &Command) -> Self {
        let is_root = command.get_name() == "lessons";
        let is_own =
            |arg: &&Arg| !arg.is_hide_set() && (is_root || !arg.is_global_set() && arg.get_id() != "help");
        let about = command.get_long_about().or(command.get_about()).unwrap_or_default().to_string();
        let sentence = |text: &str| format!("{}.", text.trim().trim_end_matches('.').replace('\n', " "));
        let usage = command.clone().render_usage().to_string();
        let usage: Vec<_> = usage.trim_start_matches("Usage:").lines().map(str::trim).collect();
        Self {
            name: command.get_name().to_owned(),
            usage: usage.join("\n"),
            about: about.split("\n\n").map(sentence).collect(),
            arguments: command.get_arguments().filter(is_own).map(argument).collect(),
            examples: command.get_after_help().unwrap_or_default().to_string(),
        }
    }
}

fn argument(arg: &Arg) -> (String, String) {
    let short = arg.get_short().filter(|_| arg.get_long().is_some());
    let typed = short.map_or_else(|| arg.to_string(), |short| format!("-{short}, {arg}"));
    let mut meaning =
        arg.get_long_help().or(arg.get_help()).unwrap_or_default().to_string().replace('\n', " ");
    if arg.get_action().takes_values() {
        let values: Vec<_> =
            arg.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
        if !values.is_empty() {
            meaning += &format!(" [one of: {}]", values.join(", "));
        }
        if let [default] = arg.get_default_values() {
            meaning += &format!(" [default: {}]", default.to_string_lossy());
        }
    }
    (typed, meaning.trim().to_owned())
}

/// The program's own entry, and its commands by group.
fn entries() -> (Entry, Vec<(&'static str, Vec<Entry>)>) {
    let mut root = help::command();
    root.build();
    let groups =
        help::groups(&root).map(|(title, commands)| (title, commands.into_iter().map(Entry::of).collect()));
    (Entry::of(&root), groups.collect())
}

/// `lessons(1)`, as roff.
pub fn page() -> String {
    let (root, groups) = entries();
    let mut page = Roff::new();
    page.control("TH", ["LESSONS", "1", "\"\"", concat!("lessons ", env!("CARGO_PKG_VERSION"))]);
    page.control("SH", ["NAME"]).text([roman(format!("lessons - {}", root.about[0].trim_end_matches('.')))]);
    describe(page.control("SH", ["SYNOPSIS"]), &root);
    for (title, entries) in groups {
        page.control("SH", [title.to_uppercase().as_str()]);
        for entry in entries {
            describe(page.control("SS", [format!("lessons {}", entry.name).as_str()]), &entry);
        }
    }
    for (title, terms) in [("EXIT STATUS", &EXIT_CODES[..]), ("ENVIRONMENT", &VARIABLES[..])] {
        page.control("SH", [title]);
        terms.iter().for_each(|(term, meaning)| define(&mut page, term, meaning));
    }
    page.render()
}

fn describe(page: &mut Roff, entry: &Entry) {
    let verbatim = |page: &mut Roff, text: &str| {
        page.control("PP", []).control("nf", []).text([roman(text)]).control("fi", []);
    };
    verbatim(page, &entry.usage);
    for paragraph in &entry.about {
        page.control("PP", []).text([roman(paragraph)]);
    }
    entry.arguments.iter().for_each(|(typed, meaning)| define(page, typed, meaning));
    verbatim(page, &entry.examples);
}

fn define(page: &mut Roff, term: &str, meaning: &str) {
    page.control("TP", []).text([bold(term)]).text([roman(meaning)]);
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::edge::env;

    const REWRITE: &str = "LESSONS_REWRITE_DOCS";

    fn table<'a>(heads: &str, rows: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
        let row = |(term, meaning): (&str, &str)| {
            format!("| `{}` | {} |\n", term.replace('|', "\\|"), prose(meaning).replace('|', "\\|"))
        };
        format!("| {heads} |\n|---|---|\n{}\n", rows.into_iter().map(row).collect::<String>())
    }

    /// Outside code spans, Markdown would take `<ID>` for a tag.
    fn prose(text: &str) -> String {
        let parts = text.split('`').enumerate();
        let parts =
            parts.map(|(at, part)| if at % 2 == 0 { part.replace('<', "\\<") } else { part.to_owned() });
        parts.collect::<Vec<_>>().join("`")
    }

    fn section(entry: &Entry) -> String {
        let mut text = format!("```\n{}\n```\n\n{}\n\n", entry.usage, prose(&entry.about.join("\n\n")));
        if !entry.arguments.is_empty() {
            text += &table(
                "Argument | Meaning",
                entry.arguments.iter().map(|(typed, meaning)| (&**typed, &**meaning)),
            );
        }
        text + &format!("```\n{}\n```\n\n", entry.examples)
    }

    fn reference() -> String {
        let (root, groups) = entries();
        let mut text = format!(
            "# Commands\n\n<!-- Generated from the argument definitions: {REWRITE}=1 cargo test --lib manual -->\n\n"
        );
        text += &section(&root);
        text += "| Group | Commands |\n|---|---|\n";
        for (title, entries) in &groups {
            let links: Vec<_> = entries.iter().map(|it| format!("[`{0}`](#lessons-{0})", it.name)).collect();
            text += &format!("| {title} | {} |\n", links.join(", "));
        }
        text += "\n";
        for (title, entries) in &groups {
            text += &format!("## {title}\n\n");
            text.extend(
                entries.iter().map(|entry| format!("### lessons {}\n\n{}", entry.name, section(entry))),
            );
        }
        text += &format!("## Exit codes\n\n{}", table("Code | Meaning", EXIT_CODES));
        text += &format!("## Environment\n\n{}", table("Variable | Meaning", VARIABLES));
        text.trim_end().to_owned() + "\n"
    }

    #[test]
    fn the_command_reference_is_current() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/commands.md");
        if env::var(REWRITE).is_some() {
            std::fs::write(&path, reference()).unwrap();
        }
        let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        assert!(
            committed == reference(),
            "docs/commands.md is stale: run `{REWRITE}=1 cargo test --lib manual`"
        );
    }
}
