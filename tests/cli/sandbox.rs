//! A scratch workspace with its own home, identity, clock and Git configuration.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;

use serde_json::Value;
use tempfile::TempDir;

pub const LESSONS: &str = env!("CARGO_BIN_EXE_lessons");

/// The lesson that `Sandbox::with_ready_rule` has noted on two days.
pub const RULE: &str = "Open an export before calling it finished";

pub struct Sandbox {
    /// Holds the home folder, and anything that a test puts beside the workspace.
    pub base: PathBuf,
    /// Where commands run.
    pub root: PathBuf,
    now: RefCell<String>,
    _keep: Rc<TempDir>,
}

/// What a command did.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub raw_stdout: Vec<u8>,
}

impl Sandbox {
    /// An empty folder, without Git. The time is 2026-03-10T12:00:00Z.
    pub fn without_git() -> Self {
        let keep = tempfile::tempdir().unwrap();
        let base = dunce::canonicalize(keep.path()).unwrap();
        let root = base.join("work");
        fs::create_dir(&root).unwrap();
        fs::create_dir(base.join("home")).unwrap();
        let config = "[user]\nname = Operator\nemail = operator@example.com\nuseConfigOnly = true\n\
                      [init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n";
        fs::write(base.join("home/.gitconfig"), config).unwrap();
        Self { base, root, now: RefCell::new("2026-03-10T12:00:00Z".into()), _keep: Rc::new(keep) }
    }

    /// A repository whose one commit holds these paths, each with its text.
    pub fn committed(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::without_git();
        sandbox.git(&["init", "-q"]);
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox.commit_all("Start");
        sandbox
    }

    /// A repository whose one commit holds a short AGENTS.md.
    pub fn new() -> Self {
        Self::committed(&[("AGENTS.md", "# Agents\n\nBe brief.\n")])
    }

    /// The same, with `RULE` in two committed notes.
    pub fn with_ready_rule() -> Self {
        let sandbox = Self::new();
        sandbox.recur("RULE", RULE);
        sandbox.commit_all("Take notes");
        sandbox
    }

    /// A repository that holds a copy of `example-repo/`.
    pub fn example() -> Self {
        let sandbox = Self::without_git();
        copy_tree(&project("example-repo"), &sandbox.root);
        // What a reader found has tests of its own.
        fs::remove_dir_all(sandbox.path("memory/.findings")).unwrap();
        sandbox.git(&["init", "-q"]);
        sandbox.commit_all("Start");
        sandbox
    }

    /// The same sandbox, with commands running in another folder: a subfolder, or `../clone`.
    pub fn at(&self, dir: &str) -> Self {
        fs::create_dir_all(self.path(dir)).unwrap();
        let root = dunce::canonicalize(self.path(dir)).unwrap();
        Self { base: self.base.clone(), root, now: self.now.clone(), _keep: Rc::clone(&self._keep) }
    }

    /// Sets the clock, in RFC 3339.
    pub fn set_now(&self, time: &str) {
        self.now.replace(time.to_owned());
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    /// Writes a shell script that can be run.
    pub fn script(&self, path: &str, body: &str) {
        self.write(path, format!("#!/bin/sh\n{body}\n"));
        #[cfg(unix)]
        fs::set_permissions(self.path(path), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
    }

    /// Adds a line such as `[RULE] …` to a day's note.
    pub fn note(&self, day: &str, line: &str) {
        let path = format!("memory/{day}.md");
        let note = fs::read_to_string(self.path(&path)).unwrap_or_else(|_| "## Lesson Candidates\n\n".into());
        self.write(&path, format!("{note}- {line}\n"));
    }

    /// Notes a lesson on 5 and 9 March.
    pub fn recur(&self, tag: &str, text: &str) {
        ["2026-03-05", "2026-03-09"].iter().for_each(|day| self.note(day, &format!("[{tag}] {text}")));
    }

    /// Makes `text` a pending rule, and gives its id.
    pub fn proposed(&self, text: &str) -> String {
        self.recur("RULE", text);
        let proposed = self.json(&["propose"]);
        proposed["proposals"].as_array().unwrap().last().expect("a proposal")["id"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// Makes `text` an approved rule in AGENTS.md, and gives its id.
    pub fn approved(&self, text: &str) -> String {
        let id = self.proposed(text);
        self.ok(&["approve", &id]);
        id
    }

    /// Adds a person's own rule, and gives its id.
    #[track_caller]
    pub fn added(&self, text: &str, flags: &[&str]) -> String {
        self.json(&[&["add", text], flags].concat())["lessons"][0]["id"].as_str().unwrap().to_owned()
    }

    /// A lesson's row of `list --json`.
    #[track_caller]
    pub fn lesson(&self, id: &str) -> Value {
        let listing = self.json(&["list"]);
        listing["lessons"].as_array().unwrap().iter().find(|row| row["id"] == id).expect("a record").clone()
    }

    /// Any program, sealed. The `lessons` under test is first on its PATH.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let dirs = [Path::new(LESSONS).parent().unwrap().to_owned()]
            .into_iter()
            .chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command.current_dir(&self.root).stdin(Stdio::null()).env_clear();
        // Windows starts no process without this one.
        command.envs(std::env::var_os("SYSTEMROOT").map(|value| ("SYSTEMROOT", value)));
        command.env("PATH", std::env::join_paths(dirs).unwrap()).env("HOME", self.base.join("home"));
        command.envs([
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_TERMINAL_PROMPT", "0"),
            ("TZ", "UTC"),
            ("LC_ALL", "C"),
        ]);
        command.env("LESSONS_NOW", &*self.now.borrow());
        command
    }

    /// `lessons`, to be given variables or input, and then to `Ran::of` or `Ran::fed`.
    pub fn lessons(&self, args: &[&str]) -> Command {
        let mut command = self.command(LESSONS);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.lessons(args))
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        self.run(args).exits(0).stdout
    }

    /// The stderr of a command that must be refused.
    #[track_caller]
    pub fn refused(&self, args: &[&str]) -> String {
        self.run(args).exits(1).stderr
    }

    /// The result of a command that must succeed, run with `--json`.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.run(&[&["--json"], args].concat()).exits(0).json()
    }

    /// The stdout of a Git command that must succeed, without its final line end.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        Ran::of(self.command("git").args(args)).exits(0).stdout.trim_end().to_owned()
    }

    pub fn commit_all(&self, subject: &str) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", subject]);
    }

    /// The subjects of HEAD's commits, newest first.
    pub fn subjects(&self) -> Vec<String> {
        self.git(&["log", "--format=%s"]).lines().map(str::to_owned).collect()
    }

    /// `git status`, in short. Empty when all is committed.
    pub fn dirt(&self) -> String {
        self.git(&["status", "--porcelain", "--untracked-files=all"])
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    /// Runs a command with `input` on its stdin.
    pub fn fed(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut pipe, input) = (child.stdin.take().unwrap(), input.as_ref());
        std::thread::scope(|scope| {
            // A command may rightly stop reading early.
            scope.spawn(move || pipe.write_all(input));
            child.wait_with_output().unwrap().into()
        })
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n--- stdout\n{}--- stderr\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}:\n{}", self.stdout))
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
            raw_stdout: output.stdout,
        }
    }
}

/// A path in this project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn copy_tree(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from) {
        let entry = entry.unwrap();
        let copy = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy).unwrap()
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "did not expect {part:?} in:\n{text}");
}
