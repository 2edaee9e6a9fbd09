//! Changes a record's wording, place, routing, guard or check.

use super::decide::{self, Decided, Guarding, Outcome};
use super::guard::trial;
use crate::config::routes;
use crate::error::{Error, Result};
use crate::files::{Snapshot, Source};
use crate::guard::{self, Rule};
use crate::lesson::{Amendment, Change, Checkpoint, Guard, Level, Record};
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
    pub guard: GuardEdits,
}

#[derive(Debug, Default)]
pub struct GuardEdits {
    /// Takes every pattern off, before any that are given here are put on.
    pub lift: bool,
    pub commands: Option<Vec<String>>,
    pub paths: Option<Vec<String>>,
    pub text: Option<Vec<String>>,
    pub warn: Option<bool>,
    pub checkpoints: Option<Vec<Checkpoint>>,
    /// Try a new guard on past sessions too.
    pub try_on_sessions: bool,
}

pub fn run(workspace: &Workspace, typed: &str, edits: &Edits, by: Option<&str>) -> Result<Decided> {
    let operator = workspace.operator(by)?;
    let mut writer = Writer::open(workspace)?;
    let before = naming::lesson(workspace, &writer.snapshot, typed)?;
    let mut after = before.clone();
    let changed = apply(&writer, &mut after, edits)?;
    // The agent loads a hand-written rule for every task, whatever its routing says.
    if after.written_in.is_some()
        && (&before.paths, &before.who, &before.stages, &before.scope)
            != (&after.paths, &after.who, &after.stages, &after.scope)
    {
        writer.warnings.push(format!(
            "its line stays in {}, where every task loads it; `--to packet` takes it out",
            after.place()
        ));
    }
    let mut changes = Vec::new();
    if !changed.is_empty() {
        after.log_edit(operator.signature(), changed.join("; "));
        changes.push(Change::update(&before, after.clone()));
    }
    let guarding = guarding(&mut writer, &before, &after, edits)?;
    let lessons = vec![Outcome::of(&after, !changes.is_empty())];
    let decided =
        decide::commit(&mut writer, &changes, lessons, edits.amendment.target.is_some(), &operator)?;
    Ok(Decided { guarding, ..decided })
}

/// Makes the edits, and says what each changed.
pub(super) fn apply(writer: &Writer<'_>, record: &mut Record, edits: &Edits) -> Result<Vec<String>> {
    let (workspace, was_pinned) = (writer.workspace, record.pinned);
    edits
        .amendment
        .text
        .iter()
        .try_for_each(|text| naming::require_unused(&writer.snapshot, record, text))?;
    let mut changed = record.amend(&edits.amendment);
    changed.extend(set_lists(record, edits)?);
    changed.extend(set_check(workspace, record, edits)?);
    changed.extend(set_guard(record, &edits.guard)?);
    changed.extend(set_guardrail(&writer.snapshot, record, edits)?);
    record.pinned = edits.pinned.unwrap_or(record.pinned);
    if record.pinned != was_pinned {
        changed.push(if record.pinned { "pinned" } else { "unpinned" }.to_owned());
    }
    Ok(changed)
}

/// What is now enforced, if that changed, and what a new guard would have stopped.
pub(super) fn guarding(
    writer: &mut Writer<'_>,
    before: &Record,
    after: &Record,
    edits: &Edits,
) -> Result<Option<Guarding>> {
    let workspace = writer.workspace;
    let [old, does] = [before, after].map(|record| Rule::of(record, workspace.is_personal).describe());
    let dropped: Vec<_> =
        patterns(&before.guard).filter(|old| patterns(&after.guard).all(|new| new != *old)).collect();
    if !dropped.is_empty() && !after.guard.is_empty() && !edits.guard.lift {
        let dropped: Vec<_> = dropped.iter().map(|pattern| format!("`{pattern}`")).collect();
        writer.warnings.push(format!(
            "the guard no longer has {}, since a flag replaces the earlier patterns of its kind; to keep one, give it again",
            dropped.join(", ")
        ));
    }
    let is_tried = !after.guard.is_empty() && (old != does || edits.guard.try_on_sessions);
    let past = is_tried.then(|| trial::past(workspace, after, edits.guard.try_on_sessions)).transpose()?;
    if is_tried && Rule::of(after, workspace.is_personal).guards_at(Checkpoint::Tool) {
        writer.warnings.extend(trial::against_rules(workspace, &writer.snapshot, after));
        let used = workspace.traced_agents();
        if used.is_empty() && !workspace.is_personal {
            writer.warnings.push(
                "no agent is connected here, so this stops nothing yet; `lessons install AGENT` connects one"
                    .to_owned(),
            );
        }
        let unstopped = used.into_iter().filter(|agent| !agent.can_deny());
        writer.warnings.extend(unstopped.map(|agent| {
            format!("{} does not ask `lessons` before a tool call, so there this is a rule in words only; `lessons doctor` says what can be guarded", agent.name())
        }));
    }
    Ok((old != does || is_tried).then(|| Guarding { does, past: past.unwrap_or_default() }))
}

fn patterns(guard: &Guard) -> impl Iterator<Item = &String> {
    guard.commands.iter().chain(&guard.paths).chain(&guard.text)
}

fn set_guard(record: &mut Record, edits: &GuardEdits) -> Result<Option<String>> {
    let before = (record.guard.clone(), record.checkpoints.clone());
    if edits.lift {
        record.guard = Guard::default();
        record.checkpoints.retain(|at| record.level == Level::Check && *at != Checkpoint::Tool);
    }
    let Guard { commands, paths, text, warn } = &mut record.guard;
    for (field, wanted) in [(commands, &edits.commands), (paths, &edits.paths), (text, &edits.text)] {
        if let Some(wanted) = wanted {
            *field = wanted.iter().filter(|pattern| !pattern.is_empty()).cloned().collect();
            field.dedup();
        }
    }
    *warn = edits.warn.unwrap_or(*warn);
    if let Some(wanted) = &edits.checkpoints {
        record.checkpoints = Checkpoint::ALL.iter().copied().filter(|at| wanted.contains(at)).collect();
    }
    if (&record.guard, &record.checkpoints) == (&before.0, &before.1) {
        return Ok(None);
    }
    if let Some(fault) = guard::validate(record).into_iter().next() {
        return Err(Error::new(fault));
    }
    let rule = Rule::of(record, false);
    if !record.is_enforced()
        && (edits.warn == Some(true) || edits.checkpoints.as_ref().is_some_and(|at| !at.is_empty()))
    {
        return Err(Error::new("--warn and --at need a guard or a check, and this lesson has neither")
            .hint("add --deny-command, --deny-path, --deny-text or --check"));
    }
    if !record.guard.commands.is_empty() && !rule.guards_at(Checkpoint::Tool) {
        return Err(Error::new("a command can be stopped only before a tool call, and --at leaves that out")
            .hint("add `--at tool`"));
    }
    if record.guard.is_empty() && edits.checkpoints.iter().flatten().any(|at| *at == Checkpoint::Tool) {
        return Err(Error::new(
            "a check cannot run before each tool call, where it would deny the very edits that mend it",
        )
        .hint("use `--at stop` or `--at commit`"));
    }
    record.pinned |= before.0.is_empty() && !record.guard.is_empty();
    let does = rule.describe();
    Ok(Some(if does.is_empty() { "nothing is enforced".to_owned() } else { does.join("; ") }))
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
        return workspace.trust(&hook).map(|()| None);
    }
    if workspace.disk.read(&hook)?.is_none() {
        return Err(Error::new(format!("there is no file {hook} in the workspace")));
    }
    if !workspace.repo()?.is_tracked(&hook)? {
        return Err(Error::new(format!("Git does not track {hook}, so no other clone could run it"))
            .hint(format!("add it first: git add {hook}")));
    }
    super::enforce::require_proven(workspace, &hook)?;
    workspace.trust(&hook)?;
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
