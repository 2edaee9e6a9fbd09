//! Changes a record's wording, place or routing.

use super::decide::{self, Decided, Outcome};
use crate::config::routes;
use crate::error::{Error, Result};
use crate::files::{Snapshot, Source};
use crate::lesson::{Amendment, Change, Level, Record};
use crate::text::wording;
use crate::workspace::{Workspace, Writer, naming};

/// `None` leaves a field as it is. An empty list or text clears it.
#[derive(Debug, Default)]
pub struct Edits {
    pub amendment: Amendment,
    pub who: Option<Vec<String>>,
    pub stages: Option<Vec<String>>,
    pub scope: Option<Vec<String>>,
    pub paths: Option<Vec<String>>,
    pub topics: Option<Vec<String>>,
    pub check_hook: Option<String>,
    pub guardrail: Option<String>,
    pub pinned: Option<bool>,
}

pub fn run(workspace: &Workspace, typed: &str, edits: &Edits, by: Option<&str>) -> Result<Decided> {
    let operator = workspace.operator(by)?;
    let mut writer = Writer::open(workspace)?;
    let before = naming::record(&writer.snapshot, typed)?.clone();
    edits
        .amendment
        .text
        .iter()
        .try_for_each(|text| naming::require_unused(&writer.snapshot, &before, text))?;
    let mut after = before.clone();
    let mut changed = after.amend(&edits.amendment);
    changed.extend(set_lists(&mut after, edits)?);
    changed.extend(set_check(workspace, &mut after, edits)?);
    changed.extend(set_guardrail(&writer.snapshot, &mut after, edits)?);
    after.pinned = edits.pinned.unwrap_or(after.pinned);
    if after.pinned != before.pinned {
        changed.push(if after.pinned { "pinned" } else { "unpinned" }.to_owned());
    }
    let mut changes = Vec::new();
    if !changed.is_empty() {
        after.log_edit(operator.signature(), changed.join("; "));
        changes.push(Change::update(&before, after.clone()));
    }
    let lessons = vec![Outcome::of(&after, !changes.is_empty())];
    decide::commit(&mut writer, &changes, lessons, edits.amendment.target.is_some(), &operator)
}

fn set_lists(record: &mut Record, edits: &Edits) -> Result<Vec<String>> {
    for glob in edits.paths.iter().flatten() {
        routes::stays_inside(glob).map_err(Error::new)?;
        globset::Glob::new(glob).map_err(|cause| Error::new(format!("--path: {cause}")))?;
    }
    let fields = [
        ("who", &mut record.who, &edits.who),
        ("stages", &mut record.stages, &edits.stages),
        ("scope", &mut record.scope, &edits.scope),
        ("paths", &mut record.paths, &edits.paths),
        ("topics", &mut record.topics, &edits.topics),
    ];
    let mut changed = Vec::new();
    for (name, field, wanted) in fields {
        let Some(wanted) = wanted else { continue };
        let mut values: Vec<_> =
            wanted.iter().map(|value| wording::clean(value)).filter(|value| !value.is_empty()).collect();
        values.dedup();
        if values.iter().map(String::len).sum::<usize>() > 4_000 {
            return Err(Error::new(format!(
                "the values for {name} are longer than the limit of 4,000 bytes"
            )));
        }
        if values != *field {
            changed.push(format!(
                "{name}: {}",
                if values.is_empty() { "any".to_owned() } else { values.join(", ") }
            ));
            *field = values;
        }
    }
    Ok(changed)
}

fn set_check(workspace: &Workspace, record: &mut Record, edits: &Edits) -> Result<Option<String>> {
    let Some(typed) = &edits.check_hook else { return Ok(None) };
    if typed.is_empty() {
        record.level = Level::Advise;
        return Ok(record.check_hook.take().map(|hook| format!("no longer checked by {hook}")));
    }
    let hook = routes::workspace_path(typed).map_err(Error::new)?;
    if record.check_hook.as_ref() == Some(&hook) {
        return Ok(None);
    }
    if workspace.disk.read(&hook)?.is_none() {
        return Err(Error::new(format!("there is no file {hook} in the workspace")));
    }
    super::enforce::require_proven(workspace, &hook)?;
    (record.level, record.pinned) = (Level::Check, true);
    Ok(Some(format!("checked by {}", record.check_hook.insert(hook))))
}

fn set_guardrail(snapshot: &Snapshot, record: &mut Record, edits: &Edits) -> Result<Option<String>> {
    let Some(name) = edits.guardrail.as_deref().map(|name| wording::clean(name).to_lowercase()) else {
        return Ok(None);
    };
    let wanted = Some(wording::shorten(&name, 200)).filter(|name| !name.is_empty());
    let holder = snapshot
        .records
        .iter()
        .find(|other| other.id != record.id && wanted.is_some() && other.guardrail == wanted);
    if let Some(other) = holder {
        return Err(Error::new(format!("the guardrail {name} already belongs to {}", other.id))
            .hint(format!("release it first with `lessons edit {} --guardrail \"\"`", other.id)));
    }
    let is_new = std::mem::replace(&mut record.guardrail, wanted) != record.guardrail;
    Ok(is_new.then(|| format!("guardrail: {}", record.guardrail.as_deref().unwrap_or("none"))))
}
