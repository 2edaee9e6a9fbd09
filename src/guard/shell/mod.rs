//! The simple commands that a command line would run.

mod bash;
mod plain;
mod wrappers;
mod writes;

pub use bash::is_one_command;
pub use writes::changes;

use self::wrappers::Inner;

/// How many times a command may stand inside another, as in `sudo env bash -c '…'`.
const MOST_NESTING: usize = 12;

/// One program with its arguments, after the shell has removed the quotes. What only running the
/// line could tell, such as `$name`, stands as it was written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Command {
    /// Its base name. A redirection with no command has none.
    pub program: String,
    pub args: Vec<String>,
    /// The folder that it runs in, from where the line began. `None` after a `cd` to an unknown place.
    dir: Option<String>,
    streams: Streams,
}

/// Where a command's text comes from and goes to.
#[derive(Clone, Debug, Default, PartialEq)]
struct Streams {
    /// From a here-document, or from an `echo` before it in a pipe.
    input: Option<String>,
    outputs: Vec<Output>,
}

/// A redirection into a file.
#[derive(Clone, Debug, PartialEq)]
struct Output {
    path: String,
    appends: bool,
    is_stdout: bool,
}

/// `dir` is where the line begins, if not in the agent's folder.
pub fn commands(line: &str, dir: Option<&str>) -> Vec<Command> {
    let mut script = Script { commands: Vec::new(), dir: Some(dir.unwrap_or(".").to_owned()), nesting: 0 };
    script.read(line);
    script.commands
}

/// `/usr/bin/git` and `C:\Git\GIT.EXE` are both `git`.
pub fn program_name(word: &str) -> String {
    let name = word.rsplit(['/', '\\']).next().unwrap_or_default();
    let lower = name.to_lowercase();
    [".exe", ".cmd"].iter().find_map(|ending| lower.strip_suffix(ending)).unwrap_or(name).to_owned()
}

/// The commands found so far, and where the next would run.
struct Script {
    commands: Vec<Command>,
    dir: Option<String>,
    nesting: usize,
}

impl Script {
    fn read(&mut self, line: &str) {
        if !bash::read(line, self) {
            plain::read(line, self);
        }
    }

    /// Adds a simple command and whatever it runs in turn. Gives what it prints, if that is known.
    fn run(&mut self, words: &[String], streams: Streams) -> Option<String> {
        let (program, args) =
            words.split_first().map_or((String::new(), words), |(first, rest)| (program_name(first), rest));
        let command = Command { program, args: args.to_vec(), dir: self.dir.clone(), streams };
        if matches!(command.program.as_str(), "cd" | "pushd" | "popd" | "Set-Location") {
            let target = args.iter().find(|arg| !arg.starts_with('-'));
            self.dir = target.and_then(|target| command.path(target));
        }
        let inner = if self.nesting < MOST_NESTING { wrappers::inner(&command) } else { Vec::new() };
        let (printed, input) = (command.printed(), command.streams.input.clone());
        self.commands.push(command);
        self.nesting += 1;
        for inner in inner {
            self.in_subshell(|script| match inner {
                Inner::Line(line) => script.read(&line),
                Inner::Words(words) => {
                    drop(script.run(&words, Streams { input: input.clone(), outputs: Vec::new() }))
                }
            });
        }
        self.nesting -= 1;
        printed
    }

    /// A `cd` in a subshell ends with it.
    fn in_subshell<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let dir = self.dir.clone();
        let result = work(self);
        self.dir = dir;
        result
    }
}

impl Command {
    /// The command as it could be typed.
    pub fn line(&self) -> String {
        shell_words::join(std::iter::once(&self.program).chain(&self.args))
    }

    /// Its arguments that look like paths, from where the line began.
    pub fn mentions(&self) -> impl Iterator<Item = String> {
        let words = self.args.iter().filter(|word| word.contains(['/', '.']) && !word.starts_with('-'));
        words.filter_map(|word| self.path(word))
    }

    /// The file that `word` names, from where the line began. `None` if only running it could tell.
    fn path(&self, word: &str) -> Option<String> {
        /// The longest path on common systems. It also keeps a line of many `cd`s linear.
        const MOST_BYTES: usize = 4_096;
        let below = |starts: &[&str]| {
            let rest = starts.iter().find_map(|start| word.strip_prefix(start))?;
            (rest.is_empty() || rest.starts_with('/')).then_some(rest)
        };
        let path = if let Some(rest) = below(&["$PWD", "${PWD}", "$(pwd)"]) {
            format!("{}{rest}", self.dir.as_ref()?)
        } else if let Some(rest) = below(&["~", "$HOME", "${HOME}"]) {
            format!("~{rest}")
        } else if word.is_empty() || word.starts_with(['$', '`', '~']) {
            return None;
        } else if word.starts_with('/') || word.get(1..2) == Some(":") {
            word.to_owned()
        } else {
            format!("{}/{word}", self.dir.as_ref()?)
        };
        (path.len() <= MOST_BYTES).then_some(path)
    }

    /// What it writes to its standard output, where its words alone say so.
    fn printed(&self) -> Option<String> {
        match self.program.as_str() {
            "echo" | "printf" => {
                let words = self.args.iter().skip_while(|word| matches!(word.as_str(), "-n" | "-e" | "--"));
                Some(words.map(String::as_str).collect::<Vec<_>>().join(" ").replace("\\n", "\n"))
            }
            "cat" if self.args.iter().all(|word| word == "-") => self.streams.input.clone(),
            "tee" => self.streams.input.clone(),
            _ => None,
        }
    }
}
