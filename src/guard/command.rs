//! The pattern of `--deny-command`, and the commands that it matches.

use globset::Glob;

use super::options::{self, Arg, Syntax};
use super::shell::{self, Command};

/// A program, with the operands and the options that make it forbidden.
#[derive(Debug)]
pub struct Pattern {
    program: String,
    words: Vec<String>,
}

impl Pattern {
    pub fn parse(typed: &str) -> Result<Self, String> {
        let mut words = shell_words::split(typed).map_err(|_| "a quote is not closed")?.into_iter();
        let program = shell::program_name(&words.next().ok_or("it names no program")?);
        Ok(Self { program, words: words.collect() })
    }

    /// Why a pattern could never match as its writer means it, or would match every command.
    pub fn validate(typed: &str) -> Result<(), String> {
        let Self { program, words } = Self::parse(typed)?;
        if !shell::is_one_command(typed) {
            return Err("a pattern is one command, with no `|`, `&&`, `;`, `>` or `$(…)`".to_owned());
        }
        if program.starts_with('-') || program.contains('=') {
            return Err(format!("it must begin with a program, and `{program}` is none"));
        }
        if words.is_empty() && program.chars().all(|c| c == '*') {
            return Err("it would deny every command".to_owned());
        }
        let mut globs = words.iter().chain([&program]);
        globs.try_for_each(|word| {
            Glob::new(word).map(drop).map_err(|cause| format!("`{word}`: {}", cause.kind()))
        })
    }

    pub fn matches(&self, command: &Command) -> bool {
        if !fits(&self.program, &command.program) {
            return false;
        }
        let wanted = options::read(&command.program, &self.words);
        let given = options::read(&command.program, &command.args);
        let unordered = Syntax::of(&command.program).is_some_and(Syntax::is_unordered);
        // In `tool -x word`, the pattern's own `word` may be an operand or the value of `-x`.
        [false, true].into_iter().any(|as_values| {
            let (mut operands, mut has_options) = (Vec::new(), true);
            for (at, arg) in wanted.iter().enumerate() {
                let is_in_doubt =
                    |at| matches!(wanted.get(at), Some(Arg::Operand { may_be_value: true, .. }));
                match arg {
                    Arg::Operand { .. } if as_values && at > 0 && is_in_doubt(at) => {}
                    Arg::Operand { text, .. } => operands.push(*text),
                    Arg::Option { name, value } => {
                        let value = value.filter(|_| as_values || !is_in_doubt(at + 1));
                        has_options &= given.iter().any(|arg| is_option(arg, name, value));
                    }
                }
            }
            has_options
                && if unordered { has_each(&given, &operands) } else { begins_with(&given, &operands) }
        })
    }
}

fn is_option(arg: &Arg<'_>, wanted_name: &str, wanted_value: Option<&str>) -> bool {
    let Arg::Option { name, value } = arg else { return false };
    fits(wanted_name, name)
        && match wanted_value {
            Some(wanted) => value.is_some_and(|value| fits(wanted, value)),
            None => *value != Some("false"),
        }
}

/// Whether the leading operands are `wanted`, passing over those that may be an option's value.
fn begins_with(given: &[Arg<'_>], wanted: &[&str]) -> bool {
    // `reached[n]`: some reading of the words so far makes them the first `n` of `wanted`.
    let mut reached = vec![false; wanted.len() + 1];
    reached[0] = true;
    for arg in given {
        let Arg::Operand { text, may_be_value } = arg else { continue };
        for count in (0..wanted.len()).rev() {
            reached[count + 1] |= reached[count] && fits(wanted[count], text);
            reached[count] &= *may_be_value;
        }
    }
    reached[wanted.len()]
}

fn has_each(given: &[Arg<'_>], wanted: &[&str]) -> bool {
    let operands = options::operands(given);
    wanted.iter().all(|glob| operands.iter().any(|operand| fits(glob, operand)))
}

fn fits(glob: &str, word: &str) -> bool {
    let Some(special) = glob.find(['*', '?', '[', '{', '\\']) else { return glob == word };
    // Compiling is dear, and most words are ruled out by their start.
    glob == word
        || word.starts_with(&glob[..special])
            && Glob::new(glob).is_ok_and(|glob| glob.compile_matcher().is_match(word))
}
