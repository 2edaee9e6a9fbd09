//! Judges a tool call before it is made.

use std::path::Path;

use super::{Guards, Ruling};
use crate::edge::env;
use crate::edge::store::{Disk, read_file};
use crate::guard::{Act, Effects, Files, Judge, wording};
use crate::lesson::Checkpoint;
use crate::packet::Globs;

/// The disk, as seen from the folder that the agent works in.
pub struct SeenFrom<'a> {
    pub disk: &'a Disk,
    pub dir: &'a Path,
}

impl SeenFrom<'_> {
    /// From the workspace's root, or absolute.
    fn named(&self, path: &str) -> String {
        let in_home = path.strip_prefix("~/").and_then(|rest| env::user_folder(None, rest));
        self.disk.typed_in(self.dir, &in_home.map_or(path.into(), |path| path.to_string_lossy().into_owned()))
    }
}

impl Files for SeenFrom<'_> {
    fn locate(&self, path: &str) -> Option<String> {
        Some(self.named(path)).filter(|path| !Path::new(path).has_root())
    }

    fn exists(&self, path: &str) -> bool {
        self.disk.root.join(self.named(path)).symlink_metadata().is_ok()
    }

    fn is_dir(&self, path: &str) -> bool {
        self.disk.root.join(self.named(path)).is_dir()
    }

    fn content(&self, path: &str) -> Vec<u8> {
        read_file(&self.disk.root.join(self.named(path))).ok().flatten().unwrap_or_default()
    }
}

impl Guards<'_> {
    /// What `acts` would do. With nothing to hold it against, no command is parsed.
    pub fn effects(&self, acts: &[Act], dir: &Path) -> Effects {
        if self.in_force.rules.is_empty() && self.in_force.paths.is_empty() {
            return Effects::default();
        }
        Effects::of(acts, &SeenFrom { disk: &self.stores.project.disk, dir })
    }

    /// The paths that the call touches, if some lesson is for one of them.
    pub fn touched(&self, effects: &Effects) -> Option<Vec<String>> {
        let paths = effects.touched();
        let named: Vec<_> = paths.iter().map(String::as_str).collect();
        Globs::default().first(&self.in_force.paths, &named).is_some().then_some(paths)
    }

    pub fn before_tool(&self, effects: &Effects, run: Option<&str>) -> Ruling {
        let config = || self.config();
        let breaches = Judge::new(self.at(Checkpoint::Tool), &config).call(effects);
        let mut faults = Vec::from_iter(
            self.in_force.damaged.first().map(|damage| format!("a guard may be missing: {damage}")),
        );
        faults.extend(self.record(run, self.at(Checkpoint::Tool), false));
        faults.extend(self.record(run, breaches.iter().map(|breach| breach.rule), true));
        let (denial, reminder) =
            wording::messages(breaches.iter().map(Into::into).collect(), Checkpoint::Tool);
        Ruling { denial, reminder, faults }
    }
}
