//! A pull request's description. Our part stands between two marks, and the rest is people's.

use minijinja::{Value, context};

use super::site::Site;
use crate::edge::git::branch::Put;
use crate::files::{Overlay, Source};
use crate::formats::{block, queue, record_file, templates};
use crate::lesson::{Detail, Evidence, Link, Record, Request, escaping};
use crate::plan::diff::FileChange;
use crate::plan::message::defuse;
use crate::recurrence::{Neighbour, Survey};
use crate::text::wording;

const PROPOSAL: &str = include_str!("../../templates/pull-request.md");
const ROLLING: &str = include_str!("../../templates/pull-request-rolling.md");

const BEGIN: &str = "<!-- lessons:describes ";
const END: &str = "<!-- lessons:end -->";
/// `pr` may run with a person's token, so the account does not tell our closures from theirs.
const WITHDRAWN: &str = "<!-- lessons:withdrawn -->";

/// These keep a description under GitHub's 65,536 characters, even with every character escaped.
const QUOTED: (usize, usize) = (20, 300);
const LISTED: usize = 100;

/// Whether the description was written for this commit. Clones differ in what they can link to and
/// find nearby, so they would otherwise rewrite it in turn.
pub fn describes(body: &str, tip: &str) -> bool {
    body.contains(&format!("{BEGIN}{tip} -->")) && !is_withdrawn(body)
}

pub fn is_withdrawn(body: &str) -> bool {
    body.trim_start().starts_with(WITHDRAWN)
}

/// The description `old` with `text` as our part.
pub fn within(old: &str, tip: &str, text: &str) -> String {
    let old = without_notice(old);
    let ours = old.split_once(BEGIN).and_then(|(above, rest)| Some((above, rest.split_once(END)?.1)));
    let (above, below) = ours.unwrap_or((old, ""));
    format!("{}\n\n{BEGIN}{tip} -->\n{text}{END}{below}", above.trim_end()).trim_start().to_owned()
}

pub fn withdrawn(old: &str, why: &str) -> String {
    format!(
        "{WITHDRAWN}\n**Closed by `lessons pr`, which is no rejection:** {why}.\n\n{}",
        without_notice(old)
    )
}

fn without_notice(body: &str) -> &str {
    if is_withdrawn(body) { body.trim_start().splitn(3, '\n').nth(2).unwrap_or_default() } else { body }
}

/// Those of `files` that lie in the workspace, by their paths there.
pub fn in_workspace<'a>(site: &Site<'_>, files: impl IntoIterator<Item = &'a Put>) -> Vec<FileChange> {
    let change = |file: &Put| {
        let path = file.path.strip_prefix(site.folder())?.to_owned();
        Some(FileChange { path, before: file.before.clone(), after: file.after.clone() })
    };
    files.into_iter().filter_map(change).collect()
}

/// `files` are what merging `tip` would do to the base.
pub fn proposal(site: &Site<'_>, survey: &Survey<'_>, record: &Record, tip: &str, files: &[Put]) -> String {
    let mut merged = Overlay::new(&site.files);
    merged.apply(&in_workspace(site, files));
    let mut gauges = site.workspace.gauges(&merged, &site.records);
    gauges.retain(|gauge| gauge.path.is_some() && gauge.path == record.target || gauge.is_over());
    let mut sizes: Vec<_> = gauges
        .iter()
        .map(|it| {
            format!("{}{}", text(&it.to_string(), 300), if it.is_over() { " (**over the cap**)" } else { "" })
        })
        .collect();
    if let Some((target, Ok(Some(bytes)))) =
        record.target.as_ref().map(|target| (target, merged.read(target)))
    {
        let rules = block::lines(&bytes).map_or(0, |lines| lines.len());
        sizes.insert(
            0,
            text(
                &format!(
                    "{target}: {} bytes, with {rules} rule{} in its block",
                    bytes.len(),
                    wording::plural(rules)
                ),
                300,
            ),
        );
    }
    let why = record
        .history()
        .iter()
        .rfind(|step| step.action.asks() && !matches!(step.detail, Detail::PullReopened(_)));
    let evidence = &record.evidence[record.evidence.len().saturating_sub(QUOTED.0)..];
    let kept = site.repo.full(&record_file::path(record.merge_into().unwrap_or(record.id)));
    let request = queue::request(record, &site.workspace.config.routes);
    let values = context! {
        id => record.id.to_string(),
        request => text(&request, 500),
        title => text(&block::sentence(&record.title), 2_001),
        why => why.map(|step| text(&step.detail.to_string(), 2_000)),
        record => site.forge.map(|forge| forge.link(tip, &kept, 1)),
        evidence => evidence.iter().map(|evidence| sighting(site, evidence)).collect::<Vec<_>>(),
        has_unconfirmed => evidence.iter().any(|evidence| !evidence.link.is_certain()),
        nearby => survey.nearby(record.id, &record.title).iter().map(neighbour).collect::<Vec<_>>(),
        sizes,
        has_line => record.target.is_some() && record.request() != Some(Request::Retire),
        kind => if record.merge_into().is_some() { "merge" } else { record.request().map_or("", Request::as_str) },
    };
    templates::render(PROPOSAL, values)
}

pub fn rolling(site: &Site<'_>, subjects: &[&str]) -> String {
    let listed: Vec<_> = subjects.iter().take(LISTED).map(|subject| text(subject, 100)).collect();
    templates::render(
        ROLLING,
        context! { base => text(&site.base, 200), more => subjects.len() - listed.len(), listed },
    )
}

fn sighting(site: &Site<'_>, Evidence { day, path, line, link, text: said }: &Evidence) -> Value {
    // A note that was never pushed has no page, and a line that was not is on none.
    let pushed = site
        .files
        .read(path)
        .ok()
        .flatten()
        .filter(|note| (1..=note.split_inclusive(|byte| *byte == b'\n').count()).contains(line));
    let place = wording::shorten(&wording::clean(path), 200).replace('`', "'").replace("<!--", "<!-");
    context! {
            day => wording::day(*day),
            place => wording::place(&place, *line),
            url => pushed.and(site.forge).map(|forge| forge.link(&site.commit, &site.repo.full(path), *line)),
            is_certain => link.is_certain(),
    is_read => *link == Link::Read,
            text => text(said, QUOTED.1),
        }
}

fn neighbour(near: &Neighbour) -> Value {
    let standing = near
        .reason
        .as_ref()
        .map_or_else(|| near.status.to_string(), |reason| format!("{}: {reason}", near.status));
    let remarks: Vec<_> = [standing].into_iter().chain(near.comparison.warnings.iter().cloned()).collect();
    context! {
        relation => near.comparison.relation.map(|relation| relation.as_str()),
        score => format!("{:.2}", near.comparison.score),
        id => near.id.to_string(),
        text => text(&near.text, QUOTED.1),
        remarks => text(&remarks.join("; "), QUOTED.1),
    }
}

/// Anyone's words as Markdown that shows them, notifies nobody and forges none of our marks.
fn text(words: &str, most: usize) -> String {
    defuse(&escaping::escape(&wording::shorten(words, most))).replace("<!--", "<\u{2060}!--")
}
