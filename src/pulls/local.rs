//! With `review: local`, what people did on pull requests is committed in this clone.

use super::name::Name;
use super::site::{Sent, Site};
use super::{Report, outlook, rebuild, rolling};
use crate::error::Result;
use crate::files::{Snapshot, Source};
use crate::formats::queue;
use crate::lesson::Record;
use crate::plan::Plan;
use crate::plan::message::Message;
use crate::workspace::Writer;

pub fn commit(site: &Site<'_>, sent: &[Sent<'_>], report: &mut Report) -> Result<()> {
    let Site { workspace, remote, base, .. } = site;
    let mut writer = Writer::open(workspace)?;
    let own = writer.snapshot.clone();
    let changes = rolling::changes(&own, &heard(site, sent, &own));
    let answered = answered_entries(site, &own)?;
    let is_behind =
        |record: &Record| own.get(record.id).is_none_or(|own| Name::next(own) < Name::next(record));
    let has_merged =
        site.records.records.iter().any(|record| outlook::is_just_merged(record) && is_behind(record));
    if has_merged || sent.iter().any(|sent| sent.closure.is_some() && !is_level(site, &own, sent.name)) {
        report.warn(format!(
            "{}/{base} has changes of lessons that this clone lacks: pull, then run this again",
            remote.name
        ));
    }
    if changes.is_empty() && answered.is_none() {
        return Ok(());
    }
    if site.repo.branch()?.as_ref() != Some(base) {
        report.warn(format!("answers to pull requests are committed only on {base}: run this again there"));
        return Ok(());
    }
    for change in changes {
        let message = rolling::message(&change);
        report.commits.push(writer.change(&[change], message)?);
    }
    if let Some(plan) = answered {
        report.commits.push(writer.apply(
            &plan,
            &[],
            Message::new("Take merged proposals out of the queue"),
        )?);
    }
    Ok(())
}

/// Whether this clone has all of a lesson's history that the base has. A commit made without it
/// would conflict at the next pull.
fn is_level(site: &Site<'_>, own: &Snapshot, name: Name) -> bool {
    let steps = |records: &Snapshot| records.get(name.id).map(|record| record.history().len());
    steps(own) >= steps(&site.records)
}

fn heard(site: &Site<'_>, sent: &[Sent<'_>], own: &Snapshot) -> Snapshot {
    let mut records = own.clone();
    for sent in sent.iter().filter(|sent| sent.closure.is_some()) {
        let asked = sent.asked.as_ref().and_then(|asked| outlook::seeded(&records, sent.name, asked));
        outlook::set(&mut records, asked);
    }
    outlook::hear(site, sent, &mut records);
    // Any other rewording may be an agent's, and is for `sync` to ask about.
    let came_with_merge = |record: &Record| {
        let line = |source: &dyn Source| {
            let lines = rebuild::lines(&source.read(record.target.as_deref()?).ok()?);
            lines.into_iter().find(|line| line.id == Some(record.id)).map(|line| line.markdown)
        };
        own.get(record.id).is_some_and(outlook::is_just_merged)
            && line(&site.workspace.disk) == line(&site.files)
    };
    outlook::take_rewordings(site, &site.files, &mut records, came_with_merge);
    let mut heard = own.clone();
    let mut changes = rolling::changes(own, &records);
    changes.retain(|change| change.record().is_some_and(|record| is_level(site, own, Name::next(record))));
    heard.apply(&changes);
    heard
}

/// The edit that drops the queue's entries for proposals that were merged, which never touch the queue.
fn answered_entries(site: &Site<'_>, own: &Snapshot) -> Result<Option<Plan>> {
    let config = &site.workspace.config;
    let entries =
        queue::entries(&site.workspace.disk.read(&config.queue)?.unwrap_or_default()).unwrap_or_default();
    let mut ids: Vec<_> = entries.iter().filter_map(|entry| entry.id).collect();
    ids.retain(|id| {
        own.get(*id).is_some_and(|record| !record.is_queued() && outlook::is_just_merged(record))
    });
    Ok((!ids.is_empty()).then(|| {
        let mut plan = Plan::default();
        plan.queue(&config.queue, &config.routes, vec![queue::Edit::Drop(ids)]);
        plan
    }))
}
