//! The `@path` lines by which CLAUDE.md and GEMINI.md bring in the rule files.

use crate::error::Flaw;
use crate::formats::block;
use crate::text::Content;

const BEGIN: &str = block::IMPORTS.0;
const END: &str = block::IMPORTS.1;

/// The file with an import of each of `paths`, between our markers.
pub fn add(file: Option<&[u8]>, paths: &[String]) -> Result<Content, Flaw> {
    if paths.is_empty() {
        return Ok(file.map(<[u8]>::to_vec));
    }
    let bytes = file.unwrap_or_default();
    let document = block::editable(bytes)?;
    let lines: String = paths.iter().map(|path| format!("@{}\n", path.replace(' ', "\\ "))).collect();
    let marked = format!("<!-- {BEGIN} -->\n{lines}<!-- {END} -->");
    // A file that lacks its last line end goes on lacking it, so that `remove` can give it back as it was.
    let (at, text) = match block::between_markers(&document, BEGIN, END)? {
        Some(inside) => (inside.end, lines),
        None if bytes.is_empty() => (0, format!("{marked}\n")),
        None if bytes.ends_with(b"\n") => (bytes.len(), format!("\n{marked}\n")),
        None => (bytes.len(), format!("\n\n{marked}")),
    };
    Ok(Some(document.splice(vec![(at..at, text)])))
}

/// The file without our imports, or no file if it held nothing else.
pub fn remove(file: Option<&[u8]>) -> Result<Content, Flaw> {
    let Some(bytes) = file else { return Ok(None) };
    let document = block::editable(bytes)?;
    let Some(inside) = block::between_markers(&document, BEGIN, END)? else {
        return Ok(Some(bytes.to_vec()));
    };
    let text = &document.text;
    let whole =
        document.whole_lines(inside.start - 1..inside.end + text[inside.end..].find('>').unwrap_or(0));
    let is_ours = |line: &&str| line.starts_with('@') && !line.trim_end().replace("\\ ", "").contains(' ');
    let theirs: String =
        text[inside].lines().filter(|line| !is_ours(line)).flat_map(|line| [line, "\n"]).collect();
    let unbroken =
        |text: &str| text.strip_suffix('\n').map_or(text.len(), |rest| rest.trim_end_matches('\r').len());
    let (once, mut start) = (unbroken(&text[..whole.start]), whole.start);
    if theirs.is_empty() && text[..once].ends_with('\n') {
        start = if text[..whole.end].ends_with('\n') { once } else { unbroken(&text[..once]) };
    }
    Ok(Some(document.splice(vec![(start..whole.end, theirs)])).filter(|rest| !rest.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_gives_every_byte_back() {
        for file in [
            None,
            Some("Be brief.\n"),
            Some("Be brief."),
            Some("a\r\nb\r\n"),
            Some("a\r\nb"),
            Some("\u{FEFF}a\n\n\n"),
        ] {
            let once = add(file.map(str::as_bytes), &["AGENTS.md".to_owned()]).unwrap();
            let twice = add(once.as_deref(), &["my rules.md".to_owned()]).unwrap().unwrap();
            assert!(
                crate::text::decode(&twice)
                    .replace('\r', "")
                    .contains("-->\n@AGENTS.md\n@my\\ rules.md\n<!--")
            );
            assert_eq!(remove(Some(&twice)).unwrap().as_deref(), file.map(str::as_bytes));
        }
    }

    #[test]
    fn what_a_person_wrote_between_the_markers_stays() {
        let file = b"Top\n\n<!-- lessons:imports -->\n@AGENTS.md\nMine\n<!-- /lessons:imports -->\nEnd\n";
        assert_eq!(remove(Some(file)).unwrap().unwrap(), b"Top\n\nMine\nEnd\n");
    }
}
