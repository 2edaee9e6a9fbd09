//! How one item of a review looks.

use std::ops::Range;

use crate::cli::{Console, Style, phrases};
use crate::config::routes::Routes;
use crate::lesson::{Day, Evidence, Link, Record, Request, Tag};
use crate::matching::Matcher;
use crate::ops::review::Waiting;
use crate::plan::diff::Diff;
use crate::recurrence::{Neighbour, Question, Seen};
use crate::text::wording;

/// `waiting` has the wording and the target as the operator has amended them.
pub fn request(
    console: &mut Console<'_>,
    matcher: &Matcher,
    waiting: &Waiting,
    record: &Record,
    nearby: &[Neighbour],
    read: &[Seen],
) {
    console.wrapped_table(0, [vec![Style::Id.paint(record.id), Style::Strong.paint(&waiting.title)]]);
    console.paragraph(2, Style::Faint.paint(&waiting.why));
    if !record.evidence.is_empty() {
        console.line(format!("\n{}", Style::Strong.paint("Evidence")));
    }
    // A long run of the same words says no more than its days do.
    let is_read = |quoted: &&Evidence| {
        read.iter().any(|seen| (&*seen.path, seen.line, seen.day) == (&quoted.path, quoted.line, quoted.day))
    };
    let written: Vec<_> = record.evidence.iter().filter(|quoted| !is_read(quoted)).collect();
    for run in written.chunk_by(|a, b| a.text == b.text && a.link.is_certain() == b.link.is_certain()) {
        let doubt = phrases::remark(run[0].link);
        console
            .paragraph(2, format!("\"{}\"{doubt}", against(console, matcher, &run[0].text, &waiting.title)));
        places(console, run.iter().map(|seen| (seen.day, seen.path.as_str(), seen.line)));
    }
    for (number, (seen, reading)) in
        (1..).zip(read.iter().filter_map(|seen| Some((seen, seen.reading.as_ref()?))))
    {
        console.paragraph(
            2,
            format!(
                "{number}. \"{}\"{}",
                reading.private_words.as_ref().unwrap_or(&seen.text),
                phrases::remark(Link::Read)
            ),
        );
        places(console, [(seen.day, &*seen.path, seen.line)].into_iter());
        if reading.lesson != waiting.title {
            console.paragraph(4, Style::Faint.paint(format!("read as: {}", reading.lesson)));
        }
    }
    if waiting.request == Request::Promote && record.evidence.iter().any(|quoted| quoted.link == Link::Likely)
    {
        console.paragraph(
            2,
            Style::Faint.paint(
                "Approving confirms that these are one lesson. If the unconfirmed one is not, press d.",
            ),
        );
    }
    if !nearby.is_empty() {
        console.line(format!("\n{}", Style::Strong.paint(phrases::NEARBY)));
    }
    for near in nearby {
        console.wrapped_table(
            2,
            [vec![Style::Id.paint(near.id), against(console, matcher, &near.text, &waiting.title)]],
        );
        console.paragraph(4, standing(near));
    }
}

pub fn question(console: &mut Console<'_>, matcher: &Matcher, question: &Question, sightings: &[Seen]) {
    let other = &question.other;
    console.wrapped_table(
        0,
        [vec![Style::Id.paint(question.id), against(console, matcher, &question.text, &other.text)]],
    );
    places(console, sightings.iter().map(|seen| (seen.day, &*seen.path, seen.line)));
    console.wrapped_table(
        0,
        [vec![Style::Id.paint(other.id), against(console, matcher, &other.text, &question.text)]],
    );
    console.paragraph(4, standing(other));
}

/// The hunks under each file's name. The other header lines are for `git apply`.
pub fn diff(console: &mut Console<'_>, diff: &Diff) {
    let text = String::from_utf8_lossy(&diff.0);
    let (mut in_header, mut file) = (false, "");
    for line in text.lines() {
        if line.starts_with("diff --git ") {
            in_header = true;
        } else if !in_header {
            let (sign, rest) = line.split_at_checked(1).unwrap_or((" ", ""));
            let style = match sign {
                "+" => Style::Good,
                "-" => Style::Bad,
                _ => Style::Faint,
            };
            let row = [vec![style.paint(sign), style.paint(rest)]];
            if matches!(sign, "+" | "-") { console.wrapped_table(2, row) } else { console.table(2, row) }
        } else if line.starts_with("@@") {
            in_header = false;
            console.line(format!("\n{} {}", Style::Strong.paint(file), Style::Faint.paint(line)));
        } else if let Some((_, path)) = line.split_once('/').filter(|_| !line.ends_with(" /dev/null")) {
            file = path.trim_end_matches('"');
        }
    }
}

fn places<'a>(console: &mut Console<'_>, seen: impl Iterator<Item = (Option<Day>, &'a str, usize)>) {
    const SHOWN: usize = 4;
    let row = |(day, path, line)| vec![wording::day(day), Style::Faint.paint(wording::place(path, line))];
    let mut rows: Vec<_> = seen.map(row).collect();
    if rows.len() > SHOWN {
        let skipped = rows.len() - SHOWN + 1;
        rows.splice(1..=skipped, [vec![Style::Faint.paint(format!("{skipped} more")), String::new()]]);
    }
    console.table(4, rows);
}

/// How near it is, what was decided on it, and the signs that it says something else.
fn standing(near: &Neighbour) -> String {
    let place = near.place.as_ref().map(|place| format!(", at {place}")).unwrap_or_default();
    let (alike, status) = (phrases::alike(&near.comparison), phrases::standing(near));
    let mut remarks = vec![Style::Faint.paint(format!("{alike} in words; {status}{place}"))];
    remarks.extend(near.reason.iter().map(|reason| Style::Bad.paint(format!("reason: {reason}"))));
    remarks.extend(phrases::doubt(&near.comparison).map(|doubt| Style::Caution.paint(doubt)));
    remarks.join("; ")
}

/// `text`, with the words that `other` lacks marked: by colour, or without it by braces.
fn against(console: &Console<'_>, matcher: &Matcher, text: &str, other: &str) -> String {
    let (mut marked, mut done) = (String::new(), 0);
    for Range { start, end } in matcher.differing(text, other).0 {
        let (Some(same), Some(words)) = (text.get(done..start), text.get(start..end)) else { continue };
        marked += same;
        marked += &if console.colour { Style::Differing.paint(words) } else { format!("{{{words}}}") };
        done = end;
    }
    marked + &text[done..]
}

/// Why a lesson is offered for the file of habits, which would otherwise come as a surprise.
pub fn route(console: &mut Console<'_>, waiting: &Waiting, record: &Record, routes: &Routes) {
    let (habits, rules) = (&routes.pattern.file, &routes.rule.file);
    let is_for_habits = waiting.target.as_ref() == Some(habits) && habits != rules;
    if is_for_habits && waiting.request == Request::Promote && record.tag != Tag::Rule {
        console.line("");
        console.paragraph(
            0,
            Style::Faint.paint(format!(
                "No note calls it a rule, so it is offered for {habits}. For {rules}, press t."
            )),
        );
    }
}
