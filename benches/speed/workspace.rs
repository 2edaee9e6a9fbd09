//! Made-up workspaces, each a Git repository with its files committed.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::prose::Prose;

pub const LESSONS: &str = env!("CARGO_BIN_EXE_lessons");

const NOW: &str = "2026-03-10T12:00:00Z";

/// Of the approved lessons, this many stand in AGENTS.md. The others go to packets only.
const IN_RULE_FILE: usize = 30;

const GUARDRAILS: usize = 72;

pub struct Workspace {
    root: PathBuf,
    prose: Prose,
    titles: Vec<String>,
}

impl Workspace {
    pub fn new(base: &Path, name: &str) -> Self {
        let workspace = Self { root: base.join(name), prose: Prose::new(), titles: Vec::new() };
        workspace.write("AGENTS.md", "# Agents\n");
        workspace.run("git", &["init", "-q", "-b", "main"]);
        for (key, value) in [("user.name", "Operator"), ("user.email", "op@example.com"), ("gc.auto", "0")] {
            workspace.run("git", &["config", key, value]);
        }
        workspace
    }

    /// One note a day, up to yesterday.
    pub fn notes(mut self, days: i64) -> Self {
        let mut earlier = Vec::new();
        for age in (1..=days).rev() {
            let day = ago(age * 86_400).strftime("%F").to_string();
            let note = self.prose.note(&day, &mut earlier);
            self.write(&format!("memory/{day}.md"), &note);
        }
        self
    }

    /// Approved, active lessons.
    pub fn records(mut self, count: usize) -> Self {
        let mut block = String::new();
        for number in 0..count {
            let (id, title, topic) = (id(number), self.prose.lesson(), self.prose.words(1));
            let target = if number < IN_RULE_FILE { "AGENTS.md" } else { "null" };
            let routing = match number % 10 {
                0 => "who:\n- reviewer\n".to_owned(),
                1 => format!("paths:\n- src/{topic}/**\n"),
                2 => format!("topics:\n- '{topic}'\n"),
                3 if number < 1_000 => format!("deny_commands:\n- tool{number} --force\n"),
                _ => String::new(),
            };
            let record = format!(
                "---\nformat: 1\nid: {id}\ntitle: {title}\ntag: rule\nreview: approved\nstate: active\n\
                 request: null\ntarget: {target}\ndecided_by: Operator\n{routing}level: advise\n---\n\n\
                 # {title}\n\n## Evidence\n\n\
                 - 2026-03-02 — `memory/2026-03-02.md:7` — first — {title}\n\
                 - 2026-03-05 — `memory/2026-03-05.md:9` — exact — {title}\n\n## History\n\n\
                 - 2026-03-05T12:00:00Z — new — proposed — seen on 2 days\n\
                 - 2026-03-06T12:00:00Z — active — approved by Operator\n"
            );
            self.write(&format!(".lessons/records/{id}.md"), &record);
            if number < IN_RULE_FILE {
                block += &format!("- {title}. <!-- {id} -->\n");
            }
            self.titles.push(title);
        }
        let section = format!("## Self-Learning\n\n<!-- lessons:begin -->\n{block}<!-- lessons:end -->\n");
        self.write("AGENTS.md", &format!("# Agents\n\n{section}"));
        self
    }

    /// Filed events over the last 100 days: half are deliveries of 8 rows, and half are outcomes.
    pub fn events(mut self, count: usize) -> Self {
        for day in 1..=100 {
            let (mut deliveries, mut outcomes) = (String::new(), String::new());
            for number in 0..count / 200 {
                let (at, run) = (ago(day * 86_400 - number as i64), format!("run-{day}-{}", number / 10));
                let random = &mut self.prose.random;
                let rows: Vec<_> = (0..8).map(|_| random.usize(..self.titles.len())).collect();
                let text: String =
                    rows.iter().map(|n| format!("{} [ADVISE] {}\n", id(*n), self.titles[*n])).collect();
                let rows: Vec<_> = rows.into_iter().map(id).collect();
                let delivery = json!({
                    "id": format!("{:016x}", random.u64(..)), "at": at, "seq": 0, "run": run,
                    "via": "inject", "status": "ok", "rows": rows, "omitted": 0, "text": text,
                });
                let outcome = json!({
                    "id": format!("{:016x}", random.u64(..)), "at": at, "seq": 0, "run": run,
                    "guardrail": format!("guardrail-{}", random.usize(..GUARDRAILS)),
                    "result": if random.u8(..10) == 0 { "fail" } else { "pass" },
                });
                deliveries += &format!("{delivery}\n");
                outcomes += &format!("{outcome}\n");
            }
            let name = ago(day * 86_400).strftime("%Y-%m/%F-0.jsonl").to_string();
            self.write(&format!(".lessons/ledger/deliveries/{name}"), &deliveries);
            self.write(&format!(".lessons/ledger/outcomes/{name}"), &outcomes);
        }
        self
    }

    /// Lessons in the notes of 28 days, each as `lesson` words it from its number.
    pub fn noted(mut self, count: usize, lesson: impl Fn(&mut Prose, usize) -> String) -> Self {
        for day in 0..28 {
            let note: String = (day..count)
                .step_by(28)
                .map(|number| format!("- [RULE] {}\n", lesson(&mut self.prose, number)))
                .collect();
            self.write(&format!("memory/2026-02-{:02}.md", day + 1), &note);
        }
        self
    }

    /// Has every sheet answered with "nothing here".
    pub fn reflected(self) -> Self {
        self.run(
            LESSONS,
            &["reflect", "--with-command", "echo nothing", "--size", "400000", "--max-sheets", "999"],
        );
        self
    }

    /// Sessions of Claude Code, a megabyte each, which are mostly the output of tools.
    pub fn transcripts(mut self, count: usize) -> Self {
        let folder = self.root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let output =
            json!([{ "type": "tool_result", "tool_use_id": "1", "content": self.prose.words(2_000) }]);
        for number in 0..count {
            let line = |content: &Value| {
                let message = json!({ "role": "user", "content": content });
                json!({ "type": "user", "message": message, "cwd": self.root, "timestamp": ago(number as i64) }).to_string() + "\n"
            };
            let (result, prompt) = (line(&output), line(&self.prose.lesson().into()));
            self.write(
                &format!(".claude/projects/{folder}/{number}.jsonl"),
                &(prompt + &result.repeat(1_000_000 / result.len())),
            );
        }
        self.write(".gitignore", ".claude\n.cache\n");
        self
    }

    /// A long history on a large tree, and a rule that names a file which the first commit had.
    pub fn history(self, files: usize, commits: usize) -> Self {
        let commit = |number: usize| {
            format!("commit refs/heads/main\ncommitter O <o@example.com> {number} +0000\ndata 1\nx\n")
        };
        let put = |file: usize, version: usize| {
            format!("M 644 inline src/{}/{file}.c\ndata <<E\n{version}\nE\n", file % 300)
        };
        let mut stream = commit(0) + &(0..files).map(|file| put(file, 0)).collect::<String>();
        stream.extend((1..commits).map(|number| commit(number) + &put(number % files, number)));
        self.write(".git/stream", &(stream + &commit(commits) + "D src/0/0.c\n"));
        self.run("sh", &["-c", "git fast-import --quiet < .git/stream && git reset -q --hard"]);
        self.write("AGENTS.md", "# Agents\n\n- Always read `src/0/0.c` first.\n");
        self
    }

    /// A hook that is asked about a harmless command.
    pub fn tool_hook(&self) -> Command {
        let call = json!({ "hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Bash", "tool_input": { "command": "cargo test && git status" } });
        self.write(".git/call.json", &call.to_string());
        let mut command = self.command(LESSONS, &["hook", "claude"]);
        command
            .stdin(fs::File::open(self.root.join(".git/call.json")).expect("the file that was just written"));
        command
    }

    /// The same lessons in mulch's store, 100 to a domain, which is its recommended most.
    pub fn mulch_records(mut self, count: usize) -> Self {
        self.run("mulch", &["init"]);
        for domain in 0..count.div_ceil(100) {
            self.run("mulch", &["add", &format!("domain{domain}")]);
            let record = |number| {
                let record = json!({
                    "type": "convention", "classification": "foundational", "recorded_at": NOW,
                    "content": self.prose.lesson(), "id": format!("mx-{:06x}", domain * 100 + number),
                });
                format!("{record}\n")
            };
            let records: String = (0..100).map(record).collect();
            self.write(&format!(".mulch/expertise/domain{domain}.jsonl"), &records);
        }
        self
    }

    pub fn committed(self) -> Self {
        self.run("git", &["add", "-A"]);
        self.run("git", &["commit", "-q", "-m", "Start"]);
        self
    }

    pub fn write(&self, path: &str, content: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a writable scratch folder");
        fs::write(path, content).expect("a writable scratch folder");
    }

    /// A program in this workspace, with none of the caller's Git configuration or agent variables.
    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.root).stdin(Stdio::null()).env_clear();
        command.envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "SYSTEMROOT"));
        command.env("HOME", &self.root).envs([("GIT_CONFIG_NOSYSTEM", "1"), ("LESSONS_NOW", NOW)]);
        command
    }

    pub fn run(&self, program: &str, args: &[&str]) {
        let output = self.command(program, args).output().expect("an installed program");
        if !output.status.success() {
            let _ = std::io::stderr().write_all(&output.stderr);
            panic!("{program} {args:?} failed in {}", self.root.display());
        }
    }

    /// `cat` of every record, with the names given to it, as a shell would after expanding `*`.
    pub fn cat_records(&self) -> Command {
        let mut command = self.command("cat", &[]);
        command.args((0..self.titles.len()).map(|number| format!(".lessons/records/{}.md", id(number))));
        command
    }
}

fn id(number: usize) -> String {
    format!("L-{:08x}", (number as u32).wrapping_mul(0x9E37_79B1))
}

fn ago(seconds: i64) -> Timestamp {
    NOW.parse::<Timestamp>().expect("a time") - SignedDuration::from_secs(seconds)
}
