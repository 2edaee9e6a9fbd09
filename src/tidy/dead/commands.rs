//! Package scripts and make targets that nothing defines.

use rustc_hash::FxHashSet;

use super::{Death, Mention, Project};
use crate::text::decode;
use crate::tidy::references::Kind;

/// With more manifests than this, reading them all costs more than a finding is worth.
const MOST_MANIFESTS: usize = 2_000;

/// Whether a file at `path` defines scripts or targets.
pub fn is_manifest(path: &str) -> bool {
    is_package(path) || is_makefile(path)
}

fn is_package(path: &str) -> bool {
    path.strip_suffix("package.json").is_some_and(|dir| dir.is_empty() || dir.ends_with('/'))
}

fn is_makefile(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.starts_with("Makefile") || name.ends_with("makefile") || name.ends_with(".mk")
}

pub fn dead<'a>(mentions: &[&'a Mention<'a>], project: &dyn Project) -> Vec<(&'a Mention<'a>, Death)> {
    let (targets, scripts): (Vec<_>, Vec<_>) =
        mentions.iter().partition(|it| it.reference.kind == Kind::MakeTarget);
    let scripts = Manifests {
        is_one: is_package,
        defined: package_scripts,
        in_line: script_in_line,
        noun: "script in any package.json",
    }
    .dead(scripts, project);
    let targets = Manifests {
        is_one: is_makefile,
        defined: make_targets,
        in_line: target_in_line,
        noun: "target in any Makefile",
    }
    .dead(targets, project);
    scripts.into_iter().chain(targets).collect()
}

/// One kind of file that defines commands.
struct Manifests {
    is_one: fn(&str) -> bool,
    /// The names that a file defines. `None` if it may define others that cannot be seen.
    defined: fn(&str) -> Option<Vec<String>>,
    /// Whether one line of such a file defines the name.
    in_line: fn(&str, &str) -> bool,
    noun: &'static str,
}

impl Manifests {
    /// A rule seldom says in which package to run a command, so a definition in any of them will do.
    fn dead<'a>(
        &self,
        mut mentions: Vec<&'a Mention<'a>>,
        project: &dyn Project,
    ) -> Vec<(&'a Mention<'a>, Death)> {
        if mentions.is_empty() {
            return Vec::new();
        }
        let files: Vec<_> = project.tracked().iter().filter(|path| (self.is_one)(path)).cloned().collect();
        if files.is_empty() || files.len() > MOST_MANIFESTS {
            return Vec::new();
        }
        let (mut defined, mut sees_all) = (FxHashSet::default(), true);
        for content in project.read(&files) {
            let names = content.and_then(|bytes| (self.defined)(&decode(&bytes)));
            sees_all &= names.is_some();
            defined.extend(names.into_iter().flatten());
        }
        mentions.retain(|mention| !defined.contains(&mention.reference.name));
        if mentions.is_empty() || !sees_all {
            return Vec::new();
        }
        let removed = project.removed_lines(&files);
        let judge = |mention: &'a Mention<'a>| {
            let cause = match removed.iter().find(|line| (self.in_line)(&line.what, &mention.reference.name))
            {
                Some(removal) => format!("is no {}: {} removed it", self.noun, removal.by()),
                None if mention.reference.kind == Kind::ScriptOrProgram || mention.may_be_absent() => {
                    return None;
                }
                None => format!("is no {}", self.noun),
            };
            Some((mention, Death { cause, new_name: None }))
        };
        mentions.into_iter().filter_map(judge).collect()
    }
}

/// Its scripts, and the packages whose programs can be run in the same way. A sample that is not
/// JSON defines none.
fn package_scripts(file: &str) -> Option<Vec<String>> {
    let package: serde_json::Value = serde_json::from_str(file).unwrap_or_default();
    let tables = ["scripts", "dependencies", "devDependencies"].map(|key| package[key].as_object());
    Some(tables.into_iter().flatten().flat_map(|table| table.keys().cloned()).collect())
}

fn script_in_line(line: &str, name: &str) -> bool {
    line.contains(&format!("\"{name}\":"))
}

fn make_targets(file: &str) -> Option<Vec<String>> {
    let targets: Vec<_> = file.lines().flat_map(targets_in).collect();
    // `%.o` and `$(BINARY)` make files. A bare `%` or `test-%` could be any target.
    let is_open = |target: &&str| target.contains('%') && !target.contains(['.', '/']);
    let includes_unseen =
        file.lines().filter_map(|line| line.trim_start_matches('-').strip_prefix("include "));
    let includes_unseen = includes_unseen.into_iter().any(|name| name.contains('$') && !name.contains("env"));
    // What `.PHONY` lists is a target too, however it is made.
    let phony = file.lines().filter_map(|line| line.strip_prefix(".PHONY:")).flat_map(str::split_whitespace);
    let phony: Vec<_> = phony.filter(|_| targets.iter().any(|target| target.contains('$'))).collect();
    (!includes_unseen && !targets.iter().any(is_open))
        .then(|| targets.into_iter().chain(phony).map(str::to_owned).collect())
}

fn target_in_line(line: &str, name: &str) -> bool {
    targets_in(line).any(|target| target == name)
}

fn targets_in(line: &str) -> impl Iterator<Item = &str> {
    let rule = line.split_once(':').filter(|(head, rest)| {
        !head.starts_with(['\t', '#']) && !head.contains('=') && !rest.starts_with('=')
    });
    rule.into_iter().flat_map(|(head, _)| head.split_whitespace())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_makefile_that_could_make_anything_is_not_judged() {
        let plain = "CC := gcc\n.PHONY: gone\nlint docs: a.o\n\techo a: b\n%.o: %.c\n";
        assert_eq!(make_targets(plain).unwrap(), [".PHONY", "lint", "docs", "%.o"]);
        assert_eq!(make_targets("test-%:\n\ttrue\n"), None);
        assert_eq!(make_targets("include $(SDK)/rules\n"), None);
    }
}
