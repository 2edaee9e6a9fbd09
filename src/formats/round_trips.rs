//! Whatever a lesson's words, each view gives them back and leaves the rest of its file alone.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{block, queue, record_file};
use crate::config::routes::Routes;
use crate::lesson::{Evidence, Id, Link, Record, Signature, Tag, escaping, marks};
use crate::text::{markdown, wording};

const SIGNED: Signature<'_> = Signature { at: jiff::Timestamp::UNIX_EPOCH, by: "Ada" };

const PIECES: &[&str] = &[
    "word",
    "Zwölf",
    "教训",
    " ",
    " ",
    " ",
    "*",
    "**",
    "_",
    "`",
    "```",
    "\\",
    "[",
    "]",
    "(x)",
    "<",
    ">",
    "<b>",
    "<!--",
    "-->",
    "<!-- lessons:end -->",
    "<!-- L-00000000 -->",
    "#",
    " #1",
    "## ",
    "- ",
    "1. ",
    ":",
    ": ",
    "—",
    " — ",
    " by ",
    "&amp;",
    "&",
    "\"",
    "'",
    "|",
    "~",
    "---",
    "!",
    "null",
    "true",
    "12",
    ".",
    "\n",
    "Status: approved",
];

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 1..9)
        .prop_map(|pieces| marks::split(&wording::clean(&pieces.concat())).text)
        .prop_filter("has a word", |text| text.contains(char::is_alphanumeric))
}

/// A person's own Markdown, with any line ends.
fn page() -> impl Strategy<Value = String> {
    let lines = &[
        "# Title",
        "## Self-Learning",
        "text",
        "",
        "",
        "- item",
        "  - nested",
        "---",
        "```",
        "> quote",
        "_bye_",
        "<div>",
        "    code",
    ];
    (
        prop::collection::vec(prop::sample::select(lines), 0..10),
        prop::sample::select(&["\n", "\r\n"]),
        any::<bool>(),
    )
        .prop_map(|(lines, end, ends)| lines.join(end) + if ends { end } else { "" })
}

fn record(title: &str, quote: &str) -> Record {
    let mut record = Record::new(Id::of(title), title, Tag::Rule);
    record.target = Some("AGENTS.md".into());
    record.evidence.push(Evidence {
        day: "2026-03-05".parse().ok(),
        path: "memory/a b.md".into(),
        line: 3,
        link: Link::First,
        text: quote.into(),
    });
    record.proposed(SIGNED.at, None, quote)
}

/// What Markdown keeps of a text. Runs of spaces inside code spans, for one, do not come back.
fn shown(text: &str) -> String {
    markdown::flatten(&escaping::escape(text))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_record_reads_back(title in text(), quote in text(), reason in text(), body in page()) {
        let mut written = record(&title, &shown(&quote)).reject(&shown(&reason), SIGNED).unwrap();
        written.topics = vec![reason];
        prop_assert_eq!(&record_file::parse(record_file::render(&written).as_bytes()).unwrap(), &written);

        written.body = body.replace("\r\n", "\n").trim().to_owned();
        let read = record_file::parse(record_file::render(&written).as_bytes()).unwrap();
        prop_assert_eq!((&read.evidence, read.history()), (&written.evidence, written.history()));
        prop_assert!(read.body.starts_with(&written.body), "{:?}", read.body);
        prop_assert_eq!(record_file::parse(record_file::render(&read).as_bytes()).unwrap(), read);
    }

    #[test]
    fn a_block_reads_back_and_only_inserts(page in page(), first in text(), second in text()) {
        let [a, b] = ["a", "b"].map(Id::of_key);
        let edit = |file: &[u8], edit| block::edit(Some(file), "Self-Learning", &[edit]).unwrap().unwrap();
        let one = edit(page.as_bytes(), block::Edit::Put { id: a, title: first.clone(), at: None });
        let same = page.bytes().zip(&one).take_while(|(old, new)| old == *new).count();
        prop_assert!(one.ends_with(&page.as_bytes()[same..]));

        let two = edit(&one, block::Edit::Put { id: b, title: second.clone(), at: Some(0) });
        let lines = block::lines(&two).unwrap();
        prop_assert_eq!(lines.iter().map(|line| line.id).collect::<Vec<_>>(), [Some(b), Some(a)]);
        prop_assert!(block::says(&lines[0].markdown, &second) && block::says(&lines[1].markdown, &first), "{lines:?}");
        prop_assert_eq!(edit(&two, block::Edit::Drop(b)), one);
    }

    #[test]
    fn a_queue_reads_back(first in text(), second in text(), quote in text()) {
        prop_assume!(Id::of(&first) != Id::of(&second));
        let (routes, day) = (Routes::default(), "2026-03-09".parse().unwrap());
        let put = |record: &Record| queue::Edit::Put { record: Box::new(record.clone()), day };
        let (pending, rejected) = (record(&first, &quote), record(&second, &quote).reject(&quote, SIGNED).unwrap());
        let one = queue::edit(None, &routes, &[put(&pending)]).unwrap();
        let two = queue::edit(one.as_deref(), &routes, &[put(&rejected)]).unwrap();

        let entries = queue::entries(two.as_deref().unwrap()).unwrap();
        prop_assert_eq!(entries.iter().map(|entry| entry.id).collect::<Vec<_>>(), [Some(pending.id), Some(rejected.id)]);
        prop_assert!(entries[0].says(&first) && entries[1].says(&second), "{entries:?}");
        prop_assert_eq!(entries[0].details.last().unwrap(), "Status: ⏳ Pending review");
        prop_assert_eq!(&queue::edit(two.as_deref(), &routes, &[put(&pending), put(&rejected)]).unwrap(), &two);
        prop_assert_eq!(queue::edit(two.as_deref(), &routes, &[queue::Edit::Drop(vec![rejected.id])]).unwrap(), one);
    }
}
