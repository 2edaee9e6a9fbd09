//! Notes against what people decided: records, and lines in rule files.

use super::*;

#[test]
fn a_repeat_of_a_record_is_no_new_proposal() {
    let notes = || World::of(&[(0, EXPORT), (1, EXPORT)]);
    assert_eq!(notes().record(EXPORT, Review::Rejected).summary(), ["rejected 2 first exact"]);
    assert_eq!(notes().record(EXPORT, Review::Approved).summary(), ["approved 2 first exact"]);
    assert_eq!(World::of(&[(0, REWORDED)]).record(EXPORT, Review::Approved).summary(), ["approved 1 likely"]);
}

#[test]
fn a_record_does_not_swallow_what_is_ready_on_its_own() {
    let world = World::of(&[(0, REWORDED), (1, REWORDED)]).record(EXPORT, Review::Approved);
    assert_eq!(world.summary(), ["approved 0", "ready 2 first exact"]);
    assert_eq!(world.candidates()[1].repeats.as_ref().unwrap().id, Id::of(EXPORT));
}

#[test]
fn a_likely_repeat_of_a_rejected_lesson_is_held_until_an_operator_releases_it() {
    let world = World::of(&[(0, REWORDED), (1, REWORDED)]).record(EXPORT, Review::Rejected);
    assert_eq!(world.summary(), ["rejected 0", "held 2 first exact"]);
    assert!(world.candidates()[1].why.ends_with("which was rejected: too slow"));
    let world = world.verdict(REWORDED, EXPORT, false, None);
    assert_eq!(world.candidates()[1].status, Status::Held);
    let world = world.verdict(REWORDED, EXPORT, false, Some("Ada")).verdict(REWORDED, EXPORT, false, None);
    assert_eq!(world.candidates()[1].status, Status::Ready);
}

#[test]
fn a_held_wording_holds_whatever_is_linked_to_it() {
    let world = World::of(&[(0, DISTANT), (1, REWORDED)]).record(EXPORT, Review::Rejected);
    assert_eq!(
        world.verdict(DISTANT, REWORDED, true, None).summary(),
        ["rejected 0", "held 2 first confirmed"]
    );
}

#[test]
fn a_line_in_a_rule_file_covers_its_lesson() {
    let twice = |text| World::of(&[(0, text), (1, text)]).standing(EXPORT);
    assert_eq!(twice(EXPORT).summary(), ["covered 2 first exact"]);
    assert!(twice(EXPORT).candidates()[0].why.ends_with("already stands in AGENTS.md:7"));
    assert_eq!(twice("Open the export before calling it done").summary(), ["covered 2 first exact"]);
    assert_eq!(twice(DISTANT).verdict(DISTANT, EXPORT, true, None).candidates()[0].status, Status::Covered);
    assert_eq!(
        twice("Open the payroll export before calling it finished").summary(),
        ["ready 2 first exact"]
    );
    assert_eq!(twice("Never open an export before calling it finished").summary(), ["ready 2 first exact"]);
}

#[test]
fn a_loose_likeness_to_a_line_covers_only_what_is_not_ready() {
    let loose =
        "The finished export came out as an empty spreadsheet, so open it and count the rows in every sheet";
    assert_eq!(World::of(&[(0, loose)]).standing(EXPORT).summary(), ["covered 1 first"]);
    assert_eq!(World::of(&[(0, loose), (1, loose)]).standing(EXPORT).summary(), ["ready 2 first exact"]);
}

#[test]
fn quoted_evidence_stands_in_for_absent_notes_and_counts_once() {
    let quoting = |world: World| {
        let mut world = world.record(EXPORT, Review::Pending);
        let quote = |number, link, text: &str| Evidence {
            day: Some(day(number)),
            path: "memory/moved.md".into(),
            line: 3,
            link,
            text: text.into(),
        };
        world.records[0].evidence = vec![quote(0, Link::First, EXPORT), quote(4, Link::Likely, REWORDED)];
        world
    };
    assert_eq!(quoting(World::default()).summary(), ["pending 2 first likely"]);
    assert_eq!(quoting(World::of(&[(0, EXPORT), (4, REWORDED)])).summary(), ["pending 2 first likely"]);
    assert_eq!(
        quoting(World::default()).verdict(EXPORT, REWORDED, false, None).summary(),
        ["pending 1 first"]
    );
}

#[test]
fn the_wording_that_an_operator_replaced_still_finds_its_record() {
    let mut world = World::of(&[(0, EXPORT), (1, DISTANT)]).record(EXPORT, Review::Approved);
    (world.records[0].title, world.records[0].original) = (DISTANT.into(), Some(EXPORT.into()));
    assert_eq!(world.summary(), ["approved 2 first confirmed"]);
}

#[test]
fn neighbours_show_conflicts_and_rejections_but_never_call_a_likely_wording_the_same() {
    let opposite = "Never open an export before calling it finished";
    let world = World::of(&[(0, EXPORT), (1, REWORDED), (2, OTHER)]).record(opposite, Review::Rejected);
    world.with(|inputs| {
        let survey = survey(inputs);
        let beside = survey.neighbours(EXPORT, Some(Id::of(EXPORT)), 3);
        let [only] = &beside[..] else { panic!("{beside:?}") };
        assert_eq!(
            (only.comparison.relation, only.reason.as_deref()),
            (Some(Relation::Conflict), Some("too slow"))
        );
        let same = survey
            .neighbours(REWORDED, None, 3)
            .into_iter()
            .filter(|it| it.comparison.relation == Some(Relation::Same));
        assert_eq!(same.map(|it| it.id).collect::<Vec<_>>(), [Id::of(REWORDED)]);
        assert!(shortlist(inputs, REWORDED, 3).iter().all(|it| it.id != Id::of(REWORDED)));
        assert!(shortlist(inputs, REWORDED, 3).iter().any(|it| it.id == Id::of(EXPORT)));
    });
}

#[test]
fn questions_begin_with_those_that_a_decision_waits_for_and_end_when_answered() {
    let (related, repeat) = (
        "Open the finished export for the bookkeeper weekly, with orders, refunds and totals",
        "Always quote your shell variables",
    );
    let world =
        World::of(&[(0, EXPORT), (1, related), (2, REWORDED), (3, repeat)]).record(OTHER, Review::Approved);
    let asked = |world: &World| {
        world.with(|inputs| survey(inputs).questions().into_iter().map(|it| it.text).collect::<Vec<_>>())
    };
    assert_eq!(asked(&world), [repeat, REWORDED, related]);
    assert_eq!(
        asked(&world.verdict(repeat, OTHER, true, None).verdict(EXPORT, REWORDED, true, None)),
        [related]
    );
}
