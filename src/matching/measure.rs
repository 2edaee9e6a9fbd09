//! The figures of docs/matching.md, from the sets of wordings in tests/data. These are
//! model-written and model-labelled.

use serde::Deserialize;

use super::{Index, Matcher, Profile, Relation, Settings};

#[derive(Deserialize)]
struct Line {
    group: String,
    text: String,
    kind: String,
    /// The group that a near miss resembles.
    near: Option<String>,
}

/// How many of how many.
#[derive(Clone, Copy, Debug, Default)]
struct Share(usize, usize);

impl Share {
    fn count(&mut self, yes: bool) {
        *self = Self(self.0 + usize::from(yes), self.1 + 1);
    }

    fn percent(self) -> usize {
        100 * self.0 / self.1
    }
}

#[derive(Debug, Default)]
struct Figures {
    in_top_three: Share,
    repeats_likely: Share,
    repeats_in_conflict: Share,
    opposites_and_swaps_likely: Share,
    siblings_likely: Share,
    strangers_likely: Share,
    false_same: usize,
}

fn measure(set: &str) -> Figures {
    let matcher = Matcher::new(&Settings::default());
    let lines = set.lines().map(|line| serde_json::from_str::<Line>(line).unwrap());
    let (queries, store): (Vec<(Profile, Line)>, Vec<_>) = lines
        .map(|line| (matcher.profile(&line.text), line))
        .partition(|(_, line)| ["light", "reworded", "distant"].contains(&&*line.kind));
    let index = Index::new(store.iter().map(|(profile, _)| profile));
    let mut figures = Figures::default();
    for (query, line) in &queries {
        let near = index.near(query, matcher.settings().related);
        figures.in_top_three.count(near.iter().take(3).any(|(at, _)| store[*at].1.group == line.group));
    }
    for (base, Line { group, .. }) in store.iter().filter(|(_, line)| line.kind == "base") {
        for (profile, line) in queries.iter().chain(&store).filter(|(other, _)| !std::ptr::eq(other, base)) {
            let comparison = matcher.compare(profile, base);
            assert_eq!(comparison.relation, matcher.compare(base, profile).relation, "{}", line.text);
            let share = if line.group == *group {
                figures.repeats_in_conflict.count(comparison.relation == Some(Relation::Conflict));
                &mut figures.repeats_likely
            } else if line.near.as_ref() != Some(group) {
                &mut figures.strangers_likely
            } else if line.kind == "sibling" {
                &mut figures.siblings_likely
            } else {
                &mut figures.opposites_and_swaps_likely
            };
            share.count(comparison.is_repeat());
            figures.false_same +=
                usize::from(line.group != *group && comparison.relation == Some(Relation::Same));
        }
    }
    figures
}

/// Measures a set, and holds it to the limits on wrong links that every set must meet.
fn safe_figures(set: &str) -> Figures {
    let figures = measure(set);
    println!("{figures:?}");
    // Each bound leaves room to the one that we promise, which is in the comment.
    assert!(figures.opposites_and_swaps_likely.percent() <= 10); // 15
    assert!(figures.siblings_likely.percent() <= 20); // 25
    assert!(figures.repeats_in_conflict.percent() <= 8);
    assert!(figures.strangers_likely.0 * 1_000 < figures.strangers_likely.1);
    assert_eq!(figures.false_same, 0);
    figures
}

#[test]
fn the_tuning_sets_meet_the_targets() {
    for set in [
        include_str!("../../tests/data/wordings.jsonl"),
        include_str!("../../tests/data/wordings-more.jsonl"),
        include_str!("../../tests/data/wordings-third.jsonl"),
    ] {
        let figures = safe_figures(set);
        assert!(figures.in_top_three.percent() >= 87); // 85
        assert!(figures.repeats_likely.percent() >= 55); // 45
    }
}

/// Its rewordings share fewer words than the others'. Judge a change by its totals, and do not fit
/// the word lists to its lines.
#[test]
fn the_held_out_set_does_not_get_worse() {
    let figures = safe_figures(include_str!("../../tests/data/wordings-held-out.jsonl"));
    assert!(figures.in_top_three.0 >= 91 && figures.repeats_likely.0 >= 40);
}
