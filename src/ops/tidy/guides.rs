//! Moves sections out of the rule files, as one commit.

use serde::Serialize;

use super::by_key;
use crate::config::routes;
use crate::error::{Error, Result};
use crate::files::Source;
use crate::formats::scope::Format;
use crate::ops::review::Standpoint;
use crate::plan::message::Message;
use crate::plan::{Plan, Role};
use crate::rules;
use crate::text::Document;
use crate::text::document::uses_crlf;
use crate::tidy::guides::{self, Movable};
use crate::workspace::{Applied, Workspace, Writer};

#[derive(Debug, Serialize)]
pub struct Moved {
    pub sections: Vec<Guide>,
    #[serde(flatten)]
    pub applied: Applied,
}

#[derive(Debug, Serialize)]
pub struct Guide {
    #[serde(flatten)]
    pub section: Movable,
    pub to: String,
    pub saves: usize,
}

pub fn move_sections(
    workspace: &Workspace,
    keys: &[String],
    folder: Option<&str>,
    by: Option<&str>,
) -> Result<Moved> {
    let folder = match folder {
        Some(typed) => routes::workspace_path(&workspace.disk.relative(typed)).map_err(Error::new)?,
        None => guides::FOLDER.to_owned(),
    };
    let (operator, mut writer) = (workspace.operator(by)?, Writer::open(workspace)?);
    let standpoint = Standpoint::load(workspace)?;
    let all = super::sections(workspace, &standpoint.knowledge.rules, &standpoint.lines());
    let named = keys.iter().map(|typed| by_key(&all, |it| &it.key, typed, "section"));
    let mut named = named.collect::<Result<Vec<_>>>()?;
    named.sort_by_key(|it| (&it.path, it.line));
    // A subsection goes with its section.
    named.dedup_by(|inner, outer| outer.holds(inner));

    let (mut plan, mut moved) = (Plan::default(), Vec::<Guide>::new());
    for section in named {
        let to = free_name(workspace, &format!("{folder}/{}", section.slug()), &moved)?;
        let (content, pointer) =
            (workspace.disk.read(&section.path)?.unwrap_or_default(), guides::pointer(&to));
        let guide = section.section.as_file(&Document::new(&content), &guides::way_back(&to, &section.path));
        plan.write(&to, Role::Store, Some(guide));
        let line_ends = if uses_crlf(&content) { 4 } else { 2 };
        let saves = section.characters.saturating_sub(pointer.chars().count() + line_ends);
        let place = section.section.clone();
        plan.edit(&section.path, Role::RuleFile, move |file| place.replaced(file, &pointer));
        moved.push(Guide { section: section.clone(), to, saves });
    }
    let subject = match &moved[..] {
        [only] => format!("Move a section out of {}: {}", only.section.path, only.section.title),
        all => format!("Move {} sections out of the rule files", all.len()),
    };
    let lines = moved
        .iter()
        .map(|it| format!("\"{}\" of {} is now in {}.", it.section.title, it.section.path, it.to));
    let message = operator.sign(Message::new(&subject).paragraph(lines));
    Ok(Moved { applied: writer.apply(&plan, &[], message)?, sections: moved })
}

/// The first of `STEM.md`, `STEM-2.md` and so on that is not taken, and is no name of a rule file.
fn free_name(workspace: &Workspace, stem: &str, moved: &[Guide]) -> Result<String> {
    let mut name = routes::rule_path(&format!("{stem}.md")).map_err(Error::new)?;
    if Format::of(&name).is_some() {
        return Err(Error::new(format!(
            "an agent would load {name} for every task, so nothing would be saved"
        ))
        .hint("give --to another folder"));
    }
    // Where letter case makes no difference, `agents.md` is AGENTS.md.
    let is_rule_file = |name: &str| rules::is_rule_file_name(&name.to_uppercase().replace(".MD", ".md"));
    for number in 2.. {
        if !is_rule_file(&name)
            && moved.iter().all(|it| it.to != name)
            && workspace.disk.read(&name)?.is_none()
        {
            break;
        }
        name = format!("{stem}-{number}.md");
    }
    Ok(name)
}
