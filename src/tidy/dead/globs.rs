//! Lessons whose `paths` match no file, and which therefore reach no task.

use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::{Renames, is_tracked, lies_in_link_or_submodule};
use super::{Line, Project};
use crate::tidy::{Code, Finding, Remedy};

pub fn dead(lines: &[Line<'_>], project: &dyn Project) -> Vec<Finding> {
    let mut renames = Renames { project, by_commit: FxHashMap::default() };
    let globs = lines.iter().filter_map(|line| line.record).flat_map(|record| &record.paths);
    let tracked = project.tracked();
    let is_missing = |fixed: &&str| !is_tracked(tracked, fixed) && !lies_in_link_or_submodule(tracked, fixed);
    let mut missing: FxHashSet<_> =
        globs.filter_map(|glob| spelt_out(glob)).filter(is_missing).map(str::to_owned).collect();
    for path in project.untracked(&Vec::from_iter(missing.iter().cloned())) {
        missing.remove(&path);
    }
    let mut causes = FxHashMap::default();
    let mut findings = Vec::new();
    for line in lines {
        let paths = line.record.map_or(&[][..], |record| &record.paths);
        for glob in paths {
            let Some(fixed) = spelt_out(glob).filter(|fixed| missing.contains(*fixed)) else { continue };
            let Some((cause, new)) =
                causes.entry(glob).or_insert_with(|| cause(glob, fixed, &mut renames)).clone()
            else {
                continue;
            };
            let message = format!("it is for `{glob}`, which matches no file: {cause}");
            let finding = Finding::new(Code::DeadReference, line, glob, message);
            findings.push(match new {
                Some(new) => Finding { remedy: Some(Remedy::Rename { old: glob.clone(), new }), ..finding },
                None if paths.len() == 1 => finding.taking_out(line, Remedy::Remove),
                None => finding,
            });
        }
    }
    findings
}

/// The folder or file that `glob` spells out. Only that is judged: a folder that lacks `*.sql` today
/// may get one tomorrow.
fn spelt_out(glob: &str) -> Option<&str> {
    let plain = glob.trim_start_matches("./");
    match plain.find(['*', '?', '[', '{']) {
        Some(at) => Some(plain[..at].rsplit_once('/')?.0),
        None => Some(plain.trim_end_matches('/')),
    }
}

/// Why `fixed`, which `glob` spells out, is missing, and the glob that would match.
fn cause(glob: &str, fixed: &str, renames: &mut Renames<'_>) -> Option<(String, Option<String>)> {
    let (project, tracked) = (renames.project, renames.project.tracked());
    let is_in_it =
        |path: &str| path.strip_prefix(fixed).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    let Some(deletion) = project.deletions().iter().find(|deletion| is_in_it(&deletion.what)) else {
        let (parent, _) = fixed.rsplit_once('/')?;
        return is_tracked(tracked, parent).then(|| (format!("`{fixed}` does not exist"), None));
    };
    Some(match renames.latest(fixed, deletion) {
        Some(now) => (
            format!("`{fixed}` was renamed by {}, and is now `{now}`", deletion.by()),
            Some(glob.replacen(fixed, &now, 1)),
        ),
        None => (format!("`{fixed}` was deleted by {}", deletion.by()), None),
    })
}
