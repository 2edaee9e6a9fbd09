//! Answers the hooks around a tool call, and at the end of a turn.

use super::Hook;
use crate::agents::OWN_COMMANDS;
use crate::agents::payload::Reply;
use crate::edge::ledger;
use crate::error::Result;
use crate::guard::{self, Act};
use crate::ops::guard::{Guards, Ruling};
use crate::ops::inject;
use crate::packet::run::Entry;

impl Hook<'_> {
    pub(super) fn before_tool(&mut self) -> Result<()> {
        let guards = Guards::load(self.stores)?;
        let effects = guards.effects(&self.payload.acts, &self.dir);
        let Ruling { denial, reminder, faults } = guards.before_tool(&effects, self.request.run.as_deref());
        let notice = self.tell_once(faults);
        if denial.is_some() {
            self.reply(Reply { denial, notice, ..Reply::default() });
        } else if self.payload.takes_context() {
            self.remind(reminder, guards.touched(&effects), notice);
        } else {
            reminder.into_iter().for_each(|text| self.remember(&Entry::Owed { text }));
            self.reply(Reply { notice, ..Reply::default() });
        }
        Ok(())
    }

    /// For a client that takes context only once the call is made.
    pub(super) fn after_tool(&mut self) -> Result<()> {
        let (guards, owed) = (Guards::load(self.stores)?, self.memory().owed);
        if !owed.is_empty() {
            self.remember(&Entry::Reminded);
        }
        let touched = guards.touched(&guards.effects(&self.payload.acts, &self.dir));
        self.remind((!owed.is_empty()).then(|| owed.join("\n")), touched, None);
        Ok(())
    }

    fn remind(&mut self, reminder: Option<String>, touched: Option<Vec<String>>, notice: Option<String>) {
        // With no run, nothing would keep the lesson from coming with every call.
        match touched.filter(|_| self.request.run.is_some()) {
            Some(paths) => {
                (self.request.query.paths, self.request.query.is_touch, self.request.postscript) =
                    (paths, true, reminder);
                self.send_packet(notice);
            }
            None => _ = self.reply(Reply { context: reminder, notice, ..Reply::default() }),
        }
    }

    /// Spares the user the question for one of the agent's own commands, if the line does nothing else.
    pub(super) fn permit(&mut self) {
        let [Act::Shell { line, .. }] = &self.payload.acts[..] else { return };
        let words = shell_words::split(line).unwrap_or_default();
        let is_ours = matches!(&words[..], [program, command, ..] if program == "lessons" && OWN_COMMANDS.contains(&&**command));
        self.reply(Reply {
            is_own_command: is_ours && !line.contains(['$', '`']) && guard::is_one_command(line),
            ..Reply::default()
        });
    }

    /// Keeps how the work tree stands, if a guard will judge the run's work at its end.
    pub(super) fn mark_beginning(&mut self) {
        let Ok(guards) = Guards::load(self.stores) else { return };
        if guards.judge_at_stop() && self.memory().baseline.is_none() {
            match guards.baseline() {
                Ok(baseline) => {
                    baseline.into_iter().for_each(|baseline| self.remember(&Entry::Began(baseline)))
                }
                Err(error) => self.warnings.push(error.in_one_line()),
            }
        }
    }

    pub(super) fn at_stop(&mut self) -> Result<()> {
        let (guards, baseline) = (Guards::load(self.stores)?, self.memory().baseline);
        let Ruling { denial, reminder, faults } =
            guards.at_stop(baseline.as_ref(), self.request.run.as_deref())?;
        // The agent is sent back once. If it still fails, that is for the user to hear.
        let sends_back =
            denial.as_ref().is_some_and(|denial| !self.payload.was_sent_back && self.is_news(denial));
        let (denial, unmended) = if sends_back { (denial, None) } else { (None, denial) };
        let notice = self.tell_once(
            unmended
                .into_iter()
                .chain(reminder)
                .map(|text| format!("lessons: {text}"))
                .chain(faults)
                .collect(),
        );
        self.reply(Reply { denial, notice, ..Reply::default() });
        Ok(())
    }

    /// The first of `notices` that this run has not heard.
    fn tell_once(&mut self, notices: Vec<String>) -> Option<String> {
        let first = notices.iter().find(|notice| self.is_news(&format!("notice {notice}"))).cloned();
        self.warnings.extend(notices);
        first
    }

    fn is_news(&self, text: &str) -> bool {
        let keeper = inject::keepers(self.stores, &self.request).next().filter(|keeper| !keeper.dry_run);
        keeper
            .zip(self.request.run.as_ref())
            .is_none_or(|(keeper, run)| ledger::runs::mark(&keeper.spool(), &format!("{run} {text}")))
    }
}
