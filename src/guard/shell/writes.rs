//! The files that a simple command writes or deletes, as far as its words say.

use super::Command;
use crate::guard::options::{self, Arg};
use crate::guard::{FileChange, Files, patch};

/// Paths are from where the line began.
pub fn changes(command: &Command, files: &dyn Files) -> Vec<FileChange> {
    let written = |word: &str, text: &str, appends: bool| {
        let path = command.path(word)?;
        Some(match appends {
            true => FileChange { path, old: String::new(), new: text.to_owned() },
            false => FileChange::overwriting(&path, text, files),
        })
    };
    let printed = command.printed().unwrap_or_default();
    let redirected = command.streams.outputs.iter().filter_map(|output| {
        written(&output.path, if output.is_stdout { &printed } else { "" }, output.appends)
    });
    let mut changes: Vec<_> = redirected.collect();

    let args = options::read(&command.program, &command.args);
    match command.program.as_str() {
        "tee" => {
            let appends = options::find(&args, &["-a", "--append"]).is_some();
            changes.extend(
                options::operands(&args).into_iter().filter_map(|word| written(word, &printed, appends)),
            );
        }
        "apply_patch" | "applypatch" => {
            let text = command.args.first().or(command.streams.input.as_ref());
            let placed =
                |change: FileChange| Some(FileChange { path: command.path(&change.path)?, ..change });
            changes.extend(text.into_iter().flat_map(|text| patch::changes(text)).filter_map(placed));
        }
        _ => {
            let paths = targets(command, &args, files).into_iter().filter_map(|word| command.path(&word));
            changes.extend(paths.map(|path| FileChange::at(&path)));
        }
    }
    changes
}

/// The files that a program changes, as its arguments name them.
fn targets(command: &Command, args: &[Arg<'_>], files: &dyn Files) -> Vec<String> {
    let has = |names: &[&str]| options::find(args, names).is_some();
    let all = options::operands(args);
    let (program, operands) = match (command.program.as_str(), &all[..]) {
        ("git", [action @ ("rm" | "mv"), rest @ ..]) if !has(&["--cached", "-n", "--dry-run", "-C"]) => {
            (*action, rest)
        }
        other => other,
    };
    let named: Vec<&str> = match program {
        "rm" | "unlink" | "shred" | "truncate" => operands.to_vec(),
        "touch" => {
            return operands
                .iter()
                .filter(|word| !is_dir(command, word, files))
                .map(|word| (*word).to_owned())
                .collect();
        }
        "dd" => operands.iter().filter_map(|word| word.strip_prefix("of=")).collect(),
        "sed" | "perl" if command.args.iter().any(|word| edits_in_place(word)) => {
            // BSD's `sed -i ''` gives the suffix as a word of its own.
            let words = operands.iter().copied().filter(|word| !word.is_empty());
            words.skip(usize::from(!has(&["-e", "-f", "--expression", "--file"]))).collect()
        }
        "cp" | "mv" | "ln" | "install" => {
            let folder = options::find(args, &["-t", "--target-directory"]).flatten();
            let (target, sources) = match (folder, operands) {
                (Some(folder), sources) => (folder, sources),
                (None, [sources @ .., target]) if !sources.is_empty() => (*target, sources),
                _ => return Vec::new(),
            };
            let is_folder = folder.is_some() || target.ends_with('/') || is_dir(command, target, files);
            let made = |source: &&str| match source.trim_end_matches('/').rsplit('/').next() {
                Some(name) if is_folder => format!("{target}/{name}"),
                _ => target.to_owned(),
            };
            let removed = sources.iter().filter(|_| program == "mv").map(|source| (*source).to_owned());
            // What `cp -r other/. .` puts where is not known.
            return sources.iter().filter(|source| !source.ends_with('.')).map(made).chain(removed).collect();
        }
        _ => Vec::new(),
    };
    named.into_iter().map(str::to_owned).collect()
}

fn is_dir(command: &Command, word: &str, files: &dyn Files) -> bool {
    command.path(word).is_some_and(|path| files.is_dir(&path))
}

/// `-i`, `-pi`, `-i.bak` or `--in-place`.
fn edits_in_place(word: &str) -> bool {
    let after_switches =
        word.strip_prefix('-').map(|letters| letters.trim_start_matches(['n', 'p', 'r', 'E', 'l', '0']));
    word.starts_with("--in-place") || after_switches.is_some_and(|rest| rest.starts_with('i'))
}
