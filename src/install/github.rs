//! Review as pull requests on GitHub: the settings, and a workflow that runs `check` and `pr`.

use minijinja::context;

use super::{Installed, team_mode};
use crate::config;
use crate::edge::git::Repo;
use crate::edge::store::Disk;
use crate::error::{Error, Result};
use crate::files::Source as _;
use crate::formats::templates;
use crate::lesson::Id;
use crate::plan::{Plan, Role};
use crate::text::{decode, secrets};
use crate::workspace::Workspace;

const WORKFLOW: &str = include_str!("../../templates/github-workflow.yml");

/// How earlier workflows installed `lessons`: by a name that anyone can register.
const UNPINNED: &str = "cargo install git-lessons";

/// What the workflow builds `lessons` from. With both parts empty, its jobs fail and say what to set.
#[derive(Clone, Default)]
pub struct Source {
    pub address: String,
    pub revision: String,
}

impl Source {
    /// The source that a workflow names.
    fn of(workflow: &str) -> Self {
        let yaml: serde_yaml::Value = serde_yaml::from_str(workflow).unwrap_or_default();
        let value = |name: &str| yaml["env"][name].as_str().unwrap_or_default().to_owned();
        Self { address: value("LESSONS_SOURCE"), revision: value("LESSONS_REVISION") }
    }

    /// Both parts go into a cache's key, which has at most 512 characters and no comma.
    fn validate(&self) -> Result<()> {
        let is_plain = |text: &str, most: usize| {
            text.len() <= most
                && text.starts_with(|c: char| c.is_ascii_alphanumeric())
                && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:/@+%".contains(c))
        };
        if !secrets::find(&self.address).is_empty() {
            return Err(Error::usage(
                "--source holds a password or a token, and the workflow is a file that you commit",
            ));
        }
        if !is_plain(&self.address, 300) || !self.address.contains("://") {
            return Err(Error::usage(
                "--source needs a Git address of at most 300 characters, such as https://HOST/OWNER/lessons",
            ));
        }
        if !is_plain(&self.revision, 100) {
            return Err(Error::usage("--rev needs a commit's id, as `git rev-parse HEAD` prints it"));
        }
        Ok(())
    }

    fn is_pinned(&self) -> bool {
        self.revision.len() >= 40 && self.revision.bytes().all(|byte| byte.is_ascii_hexdigit())
    }
}

/// Without a `source`, a workflow that is there keeps its own.
pub fn run(workspace: &Workspace, source: Option<Source>, remove: bool) -> Result<Installed> {
    source.iter().try_for_each(Source::validate)?;
    let repo = workspace.repo()?;
    // GitHub reads workflows only at the top of the repository.
    let disk = Disk { root: repo.top.clone() };
    let top = Workspace {
        dry_run: workspace.dry_run,
        ..Workspace::with_config(workspace.env.clone(), disk, workspace.config.clone())
    };
    let base = repo.default_branch(workspace.config.branch.as_deref())?.unwrap_or_else(|| "main".to_owned());
    let path = format!(".github/workflows/{}.yml", name(repo));
    let old = top.disk.read(&path)?.map(|file| decode(&file).into_owned());
    let old_source = old.as_deref().map(Source::of).unwrap_or_default();
    let (as_shipped, source) = (workflow(repo, &base, &old_source)?, source.unwrap_or(old_source));
    let text = workflow(repo, &base, &source)?;
    let (mut plan, mut warnings) = (Plan::default(), Vec::new());
    let settings = repo.full(&workspace.disk.resolve(config::PATH)?);
    plan.edit(&settings, Role::Setup, if remove { team_mode::unset } else { team_mode::set });
    match old {
        Some(old) if !old.lines().eq(as_shipped.lines()) => {
            warnings.push(super::left_alone(&path, remove));
            if old.contains(UNPINNED) {
                warnings.push(format!(
                    "{path} runs `{UNPINNED}`, and anyone could publish a package of that name"
                ));
            }
        }
        Some(_) if !remove && text == as_shipped => {}
        _ => plan.write(&path, Role::Setup, (!remove).then(|| text.into_bytes())),
    }
    if !remove && !source.revision.is_empty() && !source.is_pinned() {
        warnings
            .push(format!("`{}` can come to name other code; a commit's full id cannot", source.revision));
    }
    let mut installed = Installed { applied: super::write(&top, &plan)?, next: Vec::new() };
    installed.applied.warnings = warnings;
    if !remove {
        installed.next = vec![
            format!("commit these files, and get them onto {base}"),
            "under Settings > Actions > General, allow GitHub Actions to create and approve pull requests"
                .to_owned(),
            "run `lessons pr` from each agent's heartbeat too: the workflow sees only the notes that are pushed"
                .to_owned(),
        ];
        if source.address.is_empty() {
            let step = "the workflow fails until it knows what to build lessons from: run `lessons install github --source URL --rev COMMIT`";
            installed.next.insert(0, step.to_owned());
        }
    }
    Ok(installed)
}

/// The workflow's name. Each workspace of a repository has its own.
fn name(repo: &Repo) -> String {
    match repo.prefix.as_str() {
        "" => "lessons".to_owned(),
        prefix => format!("lessons-{}", Id::of_key(prefix).digits()),
    }
}

fn workflow(repo: &Repo, base: &str, source: &Source) -> Result<String> {
    let folder = if repo.prefix.is_empty() { ".".to_owned() } else { format!("./{}", repo.prefix) };
    if let Some(text) = [base, &folder].into_iter().find(|text| text.contains("${{")) {
        return Err(Error::new(format!(
            "a workflow cannot name `{text}`: GitHub would read an expression in it"
        ))
        .hint("rename it, then run this again"));
    }
    // Of the characters that a filter reads as a pattern, Git allows these two in a branch's name.
    let pattern = base.replace('+', "\\+").replace('!', "\\!");
    // A JSON string is a YAML string.
    let [pattern, base, folder, address, revision] =
        [&pattern, base, &folder, &source.address, &source.revision]
            .map(|text| serde_json::Value::from(text).to_string());
    Ok(templates::render(WORKFLOW, context! { name => name(repo), pattern, base, folder, address, revision }))
}
