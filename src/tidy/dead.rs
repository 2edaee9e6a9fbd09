//! Lines that name what the repository once had, or should have, and lacks.

mod commands;
mod globs;
mod paths;

pub use commands::is_manifest;
pub use paths::is_tracked;

use super::references::{self, Kind, Reference};
use super::{Code, Finding, Line, Remedy};
use crate::formats::handwritten::Form;
use crate::rules::words::{List, Scan};
use crate::text::Content;
use crate::text::markdown::{Span, spans};

/// What is asked of the repository. All but `tracked` costs time, and is asked only about what is missing.
pub trait Project {
    /// The paths of its files, sorted.
    fn tracked(&self) -> &[String];
    fn read(&self, paths: &[String]) -> Vec<Content>;
    /// Those of `paths` that are there without being tracked, or that Git would ignore.
    fn untracked(&self, paths: &[String]) -> Vec<String>;
    /// The files that were deleted or renamed, newest first.
    fn deletions(&self) -> &[Removal];
    /// The lines that were taken out of `files`, newest first.
    fn removed_lines(&self, files: &[String]) -> Vec<Removal>;
    /// The old and new path of each file that a change renamed.
    fn renames(&self, commit: Option<&str>) -> Vec<(String, String)>;
}

/// A path or a line, and the commit that took it away.
#[derive(Clone, Debug)]
pub struct Removal {
    pub what: String,
    /// `None` for the change that is about to be committed.
    pub commit: Option<String>,
}

impl Removal {
    fn by(&self) -> String {
        self.commit.as_ref().map_or("this change".to_owned(), |commit| format!("commit {commit}"))
    }
}

/// A reference, in the line that makes it.
struct Mention<'a> {
    /// The line's place among all lines.
    place: usize,
    line: &'a Line<'a>,
    /// The first sentence of its paragraph, which may announce an example.
    opening: &'a str,
    reference: Reference,
}

/// Why a reference is dead.
struct Death {
    /// Goes on from the reference's name, as in "was deleted by commit 1a2b3c4".
    cause: String,
    new_name: Option<String>,
}

impl Mention<'_> {
    /// Whether the line speaks of the reference as gone, unwanted or a sample, as in "use pnpm, not `yarn.lock`".
    fn is_known_to_be_gone(&self) -> bool {
        let clause = Scan::of(self.clause_before());
        Scan::of(self.remarks()).has(List::Gone)
            || self.follows_a_pattern()
            || self.line.context().any(|heading| Scan::of(heading).has(List::Gone))
            || clause.ends_with(List::Denials)
            || clause.has_near_end(List::Unwanted, 2)
    }

    /// Whether the line has the agent write to the file, as in "save the plan to `tasks/todo.md`". Such
    /// a file comes and goes. Source code is added to only where it is.
    fn is_written_to(&self) -> bool {
        let clause = Scan::of(self.clause_before());
        references::is_data(&self.reference.name)
            && clause.has(List::Writes)
            && clause.ends_with(List::Towards)
    }

    /// As in "create `web/robots.txt`", but not "add a route to `web/routes.ts`".
    fn is_to_be_made(&self) -> bool {
        Scan::of(self.clause_before()).ends_with(List::Makes)
    }

    /// Whether it follows a pattern such as `tests/{name}.py`, of which it is then an example.
    fn follows_a_pattern(&self) -> bool {
        spans(&self.line.text[..self.reference.at])
            .into_iter()
            .any(|span| matches!(span, Span::Code(code) if code.contains('/') && code.contains(['{', '<'])))
    }

    /// The part of the line that may qualify the reference. In "run `x` to generate the docs", it ends at "to".
    fn remarks(&self) -> &str {
        let (text, end) = (self.line.text, self.reference.at + self.reference.name.len());
        let lead =
            self.line.text[..self.reference.at].rsplit_once('`').map_or(self.before(), |(lead, _)| lead);
        let reasons = [" to ", " for ", " after ", " before ", " when "]
            .iter()
            .filter_map(|word| text[end..].find(word));
        reasons.min().filter(|_| Scan::of(lead).ends_with(List::Uses)).map_or(text, |at| &text[..end + at])
    }

    fn clause_before(&self) -> &str {
        let before = self.before();
        [". ", "; ", ", "]
            .iter()
            .filter_map(|stop| before.rfind(stop))
            .max()
            .map_or(before, |at| &before[at..])
    }

    /// Whether the line has a new name beside the old, and so tells of the rename itself.
    fn tells_of(&self, death: &Death) -> bool {
        let rest = &self.line.text[self.reference.at + self.reference.name.len()..];
        let file = death.new_name.as_deref().and_then(|name| name.trim_end_matches('/').rsplit('/').next());
        ["` → `", "` -> `"].iter().any(|arrow| rest.starts_with(arrow))
            || file.is_some_and(|file| rest.split(['`', ' ', '/']).any(|word| word == file))
    }

    /// Whether the line may mean something that was never here: a sample, an output, another project's.
    fn may_be_absent(&self) -> bool {
        let excuses = |text| {
            let scan = Scan::of(text);
            scan.has(List::Absent)
                || scan.has(List::Elsewhere)
                || scan.has(List::Gone)
                || scan.has(List::Unwanted)
        };
        references::is_placeholder(&self.reference.name)
            || Scan::of(self.before()).has_near_end(List::Denials, 2)
            || excuses(self.remarks())
            || self.line.context().any(excuses)
            || Scan::of(self.opening).starts_with(List::Absent)
    }

    fn before(&self) -> &str {
        self.line.text[..self.reference.at].trim_end_matches('`')
    }
}

/// One finding for each dead reference of each line.
pub fn find(lines: &[Line<'_>], project: &dyn Project) -> Vec<Finding> {
    let mut mentions = Vec::new();
    let mut opening = 0;
    for (place, line) in lines.iter().enumerate() {
        if line.paragraph().is_none() || line.paragraph() != lines[opening].paragraph() {
            opening = place;
        }
        let mut found = references::find(line.text, line.form() == Form::Command);
        // A link often has its address for its words, and is then a link.
        found.sort_by_key(|it| (it.name.trim_start_matches("./").to_owned(), it.kind != Kind::Link));
        found.dedup_by(|a, b| a.name.trim_start_matches("./") == b.name.trim_start_matches("./"));
        mentions.extend(found.into_iter().map(|reference| Mention {
            place,
            line,
            opening: lines[opening].text,
            reference,
        }));
    }
    let (of_paths, of_commands): (Vec<_>, Vec<_>) =
        mentions.iter().partition(|it| it.reference.kind.is_path());
    let dead = paths::dead(&of_paths, project).into_iter().chain(commands::dead(&of_commands, project));
    let mut dead: Vec<_> =
        dead.filter(|(mention, death)| !mention.is_known_to_be_gone() && !mention.tells_of(death)).collect();
    // What one line has the agent write or make, another may have it read.
    dead.retain(|(dead, death)| {
        let is_made = |it: &Mention<'_>| it.is_written_to() || it.is_to_be_made();
        let is_it = |it: &&Mention<'_>| it.reference.name == dead.reference.name;
        death.new_name.is_some() || !mentions.iter().filter(is_it).any(is_made)
    });
    dead.sort_by_key(|(mention, _)| (mention.place, mention.reference.at));
    let mut living = vec![0; lines.len()];
    mentions.iter().for_each(|mention| living[mention.place] += 1);
    dead.iter().for_each(|(mention, _)| living[mention.place] -= 1);
    let findings = dead.into_iter().map(|(mention, death)| {
        match finding(mention.line, &mention.reference.name, death) {
            // The line's other references would go with it.
            found if found.remedy == Some(Remedy::Remove) && living[mention.place] > 0 => {
                Finding { remedy: None, saves: 0, ..found }
            }
            found => found,
        }
    });
    findings.chain(globs::dead(lines, project)).collect()
}

fn finding(line: &Line<'_>, name: &str, Death { cause, new_name }: Death) -> Finding {
    let finding = Finding::new(Code::DeadReference, line, name, format!("`{name}` {cause}"));
    match new_name {
        Some(new) => Finding { remedy: Some(Remedy::Rename { old: name.to_owned(), new }), ..finding },
        None => finding.taking_out(line, Remedy::Remove),
    }
}
