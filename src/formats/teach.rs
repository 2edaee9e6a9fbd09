//! The lines in a rule file that teach an agent to take notes.

use minijinja::context;

use super::block::{self, between_markers};
use super::{section, templates};
use crate::error::Flaw;

const BEGIN: &str = block::HOW_TO.0;
const END: &str = block::HOW_TO.1;

/// A rule file with the teaching lines. One that has them, reworded or not, stays as it is.
pub fn add(file: Option<&[u8]>, notes_dir: &str) -> Result<Vec<u8>, Flaw> {
    let document = block::editable(file.unwrap_or_default())?;
    if between_markers(&document, BEGIN, END)?.is_some() {
        return Ok(document.splice(Vec::new()));
    }
    let text = templates::render(templates::HOW_TO, context! { notes_dir });
    Ok(document.splice(vec![document.set_apart(section::end(&document), &text)]))
}
