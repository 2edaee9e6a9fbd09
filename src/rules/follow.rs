//! Which passage, if any, a person made of a line that is no longer there.

use rustc_hash::FxHashSet;

use crate::formats::handwritten::{Form, Passage};
use crate::lesson::Id;
use crate::matching::{Matcher, Relation};

/// The new wording of `title`, among the passages that a file has `now` and lacked `before`.
///
/// It is one that likely says the same, or a related one that stands between the same neighbours. One
/// that says the opposite is another rule, and must not inherit a guard.
pub fn rewording<'a>(
    title: &str,
    before: &[Passage],
    now: &[&'a Passage],
    matcher: &Matcher,
) -> Option<&'a Passage> {
    let old_ids: FxHashSet<Id> = before.iter().map(|passage| passage.id).collect();
    let new_ids: FxHashSet<Id> = now.iter().map(|passage| passage.id).collect();
    let old = matcher.profile(title);
    // The nearest passage above that both versions have. `None` is the top of the file.
    let above_old = before.iter().take_while(|it| it.id != old.id()).filter(|it| new_ids.contains(&it.id));
    let above_old = above_old.last().map(|passage| passage.id);
    let (mut above, mut found) = (None, Vec::new());
    for passage in now {
        if old_ids.contains(&passage.id) {
            above = Some(passage.id);
        } else if passage.form != Form::Command {
            let comparison = matcher.compare(&old, &matcher.profile_as(passage.id, &passage.text));
            let is_in_its_place = above == above_old && old_ids.contains(&old.id());
            let is_related = comparison.relation == Some(Relation::Related) && comparison.warnings.is_empty();
            if comparison.is_repeat() || is_in_its_place && is_related {
                found.push((comparison.score, *passage));
            }
        }
    }
    found.into_iter().rev().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, passage)| passage)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::handwritten::passages;
    use crate::text::Document;

    const RULE: &str = "Never force-push to a shared branch";

    fn follow(now: &str) -> Option<String> {
        let before = format!("- Be kind\n- {RULE}\n- Never force-push to a release branch\n");
        let [before, now] = [before.as_str(), now].map(|file| passages(&Document::new(file.as_bytes())));
        let matcher = Matcher::new(&Default::default());
        rewording(RULE, &before, &now.iter().collect::<Vec<_>>(), &matcher).map(|it| it.text.clone())
    }

    #[test]
    fn a_new_line_that_says_the_same_is_the_rewording() {
        let text = "Do not force-push to any shared branch, whatever the hurry";
        assert_eq!(follow(&format!("- {text}\n- Be kind\n")).as_deref(), Some(text));
    }

    #[test]
    fn an_old_neighbour_an_opposite_and_a_stranger_are_not() {
        assert_eq!(follow("- Be kind\n- Never force-push to a release branch\n"), None);
        assert_eq!(follow("- Be kind\n- Always force-push to a shared branch\n"), None);
        assert_eq!(follow("- Be kind\n- Pin the compiler\n"), None);
    }
}
