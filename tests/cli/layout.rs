//! The layers of `src/`, as docs/architecture.md draws them.

use std::collections::{BTreeMap, BTreeSet};

use crate::sandbox::project;

/// These may touch the world. Every other folder only decides.
const WITH_EFFECTS: [&str; 8] = ["cli", "mcp", "hooks", "ops", "pulls", "install", "workspace", "edge"];

/// For each folder of `src/`, its code without its tests.
fn folders() -> BTreeMap<String, String> {
    let mut folders = BTreeMap::<_, String>::new();
    for entry in walkdir::WalkDir::new(project("src")).min_depth(2).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(project("src")).unwrap();
        let is_test = path
            .with_extension("")
            .iter()
            .any(|part| part == "tests" || part == "round_trips" || part == "measure");
        if path.extension().is_some_and(|it| it == "rs") && !is_test {
            let code = std::fs::read_to_string(entry.path()).unwrap();
            *folders.entry(path.iter().next().unwrap().to_string_lossy().into_owned()).or_default() +=
                code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        }
    }
    folders
}

fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let (folders, named) = (folders(), regex::Regex::new(r"crate::(\w+|\{[^;]*)").unwrap());
    let imported = |(name, code): (&String, &String)| {
        let words = named
            .captures_iter(code)
            .flat_map(|found| found.get(1).unwrap().as_str().split(['{', '}', ',', ' ', '\n']));
        (
            name.clone(),
            words.filter(|word| word != name && folders.contains_key(*word)).map(str::to_owned).collect(),
        )
    };
    folders.iter().map(imported).collect()
}

#[test]
fn decisions_import_no_edge() {
    let (code, imports) = (folders(), imports());
    assert!(imports["ops"].contains("edge"));
    for (folder, imported) in imports.iter().filter(|(folder, _)| !WITH_EFFECTS.contains(&folder.as_str())) {
        assert_eq!(imported.iter().find(|other| WITH_EFFECTS.contains(&other.as_str())), None, "in {folder}");
        assert_eq!(
            ["std::fs", "std::process", "std::env", "println!"].iter().find(|it| code[folder].contains(**it)),
            None,
            "in {folder}"
        );
    }
}

#[test]
fn folders_have_no_import_circle() {
    let mut left = imports();
    loop {
        let imports_none = |folder: &String| left[folder].iter().all(|other| !left.contains_key(other));
        let is_imported_by_none = |folder: &String| left.values().all(|imported| !imported.contains(folder));
        let Some(free) =
            left.keys().find(|folder| imports_none(folder) || is_imported_by_none(folder)).cloned()
        else {
            break;
        };
        left.remove(&free);
    }
    assert!(left.is_empty(), "{left:?}");
}
