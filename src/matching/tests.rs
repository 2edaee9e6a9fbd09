use proptest::prelude::*;

use super::{Comparison, Index, Matcher, Relation, Settings};

fn compare_with(settings: &Settings, a: &str, b: &str) -> Comparison {
    let matcher = Matcher::new(settings);
    matcher.compare(&matcher.profile(a), &matcher.profile(b))
}

fn compare(a: &str, b: &str) -> Comparison {
    compare_with(&Settings::default(), a, b)
}

fn assert_pairs(pairs: &str, relation: Relation) {
    let matcher = Matcher::new(&Settings::default());
    for line in pairs.lines().filter(|line| !line.starts_with('#')) {
        let (a, b) = line.split_once(" | ").unwrap();
        for (a, b) in [(a, b), (b, a)] {
            let comparison = matcher.compare(&matcher.profile(a), &matcher.profile(b));
            assert_eq!(comparison.relation, Some(relation), "{line}: {comparison:?}");
        }
    }
}

#[test]
fn a_lesson_turned_round_is_still_the_lesson() {
    assert_pairs(include_str!("../../tests/data/pairs-likely.txt"), Relation::Likely);
}

#[test]
fn polarity_order_direction_numbers_and_names_make_a_conflict() {
    assert_pairs(include_str!("../../tests/data/pairs-conflict.txt"), Relation::Conflict);
}

#[test]
fn only_the_same_normalised_text_is_the_same() {
    assert_eq!(
        compare("Quote shell variables", "**quote**  shell variables.").relation,
        Some(Relation::Same)
    );
    let reordered = compare("Lint and test the code", "Test and lint the code");
    assert_eq!((reordered.score, reordered.relation), (1.0, Some(Relation::Likely)));
}

#[test]
fn a_comparison_names_the_shared_words_and_the_difference() {
    let comparison = compare("Set the job's timeout to 30 seconds", "Set job timeouts to 60 seconds");
    assert_eq!(comparison.shared, ["Set", "job's", "timeout", "seconds"]);
    assert_eq!(comparison.warnings, [r#"different numbers: "30" and "60""#]);
    assert_eq!(compare("修改配置文件之前先备份", "改配置前要备份").shared, ["修改配置", "备份"]);
}

#[test]
fn one_frame_filled_in_twice_is_only_related() {
    for (a, b) in [
        (
            "Water the ferns before opening the greenhouse vents",
            "Water the orchids before opening the greenhouse roof",
        ),
        ("Alice approves every schema change", "Bob approves every schema change"),
    ] {
        let comparison = compare(a, b);
        assert!(comparison.score >= Settings::default().likely);
        assert_eq!((comparison.relation, comparison.warnings.len()), (Some(Relation::Related), 1), "{a}");
    }
}

#[test]
fn one_word_in_common_is_not_likely_however_short_the_texts() {
    let comparison = compare("Pin images", "Compress images");
    assert_eq!((comparison.score, comparison.relation), (0.5, Some(Relation::Related)));
    assert_eq!(compare("Do it", "Do that").relation, None);
}

#[test]
fn the_folders_of_a_deep_path_make_no_repeat() {
    let found = "The key was in `/srv/depot/config/keys.json`, so search first";
    assert_eq!(
        compare(found, "Validate the depot config after editing its JSON").relation,
        Some(Relation::Related)
    );
}

#[test]
fn letter_case_and_decomposed_accents_change_no_score() {
    let other = "Revisar la configuración del servidor";
    let composed = compare("Guardar la configuración antes de apagar el servidor", other).score;
    assert!(composed > 0.4);
    assert_eq!(compare("GUARDAR LA CONFIGURACIO\u{301}N ANTES DE APAGAR EL SERVIDOR", other).score, composed);
}

#[test]
fn terms_are_distinct_stems_with_synonyms_united() {
    let terms =
        Matcher::new(&Settings::default()).terms("Removing the folders? Delete a directory with `rm -r`");
    assert_eq!(terms, ["delet", "directori", "rm", "-r"]);
}

#[test]
fn differing_words_include_a_negation_but_not_an_ending() {
    let (a, b) = ("Never push tags to the mirror", "Pushing a tag to upstream");
    let (in_a, in_b) = Matcher::new(&Settings::default()).differing(a, b);
    assert_eq!(in_a.into_iter().map(|range| &a[range]).collect::<Vec<_>>(), ["Never", "mirror"]);
    assert_eq!(in_b.into_iter().map(|range| &b[range]).collect::<Vec<_>>(), ["upstream"]);
}

#[test]
fn the_configuration_extends_each_list() {
    let words = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect::<Vec<_>>();
    let settings = Settings {
        stop_words: words(&["Acme"]),
        synonyms: vec![
            words(&["Nuke", "delete"]),
            words(&["build farm", "Jenkins"]),
            words(&["灰度", "金丝雀"]),
        ],
        antonyms: vec![words(&["blue", "Green"])],
        ..Settings::default()
    };
    for (a, b) in [
        ("Acme: nuke old logs", "Remove old logs"),
        ("Restart the build farms", "Restart Jenkins"),
        ("先灰度发布", "先金丝雀发布"),
    ] {
        assert!(compare(a, b).score < 0.9, "{a}");
        assert_eq!(compare_with(&settings, a, b).score, 1.0, "{a}");
    }
    let (a, b) = ("Route new traffic to the blue cluster", "Route new traffic to the green cluster");
    assert_eq!(compare(a, b).relation, Some(Relation::Likely));
    assert_eq!(compare_with(&settings, a, b).relation, Some(Relation::Conflict));
}

#[test]
fn settings_that_cannot_work_are_named() {
    let problem = |yaml| serde_yaml::from_str::<Settings>(yaml).unwrap().validate().unwrap_err();
    assert_eq!(problem("likely: 47"), "matching.likely is 47: expected a score above 0 and at most 1");
    assert!(problem("related: .nan").starts_with("matching.related is NaN"));
    assert_eq!(problem("related: 0.6"), "matching.related (0.6) is above matching.likely (0.45)");
    assert!(problem("synonyms: [[lonely]]").contains("two words or more"));
    assert!(problem("stop_words: [one two three]").contains("a phrase of two"));
    assert_eq!(Settings::default().validate(), Ok(()));
}

/// Text made of the words and signs that the reader treats specially.
fn awkward_text() -> impl Strategy<Value = String> {
    let words = "not never before after first skip stop prefer over without unless if or and was pushed push tests \
        Main the to from , . ; ` -- -f 3.11 > c++ https:// /tmp 之前 不要 没有 备份 ない 前に データ é ’ İ ﬁ instead of";
    let word = proptest::sample::select(words.split(' ').collect::<Vec<_>>());
    let piece =
        (word, proptest::sample::select(vec![" ", " ", ""])).prop_map(|(word, gap)| [word, gap].concat());
    prop_oneof![4 => proptest::collection::vec(piece, 0..14).prop_map(|pieces| pieces.concat()), 1 => any::<String>()]
}

proptest! {
    #[test]
    fn the_order_of_a_pair_and_the_index_change_nothing(texts in proptest::collection::vec(awkward_text(), 2..8)) {
        static MATCHER: std::sync::OnceLock<Matcher> = std::sync::OnceLock::new();
        let matcher = MATCHER.get_or_init(|| Matcher::new(&Settings::default()));
        let profiles: Vec<_> = texts.iter().map(|text| matcher.profile(text)).collect();
        let mut expected = Vec::new();
        for (later, b) in profiles.iter().enumerate() {
            for (earlier, a) in profiles[..later].iter().enumerate() {
                let (forth, back) = (matcher.compare(a, b), matcher.compare(b, a));
                prop_assert_eq!((forth.score, forth.relation), (back.score, back.relation));
                prop_assert!((0.0..=1.0).contains(&forth.score));
                if forth.score >= 0.3 {
                    expected.push((earlier, later));
                }
            }
        }
        let index = Index::new(&profiles);
        let near = |(later, it)| index.near_among(it, 0.3, 0..later).into_iter().map(move |(at, _)| (at, later));
        let mut found: Vec<_> = profiles.iter().enumerate().flat_map(near).collect();
        found.sort_unstable_by_key(|&(earlier, later)| (later, earlier));
        prop_assert_eq!(found, expected);
    }
}
