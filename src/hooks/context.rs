//! Puts lessons into the agent's context.

use super::{Hook, UNAVAILABLE, correction};
use crate::agents::payload::{Moment, Reply};
use crate::edge::ledger;
use crate::ops::{announce, inject};
use crate::packet::Status;
use crate::packet::run::Entry;

impl Hook<'_> {
    /// At a start, or for a prompt.
    pub(super) fn give_context(&mut self) {
        let (payload, is_faulty) = (self.payload, self.request.fault.is_some());
        let mut notice = None;
        match payload.moment {
            Moment::Prompt if payload.prompt.is_empty() && !is_faulty => return,
            Moment::Prompt => {
                self.request.query.task = Some(payload.prompt.clone());
                let is_correction = payload.is_from_a_person && correction::is_one(&payload.prompt);
                self.request.postscript = is_correction.then(|| correction::REMINDER.to_owned());
            }
            // With no name of its own, its context cannot be told from that of its session.
            Moment::Subagent => self.request.continues = payload.subagent.is_some(),
            Moment::Cleared => self.forget(&Entry::Cleared),
            Moment::Compacted => self.forget(&Entry::Compacted),
            _ => {
                let stores = [&self.stores.project].into_iter().chain(&self.stores.personal);
                notice = stores
                    .filter_map(announce::once_a_day)
                    .reduce(|first, second| format!("{first} {second}"));
                self.request.postscript = notice.as_ref().map(|notice| format!("{notice} Tell the user so."));
            }
        }
        if payload.subagent.is_none() {
            self.mark_beginning();
        }
        // A session that is resumed still has its packets.
        if payload.moment == Moment::Start && !is_faulty && self.memory().context.packets > 0 {
            let context = self.request.postscript.take();
            self.reply(Reply { context, notice, ..Reply::default() });
        } else {
            self.send_packet(notice);
        }
    }

    /// The context has lost its packets.
    pub(super) fn forget(&mut self, entry: &Entry) {
        if self.memory().context.packets > 0 {
            self.remember(entry);
        }
    }

    /// Sends the packet that `request` asks for, and records it if the client takes it.
    pub(super) fn send_packet(&mut self, notice: Option<String>) {
        let Self { stores, payload, request, write, .. } = self;
        let keeper = inject::keepers(stores, request).next().filter(|keeper| !keeper.dry_run);
        let _turn = keeper
            .zip(request.run.as_ref())
            .and_then(|(keeper, run)| ledger::runs::lock(&keeper.spool(), run));
        let injected = inject::emit(stores, request, |injected| {
            let cause = injected.warnings.first().filter(|_| injected.status == Status::Unavailable);
            let notice = cause.map(|cause| format!("{UNAVAILABLE}: {cause}")).or(notice);
            let reply = Reply { context: Some(injected.text.clone()), notice, ..Reply::default() };
            let is_written = payload.shaped(reply).is_some_and(write);
            is_written
                && payload.takes_context()
                && (!injected.rows.is_empty()
                    || Some(injected.text.trim_end()) != request.postscript.as_deref())
        });
        self.warnings.extend(injected.warnings);
    }
}
