//! The first page of help, and the list of all commands, grouped by who runs them.

use clap::builder::styling::Styles;
use clap::{Command, CommandFactory};

use super::table::{self, Overflow};
use super::{Cli, console};

/// What a newcomer needs, in the order of use.
const FIRST: [(&str, &[&str]); 1] = [(
    "Commands",
    &[
        "init", "status", "scan", "reflect", "review", "add", "edit", "tidy", "note", "show", "report",
        "doctor",
    ],
)];
const GROUPS: [(&str, &[&str]); 6] = [
    ("For agents: write down and recall", &["note", "find", "link", "inject", "vote", "dead-end"]),
    ("For agents: measure and propose", &["outcome", "close", "reflect", "scan", "propose", "maintain"]),
    (
        "For operators: decide",
        &["review", "approve", "reject", "retire", "edit", "add", "tidy", "forget", "pr", "sync"],
    ),
    ("For operators: see", &["status", "list", "show", "log", "audit", "report"]),
    ("Set-up", &["init", "install", "doctor", "completions"]),
    ("For machines: hooks, CI and MCP clients", &["check", "enforce", "hook", "mcp"]),
];

/// Help is no wider than this, however wide the terminal.
const WIDEST: usize = 110;

/// The command line, with its help.
pub fn command() -> Command {
    listing(&FIRST)
}

/// The same, with every command in its help.
pub fn with_all_commands() -> Command {
    listing(&GROUPS)
}

fn listing(groups: &'static [(&'static str, &'static [&'static str])]) -> Command {
    let root = Cli::command().max_term_width(WIDEST);
    let styles = Styles::default();
    let (heading, literal) = (styles.get_header(), styles.get_literal());
    let room = console::columns().map_or(WIDEST, |columns| columns.min(WIDEST));
    let mut built = root.clone();
    built.build();
    let widest = root.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    // clap can put all commands under one heading only, so the list is laid out here.
    let mut listing = String::new();
    for (title, commands) in found(&built, groups) {
        listing += &format!("{heading}{title}{heading:#}\n");
        for command in commands {
            let (name, about) = (command.get_name(), command.get_about().unwrap_or_default().to_string());
            let lines = table::layout(&[vec![format!("{name:widest$}"), about]], 2, room, Overflow::Wrap);
            listing += &(lines.join("\n").replacen(name, &format!("{literal}{name}{literal:#}"), 1) + "\n");
        }
        listing.push('\n');
    }
    root.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{listing}{heading}Options{heading:#}\n{{options}}{{after-help}}"
    ))
}

/// Each heading, with its commands.
pub fn groups(root: &Command) -> impl Iterator<Item = (&'static str, Vec<&Command>)> {
    found(root, &GROUPS)
}

fn found<'a>(
    root: &'a Command,
    groups: &'static [(&'static str, &'static [&'static str])],
) -> impl Iterator<Item = (&'static str, Vec<&'a Command>)> {
    let find =
        |names: &[&str]| names.iter().filter_map(|name| root.find_subcommand(name)).collect::<Vec<_>>();
    groups.iter().map(move |(title, names)| (*title, find(names))).filter(|(_, found)| !found.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_a_group_and_has_an_example() {
        let mut root = command();
        root.clone().debug_assert();
        root.build();
        for command in root.get_subcommands().filter(|it| !it.is_hide_set() && it.get_name() != "help") {
            let name = command.get_name();
            assert!(GROUPS.iter().any(|(_, names)| names.contains(&name)), "{name} is in no group");
            let examples = command.get_after_help().unwrap_or_default().to_string();
            assert!(examples.contains(&format!("lessons {name}")), "{name} has no example");
        }
    }
}
