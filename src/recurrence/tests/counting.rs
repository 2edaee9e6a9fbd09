//! Days, tags and likely links, in notes alone.

use super::*;

#[test]
fn days_count_and_lines_do_not() {
    assert_eq!(World::of(&[(0, EXPORT), (0, EXPORT)]).summary(), ["waiting 1 first exact"]);
    assert_eq!(World::of(&[(0, EXPORT), (1, &EXPORT.to_uppercase())]).summary(), ["ready 2 first exact"]);
}

#[test]
fn days_count_together_only_within_the_window() {
    assert_eq!(World::of(&[(0, EXPORT), (60, EXPORT)]).summary(), ["ready 2 first exact"]);
    let apart = World::of(&[(0, EXPORT), (61, EXPORT)]);
    assert_eq!(apart.summary(), ["waiting 1 first exact"]);
    assert_eq!(
        apart.candidates()[0].why,
        "seen on 1 day (1 more too far apart to count); a lesson needs 2 within 60 days of each other"
    );
    let line = &format!("[HEURISTIC] {EXPORT}");
    assert_eq!(World::of(&[(0, line), (50, line), (100, line)]).summary(), ["waiting 2 first exact exact"]);
}

#[test]
fn a_sighting_without_a_date_adds_no_day() {
    let mut world = World::of(&[(0, EXPORT), (1, EXPORT)]);
    world.sightings[0].day = None;
    assert_eq!(world.summary(), ["waiting 1 first exact"]);
}

#[test]
fn the_strongest_tag_sets_the_gate() {
    let (heuristic, pattern) = (&format!("[HEURISTIC] {EXPORT}"), &format!("[PATTERN] {EXPORT}"));
    assert_eq!(World::of(&[(0, heuristic), (1, heuristic)]).candidates()[0].status, Status::Waiting);
    let mixed = &World::of(&[(0, heuristic), (1, pattern)]).candidates()[0];
    assert_eq!((mixed.status, mixed.tag, mixed.as_rule), (Status::Ready, Tag::Pattern, false));

    let mut labelled = World::of(&[(0, EXPORT), (1, EXPORT)]);
    labelled.sightings[1].labelled_rule = true;
    assert!(labelled.candidates()[0].as_rule);
}

#[test]
fn only_a_rule_is_ready_at_once_for_its_severity() {
    let status =
        |tag, severity| World::of(&[(0, &format!("[{tag}] {EXPORT} (severity: {severity})"))]).summary();
    assert_eq!(status("RULE", "HIGH"), ["ready 1 first"]);
    assert_eq!(status("RULE", "critical"), ["ready 1 first"]);
    assert_eq!(status("RULE", "medium"), ["waiting 1 first"]);
    assert_eq!(status("PATTERN", "high"), ["waiting 1 first"]);
}

#[test]
fn a_likely_link_completes_a_proposal_and_stays_unconfirmed() {
    let world = World::of(&[(0, EXPORT), (4, REWORDED)]);
    assert_eq!(world.summary(), ["ready 2 first likely"]);
    let candidate = &world.candidates()[0];
    assert_eq!((candidate.certain_days, &candidate.ids[..]), (1, &[Id::of(EXPORT)][..]));
    assert!(candidate.sightings[1].comparison.as_ref().unwrap().shared.contains(&"exported".to_owned()));
}

#[test]
fn a_conflict_never_counts() {
    let world =
        World::of(&[(0, "Always squash commits when merging"), (1, "Never squash commits when merging")]);
    assert_eq!(world.summary(), ["waiting 1 first", "waiting 1 first"]);
}

#[test]
fn two_wordings_in_conflict_do_not_meet_in_a_third() {
    let world = World::of(&[
        (0, "Set a timeout on the integration job"),
        (1, "Set a timeout of 20 on the integration job"),
        (2, "Set a timeout of 5 on the integration job"),
    ]);
    assert_eq!(world.summary(), ["ready 2 first likely", "waiting 1 first"]);
}

#[test]
fn likely_links_do_not_chain() {
    let (a, c) = ("Rotate the signing keys quarterly", "Archive the audit trail offsite");
    let b = "Rotate the signing keys quarterly and archive the audit trail offsite";
    assert_eq!(World::of(&[(1, b), (2, c)]).summary(), ["ready 2 first likely"]);
    assert_eq!(World::of(&[(0, a), (1, b), (2, c)]).summary(), ["ready 2 first likely", "waiting 1 first"]);
}

#[test]
fn an_old_wording_does_not_keep_two_recent_ones_apart() {
    let world = World::of(&[(0, EXPORT), (200, REWORDED), (203, "Open the export before calling it done")]);
    assert_eq!(world.summary(), ["waiting 1 first", "ready 2 first likely"]);
}

#[test]
fn two_items_of_one_note_are_two_lessons() {
    assert_eq!(World::of(&[(0, EXPORT), (0, REWORDED)]).summary(), ["waiting 1 first", "waiting 1 first"]);
}

#[test]
fn a_candidate_that_is_ready_on_its_own_is_never_swallowed() {
    let world = World::of(&[(0, EXPORT), (1, EXPORT), (2, REWORDED), (3, REWORDED)]);
    assert_eq!(world.summary(), ["ready 2 first exact", "ready 2 first exact"]);
    assert!(world.candidates()[1].why.contains(&format!("possible repeat of {}", Id::of(EXPORT))));
    assert_eq!(
        World::of(&[(0, EXPORT), (2, REWORDED), (3, REWORDED)]).summary(),
        ["ready 3 likely first exact"]
    );
}

#[test]
fn a_citation_is_certain_and_one_that_leads_nowhere_is_reported() {
    let cited = format!("{DISTANT} (same as {})", &Id::of(EXPORT).to_string()[..6]);
    assert_eq!(World::of(&[(0, EXPORT), (1, &cited)]).summary(), ["ready 2 first cited"]);
    let warnings = World::of(&[(1, &cited)]).with(|inputs| survey(inputs).warnings);
    assert!(warnings[0].to_string().starts_with("memory/2026-01-02.md:1: `same as L-"), "{warnings:?}");
}

#[test]
fn the_order_of_the_inputs_changes_nothing() {
    let lines = [(0, EXPORT), (1, OTHER), (2, REWORDED), (3, DISTANT), (4, OTHER)];
    let mut world = World::of(&lines).record(OTHER, Review::Approved).record("Pin images", Review::Pending);
    let before = world.candidates();
    world.sightings.reverse();
    world.records.reverse();
    assert_eq!(world.candidates(), before);
}

#[test]
fn a_gate_that_nothing_could_pass_is_refused() {
    let problem = |yaml| serde_yaml::from_str::<Settings>(yaml).unwrap().validate().unwrap_err();
    assert_eq!(problem("rule: 0"), "recurrence.rule is 0: expected 1 day or more");
    assert!(problem("window: 1").starts_with("recurrence.heuristic is 3"));
}
