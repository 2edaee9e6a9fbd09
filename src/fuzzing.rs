//! What must hold of each parser for any bytes. The targets in `fuzz/` search for input that breaks
//! it, and a test replays the inputs that they found.

use std::sync::LazyLock;

use crate::config::routes::Routes;
use crate::formats::{block, queue, record_file};
use crate::lesson::{Day, Id, MAX_LESSON_CHARS, Record, Tag, marks};
use crate::matching::Matcher;
use crate::reflect::file::Answered;
use crate::reflect::sheet::Work;
use crate::reflect::{Marks, Privacy, Sheet, Size, Source};
use crate::text::decode;
use crate::{guard, notes, reflect, sessions};

const LESSON: &str = "Weigh the zebra before feeding it";
const DAY: Day = Day::constant(2026, 3, 9);

/// Lessons are one line of bounded text, from a line of the file, whatever its line ends.
pub fn note(bytes: &[u8]) {
    static SETTINGS: LazyLock<notes::Settings> = LazyLock::new(Default::default);
    let text = decode(bytes).replace('\r', "");
    for path in ["memory/2026-03-09.md", "tasks/lessons.md", ".learnings/ERRORS.md", "docs/solutions/a.md"] {
        let sightings = notes::read(path, &text, &SETTINGS).sightings;
        for sighting in &sightings {
            assert!((1..=text.lines().count()).contains(&sighting.line), "{sighting:?}");
            assert!((1..=MAX_LESSON_CHARS).contains(&sighting.text.chars().count()), "{sighting:?}");
            assert!(!sighting.text.contains(char::is_control), "{sighting:?}");
        }
        assert_eq!(notes::read(path, &text.replace('\n', "\r\n"), &SETTINGS).sightings, sightings);
    }
    notes::append(&text, &notes::tagged_line(&marks::split(LESSON)), DAY);
}

/// A queue that takes an entry gives it back, and keeps the entries that it had.
pub fn queue(bytes: &[u8]) {
    let Ok(before) = queue::entries(bytes) else { return };
    let record = Record::new(Id::of(LESSON), LESSON, Tag::Rule);
    let put = [queue::Edit::Put { record: Box::new(record.clone()), day: DAY }];
    let Ok(Some(edited)) = queue::edit(Some(bytes), &Routes::default(), &put) else { return };
    let after = queue::entries(&edited).expect("a queue that we wrote");
    let (ours, others): (Vec<_>, Vec<_>) = after.iter().partition(|entry| entry.id == Some(record.id));
    assert!(ours.len() == 1 && ours[0].says(LESSON), "{after:?}");
    let kept = before.iter().filter(|entry| entry.id != Some(record.id) && !entry.says(LESSON));
    assert!(kept.map(|entry| &entry.title).eq(others.iter().map(|entry| &entry.title)), "{after:?}");
}

/// A rule file that takes a line gives it back, and keeps every byte that it had.
pub fn block(bytes: &[u8]) {
    let Ok(before) = block::lines(bytes) else { return };
    let id = Id::of(LESSON);
    let put = [block::Edit::Put { id, title: LESSON.to_owned(), at: None }];
    let Ok(Some(edited)) = block::edit(Some(bytes), "Self-Learning", &put) else { return };
    let after = block::lines(&edited).expect("a block that we wrote");
    assert!(after.iter().any(|line| line.id == Some(id) && block::says(&line.markdown, LESSON)), "{after:?}");
    if before.iter().all(|line| line.id != Some(id)) {
        let same = bytes.iter().zip(&edited).take_while(|(old, new)| old == new).count();
        assert!(edited.ends_with(&bytes[same..]) && after.len() == before.len() + 1, "{after:?}");
    }
}

/// A record that can be read is written so that its decisions and its history read back.
pub fn record(bytes: &[u8]) {
    let Ok(read) = record_file::parse(bytes) else { return };
    let again = record_file::parse(record_file::render(&read).as_bytes()).expect("a record that we wrote");
    let decided = |record: &Record| {
        let steps: Vec<_> = record.history().iter().map(|step| (step.at, step.state, step.action)).collect();
        (record.id, record.title.clone(), record.review(), record.state(), record.target.clone(), steps)
    };
    assert_eq!(decided(&again), decided(&read));
}

/// Whatever a reader answers, what is stored of it reads back whole.
pub fn answer(bytes: &[u8]) {
    static SHEET: LazyLock<Sheet> = LazyLock::new(|| {
        let source = Source::new("a.md", Privacy::Shared, [(1, Some(DAY), LESSON)].into_iter());
        let matcher = Matcher::new(&Default::default());
        let work = Work {
            sources: vec![&source],
            done: &Marks::default(),
            since: None,
            known: &[],
            rules: &[],
            matcher: &matcher,
        };
        work.next_sheet(Size::Characters(8_000)).expect("a line is unread")
    });
    for answered in reflect::answer::check(&SHEET, &decode(bytes), Default::default()).files.values() {
        let (read, flaws) = reflect::file::parse(reflect::file::render(answered).1.as_bytes())
            .expect("findings that we wrote");
        let lessons = |file: &Answered| {
            file.found.iter().map(|found| (found.lesson, found.sentence.clone())).collect::<Vec<_>>()
        };
        assert!(flaws.is_empty() && lessons(&read) == lessons(answered), "{read:?} {flaws:?}");
    }
}

/// Findings that can be read are written so that the same lines count as read.
pub fn findings(bytes: &[u8]) {
    let Ok((read, _)) = reflect::file::parse(bytes) else { return };
    if read.sheet.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        let (again, _) =
            reflect::file::parse(reflect::file::render(&read).1.as_bytes()).expect("findings that we wrote");
        assert_eq!(again.read, read.read);
    }
}

/// No line of any client's transcript ends the reading.
pub fn transcript(bytes: &[u8]) {
    for client in sessions::Client::ALL {
        let mut parser = sessions::Parser::of(*client);
        bytes.split(|byte| *byte == b'\n').for_each(|line| drop(parser.read(line)));
    }
}

/// The first line is a pattern, and the rest a command line to hold against it.
pub fn command(bytes: &[u8]) {
    let text = decode(bytes);
    let (pattern, line) = text.split_once('\n').unwrap_or((&text, ""));
    let commands = guard::commands(line, None);
    if let Ok(pattern) = guard::Pattern::validate(pattern).and_then(|()| guard::Pattern::parse(pattern)) {
        commands.iter().for_each(|command| _ = pattern.matches(command));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_kept_inputs_break_nothing() {
        let parsers = [
            ("note", super::note as fn(&[u8])),
            ("queue", super::queue),
            ("block", super::block),
            ("record", super::record),
            ("answer", super::answer),
            ("findings", super::findings),
            ("transcript", super::transcript),
            ("command", super::command),
        ];
        for (name, holds) in parsers {
            let dir = format!("{}/tests/data/fuzz/{name}", env!("CARGO_MANIFEST_DIR"));
            for entry in std::fs::read_dir(dir).unwrap() {
                let path = entry.unwrap().path();
                let bytes = std::fs::read(&path).unwrap();
                assert!(std::panic::catch_unwind(|| holds(&bytes)).is_ok(), "{}", path.display());
            }
        }
    }
}
