//! The report, as a file.

mod page;

use std::fs;
use std::path::Path;

use page::Page;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::report::{Funnel, html};
use crate::workspace::Workspace;

#[derive(Debug, Serialize)]
pub struct Report {
    pub dry_run: bool,
    pub path: Option<String>,
    /// The page itself, when it goes to no file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub html: Option<String>,
    pub bytes: usize,
    pub lessons: usize,
    pub funnel: Funnel,
    pub warnings: Vec<String>,
}

pub fn run(workspace: &Workspace, file: Option<&Path>, force: bool) -> Result<Report> {
    file.filter(|_| !force).map(require_replaceable).transpose()?;
    let page = Page::load(workspace)?;
    let html = html::render(&page);
    if let Some(file) = file.filter(|_| !workspace.dry_run) {
        let made = file.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::write(file, &html))
            .map_err(|cause| Error::io("write", file.display(), cause))?;
    }
    Ok(Report {
        dry_run: workspace.dry_run,
        path: file.map(|file| file.strip_prefix(".").unwrap_or(file).display().to_string()),
        bytes: html.len(),
        html: file.is_none().then_some(html),
        lessons: page.lessons.len(),
        funnel: page.funnel,
        warnings: page.warnings,
    })
}

/// A slip such as `--out AGENTS.md` must not cost a file that Git may not hold.
fn require_replaceable(file: &Path) -> Result<()> {
    let is_other =
        |bytes: Vec<u8>| !bytes.is_empty() && !String::from_utf8_lossy(&bytes).contains(html::GENERATOR);
    if file.is_file() && fs::read(file).is_ok_and(is_other) {
        return Err(Error::new(format!(
            "{} exists and is not a report, so it is left as it is",
            file.display()
        ))
        .hint("give --out another name, or add --force"));
    }
    Ok(())
}
