//! Programs that run another command on this machine, and leave its meaning as it is.
//!
//! `uv run`, `npx` and the like are not among them: a rule often is to use exactly those.

use super::Command;
use crate::guard::options::{self, Syntax};

pub(super) enum Inner {
    /// Text for a shell.
    Line(String),
    Words(Vec<String>),
}

/// The commands that `command` runs.
pub(super) fn inner(command: &Command) -> Vec<Inner> {
    let (program, args) = (command.program.as_str(), &command.args[..]);
    if program == "find" {
        let actions =
            args.split(|word| matches!(word.as_str(), "-exec" | "-execdir" | "-ok" | "-okdir")).skip(1);
        let words = |action: &[String]| {
            action.iter().take_while(|word| !matches!(word.as_str(), ";" | "+")).cloned().collect()
        };
        return actions.map(|action| Inner::Words(words(action))).collect();
    }
    only_inner(program, args, command.streams.input.as_deref()).into_iter().collect()
}

fn only_inner(program: &str, args: &[String], input: Option<&str>) -> Option<Inner> {
    let after = |flags: &[&str]| {
        let at = args.iter().position(|word| flags.iter().any(|flag| word.eq_ignore_ascii_case(flag)))?;
        Some(Inner::Line(args[at + 1..].join(" ")))
    };
    match program {
        "eval" => return Some(Inner::Line(args.join(" "))),
        "pwsh" | "powershell" => return after(&["-c", "-command"]),
        "cmd" => return after(&["/c", "/k"]),
        _ => {}
    }
    let (own, rest) = args.split_at(Syntax::of(program)?.first_operand(args));
    let option = |names: &[&str]| options::find(&options::read(program, own), names);
    let words = |words: &[String]| {
        let command = words.iter().skip_while(|word| word.contains('=') || *word == "-");
        Some(Inner::Words(command.cloned().collect()))
    };
    match program {
        // With -n a shell only checks the syntax.
        "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash" | "fish" if option(&["-n"]).is_none() => {
            let script = match rest.first() {
                Some(text) if option(&["-c"]).is_some() => text,
                Some(file) if file != "-" && option(&["-s"]).is_none() => return None,
                _ => input?,
            };
            Some(Inner::Line(script.to_owned()))
        }
        "su" => {
            Some(Inner::Line(options::find(&options::read(program, args), &["-c", "--command"])??.to_owned()))
        }
        "watch" => Some(Inner::Line(rest.join(" "))),
        "env" => match option(&["-S", "--split-string"]).flatten() {
            Some(line) => Some(Inner::Line(format!("{line} {}", shell_words::join(rest)))),
            None => words(rest),
        },
        // These only look the command up.
        "command" if option(&["-v", "-V"]).is_some() => None,
        "sudo" if option(&["-l", "--list"]).is_some() => None,
        "timeout" | "flock" => words(rest.get(1..)?),
        "sudo" | "doas" | "command" | "builtin" | "exec" | "time" | "nice" | "ionice" | "nohup"
        | "setsid" | "stdbuf" | "xargs" | "chronic" | "unbuffer" | "caffeinate" | "busybox" | "noglob" => {
            words(rest)
        }
        _ => None,
    }
}
