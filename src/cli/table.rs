//! Text fitted to a terminal's width, measured in cells so that Chinese and emoji line up too.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::Style;
use crate::text::wording;

/// With less room than this beside the other columns, the last one goes on a line of its own.
const LEAST: usize = 24;

const GAP: &str = "  ";

/// What becomes of a last column that is too long.
#[derive(Clone, Copy, PartialEq)]
pub enum Overflow {
    Cut,
    Wrap,
}

/// The cells that `text` takes. Style marks take none.
pub fn width(text: &str) -> usize {
    text.split(wording::is_hidden).map(UnicodeWidthStr::width).sum()
}

/// Rows as lines of at most `room` cells. Each column but the last is as wide as its widest cell,
/// and one that is empty throughout is left out.
pub fn layout(rows: &[Vec<String>], indent: usize, room: usize, overflow: Overflow) -> Vec<String> {
    let widest = |column: usize| rows.iter().map(|row| width(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, |row| row.len() - 1)).map(widest).collect();
    let fit = |lead: &str, text: &str| match overflow {
        Overflow::Cut => vec![cut(&format!("{lead}{text}"), room)],
        Overflow::Wrap => wrap(lead, text, room),
    };
    let least = LEAST.min(widest(widths.len()).max(1));
    let mut lines = Vec::new();
    for row in rows {
        let mut lead = " ".repeat(indent);
        for (cell, full) in row.iter().zip(&widths).filter(|(_, full)| **full > 0) {
            lead.extend([cell, &" ".repeat(full - width(cell)), GAP]);
        }
        let last = row[widths.len()].replace(['\n', '\t'], " ");
        if width(&lead) + least <= room {
            lines.extend(fit(&lead, &last));
        } else {
            lines.extend((!lead.trim().is_empty()).then(|| cut(lead.trim_end(), room)));
            lines.extend(fit(&" ".repeat(indent + 2), &last).into_iter().filter(|_| !last.is_empty()));
        }
    }
    lines.iter_mut().for_each(|line| line.truncate(line.trim_end().len()));
    lines
}

/// `lead` and `text`, with the further lines indented as far as `lead` reaches.
pub fn wrap(lead: &str, text: &str, room: usize) -> Vec<String> {
    let indent = width(lead);
    let free = room.saturating_sub(indent).max(2);
    let (mut lines, mut line, mut used) = (Vec::new(), lead.to_owned(), 0);
    for word in text.split_inclusive(' ') {
        // Chinese has no spaces to break at, and neither has a long path.
        let breaks_anywhere = word.contains(wording::is_cjk) || width(word.trim_end()) > free;
        let pieces = if breaks_anywhere { word.graphemes(true).collect() } else { vec![word] };
        for piece in pieces {
            let needed = width(piece.trim_end());
            if used > 0 && needed > 0 && used + needed > free {
                lines.push(std::mem::replace(&mut line, " ".repeat(indent)).trim_end().to_owned());
                used = 0;
            }
            line.push_str(piece);
            used += width(piece);
        }
    }
    lines.push(line.trim_end().to_owned());
    lines
}

fn cut(text: &str, room: usize) -> String {
    if width(text) <= room {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |piece: &&str| {
        used += width(piece);
        used < room
    };
    let kept: String = text.graphemes(true).take_while(fits).collect();
    // The mark that ended a style may have been cut off.
    format!("{}{}", kept.trim_end(), Style::Plain.paint('…'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(rows: &[&[&str]], room: usize, overflow: Overflow) -> Vec<String> {
        let rows: Vec<Vec<_>> =
            rows.iter().map(|row| row.iter().map(|cell| cell.to_string()).collect()).collect();
        layout(&rows, 0, room, overflow).iter().map(|line| line.replace(wording::is_hidden, "")).collect()
    }

    #[test]
    fn columns_line_up_whatever_the_script_or_style() {
        let painted = Style::Bad.paint("ab");
        let rows: [&[&str]; 3] = [&["规则", "", "x"], &[&painted, "", "y"], &["e\u{301}", "", "z"]];
        assert_eq!(shown(&rows, 80, Overflow::Cut), ["规则  x", "ab    y", "e\u{301}     z"]);
    }

    #[test]
    fn a_narrow_terminal_gets_the_last_column_on_its_own_line() {
        let rows: [&[&str]; 1] = [&["L-12345678", "active", "Open an export before calling it finished"]];
        assert_eq!(shown(&rows, 46, Overflow::Cut), ["L-12345678  active  Open an export before cal…"]);
        let wrapped = ["L-12345678  active", "  Open an export before", "  calling it finished"];
        assert_eq!(shown(&rows, 30, Overflow::Wrap), wrapped);
    }

    #[test]
    fn no_line_passes_the_width_and_wrapping_loses_nothing() {
        let text = format!("修改配置之前先备份，然后 run 👩‍💻 {} again", "long/".repeat(20));
        for room in 6..70 {
            for overflow in [Overflow::Cut, Overflow::Wrap] {
                let lines = shown(&[&["id", &text]], room, overflow);
                assert!(lines.iter().all(|line| width(line) <= room), "{room}: {lines:#?}");
            }
            let whole = shown(&[&["id", &text]], room, Overflow::Wrap).concat();
            assert_eq!(whole.replace(' ', ""), format!("id{text}").replace(' ', ""));
        }
    }
}
