//! Review as pull requests on GitHub: the settings, and a workflow that runs `check` and `pr`.

use minijinja::context;

use super::agent::is_as_shipped;
use super::{Installed, team_mode};
use crate::config;
use crate::edge::git::Repo;
use crate::edge::store::Disk;
use crate::error::{Error, Result};
use crate::files::Source;
use crate::formats::templates;
use crate::lesson::Id;
use crate::plan::{Plan, Role};
use crate::workspace::Workspace;

const WORKFLOW: &str = include_str!("../../templates/github-workflow.yml");

pub fn run(workspace: &Workspace, remove: bool) -> Result<Installed> {
    let repo = workspace.repo()?;
    // GitHub reads workflows only at the top of the repository.
    let disk = Disk { root: repo.top.clone() };
    let top = Workspace {
        dry_run: workspace.dry_run,
        ..Workspace::with_config(workspace.env.clone(), disk, workspace.config.clone())
    };
    let base = repo.default_branch(workspace.config.branch.as_deref())?.unwrap_or_else(|| "main".to_owned());
    let (path, text) = workflow(repo, &base)?;
    let (mut plan, mut warnings) = (Plan::default(), Vec::new());
    let settings = repo.full(&workspace.disk.resolve(config::PATH)?);
    plan.edit(&settings, Role::Setup, if remove { team_mode::unset } else { team_mode::set });
    match top.disk.read(&path)? {
        Some(file) if !is_as_shipped(&file, &text) => warnings.push(super::left_alone(&path, remove)),
        Some(_) if !remove => {}
        _ => plan.write(&path, Role::Setup, (!remove).then(|| text.into_bytes())),
    }
    let mut installed = Installed { applied: super::write(&top, &plan)?, next: Vec::new() };
    installed.applied.warnings = warnings;
    if !remove {
        installed.next = vec![
            "the package git-lessons is not published yet: give its `cargo install` step a --git address".to_owned(),
            format!("commit these files, and get them onto {base}"),
            "under Settings > Actions > General, allow GitHub Actions to create and approve pull requests"
                .to_owned(),
            "run `lessons pr` from each agent's heartbeat too: the workflow sees only the notes that are pushed"
                .to_owned(),
        ];
    }
    Ok(installed)
}

/// The workflow's path and text. Each workspace of a repository has its own.
fn workflow(repo: &Repo, base: &str) -> Result<(String, String)> {
    let (name, folder) = match repo.prefix.as_str() {
        "" => ("lessons".to_owned(), ".".to_owned()),
        prefix => (format!("lessons-{}", Id::of_key(prefix).digits()), format!("./{prefix}")),
    };
    if let Some(text) = [base, &folder].into_iter().find(|text| text.contains("${{")) {
        return Err(Error::new(format!(
            "a workflow cannot name `{text}`: GitHub would read an expression in it"
        ))
        .hint("rename it, then run this again"));
    }
    // Of the characters that a filter reads as a pattern, Git allows these two in a branch's name.
    let pattern = base.replace('+', "\\+").replace('!', "\\!");
    // A JSON string is a YAML string.
    let [pattern, base, folder, version] = [&pattern, base, &folder, env!("CARGO_PKG_VERSION")]
        .map(|text| serde_json::Value::from(text).to_string());
    let path = format!(".github/workflows/{name}.yml");
    Ok((path, templates::render(WORKFLOW, context! { name, pattern, base, folder, version })))
}
