//! Which rule file a lesson belongs in, and which paths may be one.

use serde::Deserialize;

use crate::text::wording;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "WrittenRoutes")]
pub struct Routes {
    pub rule: Route,
    pub pattern: Route,
    pub playbook: Playbook,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub file: String,
    /// The section that holds our block.
    pub heading: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Playbook {
    /// A pattern goes to the file in this folder whose name it mentions.
    pub dir: String,
    pub heading: String,
}

/// The routes as the configuration gives them. The two have different defaults for what is left out.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenRoutes {
    rule: WrittenRoute,
    pattern: WrittenRoute,
    playbook: Playbook,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenRoute {
    file: Option<String>,
    heading: Option<String>,
}

impl From<WrittenRoutes> for Routes {
    fn from(written: WrittenRoutes) -> Self {
        let route = |written: WrittenRoute, file: &str, heading: &str| Route {
            file: written.file.unwrap_or_else(|| file.to_owned()),
            heading: written.heading.unwrap_or_else(|| heading.to_owned()),
        };
        Self {
            rule: route(written.rule, "AGENTS.md", "Self-Learning"),
            pattern: route(written.pattern, "SOUL.md", "Lessons Learned"),
            playbook: written.playbook,
        }
    }
}

impl Default for Routes {
    fn default() -> Self {
        WrittenRoutes::default().into()
    }
}

impl Default for Playbook {
    fn default() -> Self {
        Self { dir: "memory/playbook".to_owned(), heading: "Lessons Learned".to_owned() }
    }
}

impl Routes {
    pub fn validate(&self) -> Result<(), String> {
        [&self.rule.file, &self.pattern.file].into_iter().try_for_each(|file| rule_path(file).map(drop))?;
        let headings = [&self.rule.heading, &self.pattern.heading, &self.playbook.heading];
        match headings.into_iter().find(|heading| !heading.contains(char::is_alphanumeric)) {
            Some(heading) => Err(format!("the heading `{heading}` has no word in it")),
            None => Ok(()),
        }
    }

    /// The section that holds our block in `file`.
    pub fn heading(&self, file: &str) -> &str {
        match file {
            _ if file == self.rule.file => &self.rule.heading,
            _ if file == self.pattern.file => &self.pattern.heading,
            _ if self.is_playbook(file) => &self.playbook.heading,
            _ => &self.rule.heading,
        }
    }

    pub fn is_playbook(&self, path: &str) -> bool {
        path.strip_prefix(&self.playbook.dir).is_some_and(|rest| rest.starts_with('/') && is_markdown(rest))
    }

    /// The file for a lesson: a rule's, else the playbook whose whole name the lesson mentions, else
    /// a pattern's. `terms` gives the stems of a text.
    pub fn choose(
        &self,
        as_rule: bool,
        text: &str,
        playbooks: &[String],
        terms: impl Fn(&str) -> Vec<String>,
    ) -> String {
        if as_rule {
            return self.rule.file.clone();
        }
        let said = terms(text);
        let named = playbooks.iter().filter_map(|path| {
            let name = path.rsplit('/').next()?.rsplit_once('.')?.0.replace(['-', '_'], " ");
            let wanted = terms(&name);
            (!wanted.is_empty() && wanted.iter().all(|term| said.contains(term)))
                .then_some((wanted.len(), path))
        });
        named.rev().max_by_key(|(words, _)| *words).map_or(&self.pattern.file, |(_, path)| path).clone()
    }
}

fn is_markdown(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    ["md", "mdc", "markdown"].iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// Refuses a path that climbs out of the workspace, or into Git's own files.
pub fn stays_inside(path: &str) -> Result<(), String> {
    let absolute = path.starts_with(['/', '\\', '~']) || path.get(1..2) == Some(":");
    if absolute || path.split(['/', '\\']).any(|part| part == ".." || part.eq_ignore_ascii_case(".git")) {
        return Err(format!("`{path}` is outside the workspace: give a path relative to its root"));
    }
    Ok(())
}

/// A typed path in the one form that is stored: relative to the workspace, with `/`.
pub fn workspace_path(typed: &str) -> Result<String, String> {
    stays_inside(typed)?;
    let parts: Vec<_> = typed.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    if parts.is_empty() || typed.contains(|c: char| c.is_control() || wording::is_hidden(c)) {
        return Err(format!("`{}` is not the name of a file", typed.escape_debug()));
    }
    Ok(parts.join("/"))
}

/// A typed path, if it can be a rule file.
pub fn rule_path(typed: &str) -> Result<String, String> {
    let path = workspace_path(typed)?;
    if path.to_lowercase().starts_with(".lessons/") {
        return Err(format!("`{typed}` cannot be a rule file: .lessons/ holds the records"));
    }
    // Cursor, Cline and Windsurf read Markdown from files such as `.cursorrules`.
    let name = path.rsplit('/').next().unwrap_or_default();
    if !(is_markdown(&path) || name.starts_with('.') && name.ends_with("rules")) {
        return Err(format!("`{typed}` cannot be a rule file: it is not Markdown (.md)"));
    }
    Ok(path)
}
