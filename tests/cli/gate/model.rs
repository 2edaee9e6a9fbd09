//! Random commands by a person and an agent, hand edits, merges and rebases in two clones, held
//! against a model of what the person decided. `LESSONS_MODEL_SEEDS=1..200` runs it long.

use std::collections::BTreeSet;

use crate::sandbox::{Ran, Sandbox};

const QUEUE: &str = "memory/pending-rules.md";
const STEPS: usize = 45;
const LESSONS: [&str; 5] = [
    "Weigh a parcel before labelling",
    "Convert refunds to euros",
    "Feed the office cat daily",
    "Pin the compiler version",
    "Quote shell variables",
];

struct Model {
    random: fastrand::Rng,
    clones: [Sandbox; 2],
    /// The lessons that the person said yes and no to, in any clone.
    approved: BTreeSet<&'static str>,
    rejected: BTreeSet<&'static str>,
    /// The person signs each decision with a new name. These are the ones that each clone must hold.
    signatures: [BTreeSet<String>; 2],
    story: Vec<String>,
}

/// The text of each record.
fn records(clone: &Sandbox) -> Vec<String> {
    let files = std::fs::read_dir(clone.path(".lessons/records")).into_iter().flatten();
    files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

fn field<'a>(record: &'a str, key: &str) -> &'a str {
    record.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": ")).unwrap().trim_matches('"')
}

fn git_succeeds(clone: &Sandbox, args: &[&str]) -> bool {
    Ran::of(clone.command("git").args(args).env("GIT_EDITOR", "true")).code == Some(0)
}

impl Model {
    fn new(seed: u64) -> Self {
        let first = Sandbox::new();
        first.proposed(LESSONS[0]);
        first.commit_all("Take notes");
        first.git(&["clone", "-q", ".", "../second"]);
        let (approved, rejected, signatures, story) = Default::default();
        Self {
            random: fastrand::Rng::with_seed(seed),
            clones: [first.at("."), first.at("../second")],
            approved,
            rejected,
            signatures,
            story,
        }
    }

    fn step(&mut self, number: usize) {
        let side = self.random.usize(..2);
        let clone = self.clones[side].at(".");
        clone.set_now(&format!("2026-03-10T12:{number:02}:00Z"));
        let known = records(&clone);
        let [(id, title), (other, _)] = [(); 2].map(|()| {
            let record = self.random.choice(&known).unwrap();
            (field(record, "id"), *LESSONS.iter().find(|title| **title == field(record, "title")).unwrap())
        });
        let (name, action) = (format!("Person{number}x"), self.random.usize(..13));
        self.story.push(format!("clone {side}: action {action} on {title} ({id}, {other})"));
        let as_agent = |args: &[&str]| drop(Ran::of(clone.lessons(args).env("AI_AGENT", "1")));
        let mut decide = |args: &[&str]| {
            let ran = clone.run(&[args, &["--json", "--by", &name]].concat());
            if ran.code == Some(0) && ran.json()["commit"].is_string() {
                self.signatures[side].insert(name.clone());
            }
        };
        // A yes to a request to merge is a yes to the lesson that it joins.
        let is_merging =
            known.iter().any(|record| field(record, "id") == id && record.contains("\nmerge_into:"));
        match action {
            0 if !is_merging => {
                decide(&["approve", id]);
                self.approved.insert(title);
            }
            1 | 2 => {
                decide(&[
                    if action == 1 { "reject" } else { "retire" },
                    id,
                    "--reason",
                    &format!("reason {number}"),
                ]);
                self.rejected.insert(title);
            }
            3 | 4 => {
                let lesson = self.random.choice(LESSONS).unwrap();
                for day in ["2026-03-05", "2026-03-09"] {
                    clone.write(&format!("memory/{day}-{number}.md"), format!("- [RULE] {lesson}\n"));
                }
                as_agent(&["maintain"]);
            }
            5 => as_agent(&["link", id, other]),
            6 => {
                [["approve", id], ["sync", "--json"], ["propose", id]].iter().for_each(|args| as_agent(args))
            }
            7 if !is_merging => self.type_answer(&clone, id, title),
            8 => {
                clone.write(
                    QUEUE,
                    clone.read(QUEUE).replace("\n   - ", self.random.choice(["\n  - ", "\n   * "]).unwrap()),
                );
                clone.run(&["sync", "--by", "Syncer"]);
            }
            9 => drop(clone.run(&["sync", "--by", "Syncer"])),
            _ => self.pull(&clone, side, action == 12),
        }
        clone.commit_all("Work");
    }

    /// It is committed, and taken in by some later `sync`.
    fn type_answer(&mut self, clone: &Sandbox, id: &str, title: &'static str) {
        let (queue, is_yes) = (clone.read(QUEUE), self.random.bool());
        // Another entry may name this lesson too, as the one that it would be merged into.
        let id = format!("<!-- {id} -->");
        let Some((above, below)) = queue.split_once(&id) else { return };
        let Some((between, rest)) = below.split_once("Status: ") else { return };
        let answer = if is_yes { "Approved" } else { "Rejected: typed" };
        clone.write(
            QUEUE,
            format!("{above}{id}{between}Status: {answer}{}", &rest[rest.find('\n').unwrap()..]),
        );
        if is_yes { &mut self.approved } else { &mut self.rejected }.insert(title);
    }

    fn pull(&mut self, clone: &Sandbox, side: usize, rebases: bool) {
        let operation = if rebases { "rebase" } else { "merge" };
        clone.git(&["fetch", "-q", self.clones[1 - side].root.to_str().unwrap(), "main"]);
        let mut is_done = git_succeeds(clone, &[operation, "FETCH_HEAD"]);
        while !is_done {
            let is_settled = clone.run(&["sync", "--by", "Syncer"]).code == Some(0);
            clone.git(&["add", "-A"]);
            if !is_settled {
                return drop(clone.git(&[operation, "--abort"]));
            }
            is_done = git_succeeds(clone, &[operation, "--continue"]);
        }
        let theirs = self.signatures[1 - side].clone();
        self.signatures[side].extend(theirs);
    }

    fn verify(&self, seed: u64) {
        for (clone, signatures) in self.clones.iter().zip(&self.signatures) {
            let known = records(clone);
            let context = format!("seed {seed}:\n{}\n{}", self.story.join("\n"), known.concat());
            for record in &known {
                let title = field(record, "title");
                let is_the_persons = match field(record, "review") {
                    "approved" => self.approved.contains(title),
                    "rejected" => self.rejected.contains(title),
                    _ => true,
                };
                assert!(is_the_persons, "nobody decided on {title}, in {context}");
            }
            let lost = signatures.iter().find(|name| !known.iter().any(|record| record.contains(*name)));
            assert_eq!(lost, None, "a decision is gone, in {context}");
            let told = clone.read("AGENTS.md") + &clone.ok(&["inject", "--dry-run"]);
            let unapproved =
                LESSONS.iter().find(|title| told.contains(**title) && !self.approved.contains(**title));
            assert_eq!(unapproved, None, "it reaches the agent, in {context}");
        }
    }
}

#[test]
fn only_the_person_decides_and_no_decision_is_lost() {
    let seeds = std::env::var("LESSONS_MODEL_SEEDS").unwrap_or_else(|_| "1..4".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut model = Model::new(seed);
        for number in 0..STEPS {
            model.step(number);
            model.verify(seed);
        }
        assert!(model.signatures.iter().any(|names| !names.is_empty()), "seed {seed} decided nothing");
    }
}

#[test]
fn an_answer_to_a_lesson_that_was_merged_away_decides_nothing() {
    let sandbox = Sandbox::new();
    let [kept, gone] = [LESSONS[0], LESSONS[1]].map(|lesson| sandbox.proposed(lesson));
    let before = sandbox.read(QUEUE);
    Ran::of(sandbox.lessons(&["link", &gone, &kept]).env("AI_AGENT", "1")).exits(0);
    let [record] = &records(&sandbox)[..] else { panic!("one record") };
    let gone = if field(record, "id") == kept { gone } else { kept };
    // The queue as a clone that has not seen the link would answer it.
    let (above, below) = before.split_once(&gone).unwrap();
    sandbox.write(QUEUE, format!("{above}{gone}{}", below.replacen("⏳ Pending review", "Approved", 1)));
    let said = sandbox.run(&["sync", "--by", "Syncer"]);
    assert!((said.stdout + &said.stderr).contains("merged into another"));
    assert_eq!(field(&records(&sandbox)[0], "review"), "pending");
}
