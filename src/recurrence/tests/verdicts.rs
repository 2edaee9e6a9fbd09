//! Verdicts, and what they ask of records.

use super::*;
use crate::lesson::Signature;
use crate::lesson::merge::{Terms, absorb};

#[test]
fn a_later_verdict_corrects_an_earlier_one() {
    let world = World::of(&[(0, EXPORT), (1, DISTANT)]).verdict(EXPORT, DISTANT, true, None);
    assert_eq!(world.summary(), ["ready 2 first confirmed"]);
    let world = world.verdict(DISTANT, EXPORT, false, None);
    assert_eq!(world.summary(), ["waiting 1 first", "waiting 1 first"]);
    assert_eq!(world.verdict(EXPORT, DISTANT, true, None).summary(), ["ready 2 first confirmed"]);
}

#[test]
fn different_undoes_a_likely_link_a_citation_and_the_oldest_step_of_a_chain() {
    let apart = ["waiting 1 first", "waiting 1 first"];
    assert_eq!(
        World::of(&[(0, EXPORT), (1, REWORDED)]).verdict(EXPORT, REWORDED, false, None).summary(),
        apart
    );
    let cited = format!("{DISTANT} (same as {})", Id::of(EXPORT));
    assert_eq!(World::of(&[(0, EXPORT), (1, &cited)]).verdict(EXPORT, DISTANT, false, None).summary(), apart);
    let chain = World::of(&[(0, EXPORT), (1, DISTANT), (2, OTHER)])
        .verdict(EXPORT, DISTANT, true, None)
        .verdict(DISTANT, OTHER, true, None)
        .verdict(EXPORT, OTHER, false, None);
    assert_eq!(chain.summary(), ["waiting 1 first", "ready 2 first confirmed"]);
}

#[test]
fn different_takes_an_alias_out_of_its_record_once() {
    let mut world =
        World::of(&[(0, DISTANT)]).record(EXPORT, Review::Approved).verdict(EXPORT, DISTANT, false, None);
    world.records[0].aliases = vec![Id::of(DISTANT), Id::of(OTHER)];
    assert_eq!(world.summary(), ["approved 0", "waiting 1 first"]);
    let changed = split(&world.records, &world.verdicts, time(200));
    assert_eq!(changed[0].aliases, [Id::of(OTHER)]);
    assert_eq!(split(&changed, &world.verdicts, time(201)), []);
}

#[test]
fn two_records_stay_two_until_the_newer_is_merged_into_the_older() {
    let mut world = World::default()
        .record(EXPORT, Review::Approved)
        .record(DISTANT, Review::Pending)
        .verdict(DISTANT, EXPORT, true, None);
    assert_eq!(world.candidates().len(), 2);
    let merge = Merge { keep: Id::of(EXPORT), gone: Id::of(DISTANT), terms: Terms::AtOnce, by: None };
    assert_eq!(merges(&world.records, &world.verdicts), [merge]);
    let gone = world.records.remove(1);
    world.records[0] = absorb(&world.records[0], &gone, time(200), None).unwrap();
    assert_eq!(world.records[0].aliases, [gone.id]);
    assert_eq!(merges(&world.records, &world.verdicts), []);
}

#[test]
fn an_approved_record_goes_only_by_request_and_a_refusal_lasts() {
    let mut world = World::default()
        .record(EXPORT, Review::Approved)
        .record(DISTANT, Review::Approved)
        .verdict(EXPORT, DISTANT, true, None);
    assert_eq!(merges(&world.records, &world.verdicts)[0].terms, Terms::OnRequest);
    let keep = world.records[0].clone();
    world.records[1].ask_to_merge(&keep, time(199));
    world.records[1] = world.records[1].reject("", Signature { at: time(200), by: "Ada" }).unwrap();
    assert_eq!(merges(&world.records, &world.verdicts), []);
}

#[test]
fn a_merge_that_was_taken_back_is_not_owed() {
    let world = World::default().record(EXPORT, Review::Pending).record(DISTANT, Review::Pending);
    let world = world.verdict(EXPORT, DISTANT, true, None).verdict(EXPORT, DISTANT, false, None);
    assert_eq!(merges(&world.records, &world.verdicts), []);
}

#[test]
fn a_merge_does_not_bring_a_rejected_lesson_back() {
    let world = World::default().record(EXPORT, Review::Pending).record(DISTANT, Review::Rejected);
    let merged = |by| absorb(&world.records[0], &world.records[1], time(200), by);
    assert_eq!(merged(None), None);
    let record = merged(Some("Ada")).unwrap();
    assert_eq!(
        (record.review(), record.state(), record.request(), record.reason()),
        (Review::Rejected, State::Inactive, None, Some("too slow"))
    );
}
