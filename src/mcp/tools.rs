//! One tool for each of the agent's commands. What is a person's decision has none.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::{tool, tool_router};

use super::{Server, inputs, result};
use crate::error::Error;
use crate::lesson::Tag;
use crate::ops::close::Way;
use crate::ops::inject::Via;
use crate::ops::link::Judge;
use crate::ops::{
    close, dead_end, find, inject, link, list, maintain, note, outcome, propose, reflect, scan, show, vote,
};
use crate::packet::Query;
use crate::recurrence::Status;
use crate::reflect::Size;
use crate::workspace::Stores;

#[tool_router(vis = "pub(super)")]
impl Server {
    /// Write down a lesson when you are corrected or catch your own mistake. The result lists the
    /// nearest lessons: if one is the same as yours, call `link`.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = false))]
    fn note(&self, Parameters(input): Parameters<inputs::Note>) -> CallToolResult {
        let inputs::Note { text, tag, high, same_as, run } = &input;
        let request =
            note::Request { text, tag: *tag, high: *high, same_as: same_as.as_deref(), run: self.run(run) };
        self.call(|workspace| match tag {
            Tag::Untagged => Err(Error::usage("the tag must be rule, pattern or heuristic")),
            _ => note::run(workspace, &request),
        })
    }

    /// Find the three lessons nearest to some text, approved or not.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn find(&self, Parameters(input): Parameters<inputs::Find>) -> CallToolResult {
        self.call(|workspace| find::run(workspace, &input.text))
    }

    /// Say that two wordings are one lesson, or that they are not. A lesson is proposed only once it
    /// is known to have recurred.
    #[tool(annotations(destructive_hint = false, open_world_hint = false))]
    fn link(&self, Parameters(input): Parameters<inputs::Link>) -> CallToolResult {
        let request = link::Request { a: &input.a, b: &input.b, same: !input.different, judge: Judge::Agent };
        self.call(|workspace| link::run(workspace, &request))
    }

    /// Get the approved lessons that fit a task. Call it before you start one.
    #[tool(annotations(destructive_hint = false, open_world_hint = false))]
    fn inject(&self, Parameters(input): Parameters<inputs::Inject>) -> CallToolResult {
        let inputs::Inject { task, who, stage, scope, paths, budget, run } = input;
        let injected = Stores::open(self.env.clone(), &self.dir, self.dry_run).map(|stores| {
            let paths = paths.iter().map(|typed| stores.project.disk.typed_in(&self.dir, typed)).collect();
            let query =
                Query { task, who, stage, scope: scope.into_iter().collect(), paths, ..Query::default() };
            let request = inject::Request::new(Via::Mcp, query, self.env.run(self.run(&run)));
            inject::run(&stores, &inject::Request { budget, ..request })
        });
        let mut answer = result(injected.as_ref().map_err(Error::clone));
        // The model is given the very text that the ledger keeps.
        if let Some(packet) = injected.ok().filter(|packet| !packet.text.is_empty()) {
            answer.content = vec![ContentBlock::text(packet.text)];
        }
        answer
    }

    /// Say that a lesson helped, or misled you. Votes only change the order of lessons.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = false))]
    fn vote(&self, Parameters(input): Parameters<inputs::Vote>) -> CallToolResult {
        self.call(|workspace| vote::run(workspace, &input.id, input.vote, self.run(&input.run)))
    }

    /// Record an approach that failed, so that later packets of this run warn against it.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = false))]
    fn dead_end(&self, Parameters(input): Parameters<inputs::DeadEnd>) -> CallToolResult {
        self.call(|workspace| dead_end::run(workspace, &input.text, self.run(&input.run)))
    }

    /// Record that the work passed or failed a named guardrail.
    #[tool(annotations(destructive_hint = false, open_world_hint = false))]
    fn outcome(&self, Parameters(input): Parameters<inputs::Outcome>) -> CallToolResult {
        self.call(|workspace| outcome::one(workspace, &input.guardrail, input.result, self.run(&input.run)))
    }

    /// Close a defect with what keeps it from coming back: exactly one of `lesson`, `new`, or
    /// `one_off` with `only`.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = false))]
    fn close(&self, Parameters(input): Parameters<inputs::Close>) -> CallToolResult {
        self.call(|workspace| {
            let way = match (&input.lesson, &input.new, &input.one_off, &input.only) {
                (Some(id), None, None, None) => Way::Lesson(id),
                (None, Some(text), None, None) => Way::New(text),
                (None, None, Some(reason), Some(only)) => Way::OneOff { reason, only },
                _ => {
                    return Err(Error::usage(
                        "give exactly one of `lesson`, `new`, or `one_off` with `only`",
                    ));
                }
            };
            let issue = match &input.issue {
                inputs::Issue::Name(name) => name.clone(),
                inputs::Issue::Number(number) => number.to_string(),
            };
            close::run(workspace, &issue, &way, self.run(&input.run))
        })
    }

    /// Get the next sheet of notes that no model has read. Follow its text, and give your answer to
    /// `reflect_answer`. Repeat until `sheet` is null.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = false))]
    fn reflect(&self, _: Parameters<inputs::Nothing>) -> CallToolResult {
        // Some clients show the model 10,000 bytes of a result.
        self.call(|workspace| reflect::next(workspace, &reflect::Scope::default(), Size::JsonBytes(9_000)))
    }

    /// Give the answer to a sheet. Each finding is checked against the sheet, and stored.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = false))]
    fn reflect_answer(&self, Parameters(input): Parameters<inputs::Answer>) -> CallToolResult {
        self.call(|workspace| reflect::answer(workspace, &input.sheet, &input.answer))
    }

    /// List the lessons in the notes, and how often each has recurred. Those that are ready come first.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn scan(&self, _: Parameters<inputs::Nothing>) -> CallToolResult {
        self.call(|workspace| {
            let mut scanned = scan::run(workspace, false)?;
            scanned.candidates.sort_by_key(|candidate| candidate.status != Status::Ready);
            Ok(scanned)
        })
    }

    /// Queue the lessons that have recurred for a person's review, in one commit. No rule file changes.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = false))]
    fn propose(&self, _: Parameters<inputs::Nothing>) -> CallToolResult {
        self.call(|workspace| propose::run(workspace, &[], None))
    }

    /// The heartbeat: propose what is ready, move states and file the ledger, each as a commit. Tell
    /// the operator of each lesson under `new_requests`.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = false))]
    fn maintain(&self, _: Parameters<inputs::Nothing>) -> CallToolResult {
        self.call(maintain::run)
    }

    /// List every lesson that has a record, with its state.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn list(&self, _: Parameters<inputs::Nothing>) -> CallToolResult {
        self.call(|workspace| list::run(workspace, &list::Filter::default()))
    }

    /// Explain one lesson: its evidence, its history, and what it needs next.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn show(&self, Parameters(input): Parameters<inputs::Show>) -> CallToolResult {
        self.call(|workspace| show::run(workspace, &input.id))
    }
}
