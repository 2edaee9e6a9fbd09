//! One branch and one pull request for each open request.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::name::Name;
use super::outlook::Outlook;
use super::rebuild::{self, Gaps, Onto};
use super::site::{Branch, Sent, Site};
use super::{Done, Report, Row, asked, body};
use crate::edge::forge::State;
use crate::edge::git::branch::{Draft, Put};
use crate::error::{Error, Result};
use crate::files::Source;
use crate::formats::{block, record_file};
use crate::lesson::{Amendment, Change, Id, Record, Request, Signature, closure_reason};
use crate::plan::Plan;
use crate::plan::message::Message;
use crate::recurrence::Survey;
use crate::workspace::decisions;

struct Settling<'a> {
    site: &'a Site<'a>,
    outlook: &'a Outlook,
    survey: Survey<'a>,
    gaps: Gaps,
    /// The records that a proposal's branch changes.
    under_review: BTreeSet<Id>,
    report: &'a mut Report,
}

/// A request whose branch is on the remote, and stays.
struct Kept<'a> {
    sent: &'a Sent<'a>,
    tip: &'a str,
    branch: &'a Branch,
    record: &'a Record,
}

/// Opens, mends and withdraws proposals. Gives the records that their branches change.
pub fn settle<'a>(
    site: &'a Site<'a>,
    sent: &'a [Sent<'a>],
    outlook: &'a Outlook,
    report: &'a mut Report,
) -> BTreeSet<Id> {
    let survey = outlook.knowledge.survey(&outlook.records.records);
    report.waiting.clear();
    let mut settling =
        Settling { site, outlook, survey, gaps: Gaps::default(), under_review: BTreeSet::new(), report };
    let mut kept: Vec<_> = sent.iter().filter_map(|sent| settling.sort_out(sent)).collect();
    // One that is open stays open, even if the limit has been lowered.
    let is_open = |kept: &Kept<'_>| site.forge.is_none() || kept.sent.open_pull().is_some();
    kept.sort_by_key(|kept| !is_open(kept));
    let most =
        site.workspace.config.pull_requests.max_open.max(kept.iter().filter(|kept| is_open(kept)).count());
    let is_taken = |name: Name| {
        sent.iter().any(|it| {
            it.name == name && (it.open_pull().is_some() || it.tip.and(it.branch.as_ref()).is_some())
        })
    };
    let unreadable =
        sent.iter().filter(|it| it.open_pull().is_some() && it.branch.is_some() && it.asked.is_none());
    let blocked = unreadable.filter(|it| outlook.records.get(it.name.id).is_some()).count();
    let unopened = kept.split_off(most.min(kept.len()));
    settling.report.waiting.extend(unopened.iter().map(|kept| kept.record.id));
    let mut room = (most - kept.len()).saturating_sub(blocked);

    // Those that need no rebuild keep their places, so they claim them first.
    kept.sort_by_cached_key(|kept| rebuild::merged(&kept.branch.files).is_none());
    for kept in &kept {
        settling.keep(kept).unwrap_or_else(|error| settling.fail(kept.sent.name, error));
    }
    let mut wanted: Vec<_> = outlook
        .records
        .records
        .iter()
        .filter(|it| it.request().is_some() && !is_taken(Name::next(it)))
        .collect();
    wanted.sort_by_key(|record| {
        (Reverse(record.severity), record.created(), record.evidence.first().map(|it| it.day))
    });
    for record in wanted {
        if room == 0 || !settling.can_go_alone(record) {
            settling.report.waiting.push(record.id);
            continue;
        }
        let opened = settling.draft(record).and_then(|draft| {
            room -= 1;
            settling.open(record, draft)
        });
        opened.unwrap_or_else(|error| settling.fail(Name::next(record), error));
    }
    settling.under_review
}

impl<'a> Settling<'a> {
    fn fail(&mut self, name: Name, error: Error) {
        self.report.fail(Error { message: format!("{name}: {error}"), ..error });
    }

    /// Deals with a branch whose request is not open, and gives back one whose request is.
    fn sort_out(&mut self, sent: &'a Sent<'a>) -> Option<Kept<'a>> {
        let (site, name) = (self.site, sent.name);
        let record = self.outlook.records.get(name.id)?;
        let mut row = Row::new(name, Done::Deleted, Some(sent.asked.as_ref().unwrap_or(record)));
        if let Some(closure) = sent.closure.as_ref().filter(|_| name.is_answered_in(Some(record))) {
            (row.url, row.detail) = (
                sent.pull.map(|pull| pull.url.clone()),
                Some(format!("{}: {}", closure.by, closure_reason(closure.reason.as_deref()))),
            );
            self.report.add(Row { action: Done::Rejected, ..row });
            return None;
        }
        if let Some((pull, cause)) =
            sent.pull.zip(sent.no_answer.as_ref()).filter(|_| name.is_open_in(record))
        {
            self.report.warn(format!("the closure of {} rejects nothing, because {cause}", pull.url));
        }
        let tip = sent.tip?;
        let is_answered = name.is_answered_in(site.records.get(name.id));
        if name.is_open_in(record) {
            if sent.branch.is_some() && sent.asked.is_none() {
                self.under_review.insert(record.id);
                self.report.warn(format!(
                    "{name} holds no record of this workspace that can be read, so it is left as it is"
                ));
            }
            return sent.asked.as_ref().and(sent.branch.as_ref()).map(|branch| Kept {
                sent,
                tip,
                branch,
                record,
            });
        }
        // A closed pull request can be reopened only while it has its branch.
        let may_reopen =
            sent.pull.is_some_and(|pull| pull.state == State::Closed && !body::is_withdrawn(&pull.body));
        let is_foreign = sent.branch.is_some() && sent.asked.is_none();
        if may_reopen || !is_answered && is_foreign {
            return None;
        }
        if !is_answered && self.outlook.ahead.contains(&record.id) {
            self.report.warn(format!(
                "{} was decided in this clone; {name} stays until that reaches {}",
                record.id, site.base
            ));
            return None;
        }
        let why = match record.id == name.id {
            true => format!("{} is now {} and {}", record.id, record.review(), record.state()),
            false => format!("{} is now part of {}", name.id, record.id),
        };
        site.withdraw(row, &why, self.report).unwrap_or_else(|error| self.fail(name, error));
        None
    }

    fn keep(&mut self, &Kept { sent, tip, branch, record }: &Kept<'_>) -> Result<()> {
        let site = self.site;
        // A rejection that is taken back must leave the base whether or not this is ever merged.
        if !sent.name.is_answered_in(site.records.get(record.id)) {
            self.under_review
                .extend(branch.files.iter().filter_map(|file| asked::id_at(&file.path, site.folder())));
        }
        let mut row = Row::new(sent.name, Done::Unchanged, Some(record));
        let message = decisions::message(&self.approval(record));
        let (files, next) = match rebuild::merged(&branch.files) {
            _ if sent.asked.as_ref().is_some_and(|asked| asked::is_outdated(asked, record)) => {
                let routes = &site.workspace.config.routes;
                if !sent
                    .asked
                    .as_ref()
                    .is_some_and(|asked| rebuild::is_untouched(&branch.files, asked, routes))
                {
                    let cause =
                        "both a reviewer and `lessons edit` changed it, so the branch is left as it is";
                    return Err(
                        Error::new(cause).hint("delete the branch to have it made anew from the record")
                    );
                }
                let draft = self.draft(record)?;
                (draft.files.clone(), Some((Done::Rebuilt, site.commit.as_str(), draft)))
            }
            Some(merged) => {
                let files = branch.files.iter().zip(merged);
                let put = files.map(|(file, after)| Put {
                    path: file.path.clone(),
                    before: file.base.clone(),
                    after,
                    mode: None,
                });
                (put.collect(), self.more_evidence(branch, record).map(|draft| (Done::Updated, tip, draft)))
            }
            None => {
                let heading =
                    site.workspace.config.routes.heading(record.target.as_deref().unwrap_or_default());
                let onto =
                    Onto { records: &self.outlook.records, gaps: &self.gaps, folder: site.folder(), heading };
                let files = onto.rebuild(&branch.files)?;
                let authors = site.repo.later_authors(&branch.fork, tip)?;
                let message = authors
                    .iter()
                    .fold(message.clone(), |message, author| message.trailer("Co-authored-by", author));
                (files.clone(), Some((Done::Rebuilt, site.commit.as_str(), Draft { files, message })))
            }
        };
        let mut tip = Some(tip.to_owned());
        if let Some((done, parent, draft)) = next {
            row.action = done;
            tip = site.push(&mut row, parent, &[draft], self.report)?;
        }
        self.announce(row, tip, record, &message, &files);
        Ok(())
    }

    /// A commit that adds the sightings that the branch does not quote yet.
    fn more_evidence(&self, branch: &Branch, record: &Record) -> Option<Draft> {
        let file = branch
            .files
            .iter()
            .find(|file| asked::id_at(&file.path, self.site.folder()) == Some(record.id))?;
        let mut approved = asked::record(&file.tip).filter(|_| file.base == file.fork)?;
        (approved.gather_evidence(record) > 0).then(|| {
            let after = Some(record_file::render(&approved).into_bytes());
            Draft {
                files: vec![Put { path: file.path.clone(), before: file.tip.clone(), after, mode: None }],
                message: Message::new(&format!("Add evidence: {}", record.title))
                    .evidence(&approved.evidence)
                    .lesson(record.id),
            }
        })
    }

    /// A branch can retire, reinstate or merge only what the base holds and no other branch changes.
    fn can_go_alone(&self, record: &Record) -> bool {
        let mut touched = [record.id].into_iter().chain(record.merge_into());
        let is_new = record.request() == Some(Request::Promote);
        touched.all(|id| !self.under_review.contains(&id) && (is_new || self.site.records.get(id).is_some()))
    }

    /// The changes of the base that a yes would make.
    fn approval(&self, record: &Record) -> Vec<Change> {
        let into = record.merge_into().and_then(|id| self.outlook.records.get(id));
        let signed = Signature::of_whoever_merges(self.site.workspace.env.now());
        let on_base = |change: Change| {
            let before =
                change.record().and_then(|it| self.site.records.get(it.id).filter(|known| known.id == it.id));
            Change { before: before.cloned(), ..change }
        };
        record.approve(into, &Amendment::default(), signed).into_iter().map(on_base).collect()
    }

    fn draft(&self, record: &Record) -> Result<Draft> {
        let (site, changes) = (self.site, self.approval(record));
        let routes = &site.workspace.config.routes;
        let mut plan = Plan::default();
        for approved in changes.iter().filter_map(|change| change.after.as_ref()) {
            let Some(target) = approved.rule_file() else { continue };
            let path = site.files.resolve(target)?;
            let file = site.files.read(&path)?;
            if file.is_none() {
                self.require_creatable(target)?;
            }
            let at = self.gaps.choose(&site.repo.full(&path), &file);
            plan.block(
                target,
                routes,
                vec![block::Edit::Put { id: approved.id, title: approved.title.clone(), at }],
            );
        }
        plan.rule_lines(&changes, routes);
        plan.records(&changes);
        Ok(Draft { files: site.preview(&plan)?, message: decisions::message(&changes) })
    }

    /// Merging would publish a file that is meant to be private, or put another in its place.
    fn require_creatable(&self, target: &str) -> Result<()> {
        let Site { workspace, repo, remote, base, .. } = self.site;
        let cause = match (repo.ignored(&[target])?.is_empty(), workspace.disk.read(target)?) {
            (false, _) => "is ignored by Git",
            (true, Some(_)) => "exists only in this clone",
            (true, None) => return Ok(()),
        };
        Err(Error::new(format!("{target} {cause}, so a pull request cannot add a rule to it")).hint(format!(
            "add it to {}/{base}, or name another file under `routes:` in .lessons/config.yaml",
            remote.name
        )))
    }

    fn open(&mut self, record: &Record, draft: Draft) -> Result<()> {
        let site = self.site;
        let mut row = Row::new(Name::next(record), Done::Pushed, Some(record));
        let tip = site.push(&mut row, &site.commit, std::slice::from_ref(&draft), self.report)?;
        self.under_review
            .extend(draft.files.iter().filter_map(|file| asked::id_at(&file.path, site.folder())));
        self.announce(row, tip, record, &draft.message, &draft.files);
        Ok(())
    }

    /// `files` are what merging the branch would do to the base.
    fn announce(&mut self, row: Row, tip: Option<String>, record: &Record, message: &Message, files: &[Put]) {
        let Some(tip) = tip else { return };
        files.iter().for_each(|file| self.gaps.claim(&file.path, &file.before, &file.after));
        let text = || body::proposal(self.site, &self.survey, record, &tip, files);
        self.site.announce(row, &tip, message.subject(), text, self.report);
    }
}
