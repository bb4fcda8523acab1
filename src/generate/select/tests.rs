use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::request::{Audience, MAX_SEED, Spelling};
use crate::generate::source::dictionary;
use crate::lexicon;
use crate::lexicon::attested::{self, Kind};
use crate::lexicon::safety::Safety;

fn safety(audience: Audience) -> Safety {
    Safety::new(audience, HashSet::new(), HashSet::new())
}

fn word(text: &str) -> Word {
    Word::new(text).unwrap()
}

fn list(request: &Request, selected: &[Word], seeds: &[u64]) -> Vec<Vec<Pick>> {
    let taken = HashSet::new();
    let filter = Filter::new(request, safety(request.audience), selected, &[], &taken);
    let mut scores = dictionary::score(&request.topic, Wanted::by(request)).unwrap();
    scores.admit(selected.iter().copied());
    seeds.iter().map(|&seed| select(scores.candidates.values(), &included(&filter).0, &filter, seed).picks).collect()
}

fn warnings(request: &Request) -> String {
    included(&Filter::new(request, safety(request.audience), &[], &[], &HashSet::new())).1.join("\n")
}

/// Selects among toy candidates, each a word and its log-odds. One in lowercase is vetted, and one capitalized a name.
fn toy(request: &Request, candidates: &[(&str, f32)]) -> Vec<String> {
    let candidate = |&(text, log_odds): &(&str, f32)| {
        let may_fill = text == text.to_lowercase();
        let is_name = !may_fill && text != text.to_uppercase();
        Candidate { word: word(text), log_odds, wrong: 0.0, origin: Origin::Model, is_name, may_fill }
    };
    let (taken, candidates) = (HashSet::new(), candidates.iter().map(candidate).collect::<Vec<_>>());
    let filter = Filter::new(request, safety(request.audience), &[], &[], &taken);
    select(candidates.iter(), &[], &filter, 0).picks.iter().map(|pick| pick.word.to_string()).collect()
}

fn words(picks: &[Pick]) -> HashSet<Word> {
    picks.iter().map(|pick| pick.word).collect()
}

fn lexicon_word() -> impl Strategy<Value = String> {
    any::<prop::sample::Index>().prop_map(|index| index.get(lexicon::entries()).word.to_string())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_request_gets_a_full_ordered_safe_list_with_one_form_of_each_word(
        topic in prop_oneof![lexicon_word(), "\\PC{0,20}x"],
        exclude in prop::collection::vec(lexicon_word(), 0..300),
        lengths in prop::sample::select(&["4-6", "3", "5,9", "7-11"]),
        per_length in 1..=100usize,
        level in prop::sample::select(&[Level::Any, Level::Easy, Level::Medium, Level::Hard]),
        audience in prop::sample::select(&[Audience::Family, Audience::Kids]),
        spelling in prop::sample::select(&[Spelling::Us, Spelling::Uk]),
        proper_nouns: bool,
        seed in 0..=MAX_SEED,
    ) {
        let lengths = Some(lengths.parse()?);
        let request = Request { exclude, lengths, words_per_length: per_length, level, audience, spelling, proper_nouns, ..Request::new(&topic)? };
        prop_assume!(lexicon::care::Care::of(&request.topic).allows_filler());
        let picks = list(&request, &[], &[seed]).remove(0);
        let lengths: Vec<_> = picks.iter().map(|pick| pick.word.len()).collect();
        prop_assert_eq!(lengths, request.wanted_lengths().iter().flat_map(|length| vec![length; per_length]).collect::<Vec<_>>());
        let families: HashSet<_> = picks.iter().map(|pick| filter::family(pick.proposed)).collect();
        prop_assert_eq!(families.len(), picks.len());
        prop_assert!(request.exclude.iter().all(|entry| !families.contains(&filter::family(word(entry)))));
        for column in picks.chunks(per_length) {
            prop_assert!(column.is_sorted_by(|a, b| a.tier < b.tier || a.merit >= b.merit));
        }
        for pick in picks {
            let is_name = attested::find(pick.proposed).unwrap().kind == Kind::Name;
            prop_assert!(!is_name || (proper_nouns && !pick.is_weak()));
            prop_assert!(safety(audience).allows(pick.word.as_str()) && pick.word.as_str() != topic);
        }
    }

    #[test]
    fn seeds_give_different_lists_of_nearly_equal_worth(topic in lexicon_word(), start in 0..1u64 << 52) {
        let request = Request::new(&topic)?;
        prop_assume!(lexicon::care::Care::of(&request.topic).allows_filler());
        let lists = list(&request, &[], &[start, start + 1, start + 757]);
        let worth = |picks: &[Pick]| picks.iter().map(|pick| pick.relevance).sum::<f32>() / 75.0;
        for (index, first) in lists.iter().enumerate() {
            for second in &lists[..index] {
                prop_assert!(words(first) != words(second) && (worth(first) - worth(second)).abs() < 0.02);
            }
        }
    }
}

#[test]
fn included_words_lead_whatever_the_seed_and_the_others_are_named() {
    let mut request = Request::new("Pirates").unwrap();
    request.include = ["pirate", "Sqwid", "ship", "ships", "octopus", "shit", "SQWID"].map(String::from).into();
    for picks in list(&request, &[], &[0, 1, 2, 3]) {
        assert_eq!([0, 25, 50].map(|index| picks[index].word.to_string()), ["SHIP", "SQWID", "PIRATE"]);
    }
    let said = warnings(&request);
    let parts =
        ["SHIPS (a form of SHIP)", "\"octopus\" (not 4 to 6 letters", "SHIT (blocked", "dictionary of ours: SQWID."];
    assert!(parts.iter().all(|part| said.contains(part)), "{said}");
}

#[test]
fn exclude_takes_a_family_and_names_what_it_cannot_read() {
    let exclude = ["Rain", "grey", "ice cream", " "].map(String::from).into();
    let request = Request { exclude, ..Request::new("Sky").unwrap() };
    assert_eq!(toy(&request, &[("rain", 3.0), ("rainy", 3.0), ("gray", 3.0), ("train", 1.0)]), ["TRAIN"]);
    assert!(warnings(&request).ends_with(": \"ice cream\"."));
}

#[test]
fn the_base_form_of_a_topic_word_is_left_out() {
    assert_eq!(toy(&Request::new("Pirates").unwrap(), &[("pirate", 5.0), ("parrot", 1.0)]), ["PARROT"]);
}

#[test]
fn a_selected_file_fills_the_shortfall_before_other_filler() {
    let selected = ["ZORB", "SOFA", "QUARKO"].map(word);
    for picks in list(&Request::new("xqzzv").unwrap(), &selected, &[0, 1, 2, 3]) {
        assert!(selected.iter().all(|word| words(&picks).contains(word)));
    }
}

#[test]
fn a_level_holds_wherever_the_topic_has_the_words() {
    let request = Request { level: Level::Easy, count: Some(2), ..Request::new("Sea").unwrap() };
    assert_eq!(toy(&request, &[("plankton", 6.0), ("fish", 0.7), ("boat", 0.8), ("ball", -3.0)]), ["BOAT", "FISH"]);
    assert_eq!(toy(&request, &[("plankton", 6.0), ("fish", 0.7), ("ball", -3.0)]), ["FISH", "PLANKTON"]);
}

#[test]
fn only_a_vetted_word_is_filler() {
    let candidates = [("CECUM", 2.0), ("ILEUM", -1.0), ("Bart", 2.0), ("Owen", -1.0), ("tree", -2.0), ("ZORBO", 3.0)];
    let request = Request::new("Anything").unwrap();
    assert_eq!(toy(&request, &candidates), ["BART", "TREE", "CECUM"]);
    let unnamed = Request { proper_nouns: false, use_dictionary_filter: false, ..request };
    assert_eq!(toy(&unnamed, &candidates), ["TREE", "ZORBO", "CECUM"]);
}

#[test]
fn a_topic_about_people_returns_short_and_without_insults() {
    assert_eq!(toy(&Request::new("Disability").unwrap(), &[("ramp", 2.0), ("lame", 4.0), ("tree", -1.0)]), ["RAMP"]);
}

#[test]
fn british_words_are_counted_by_their_own_letters() {
    let request = Request { spelling: Spelling::Uk, lengths: "6".parse().ok(), ..Request::new("Art").unwrap() };
    assert_eq!(toy(&request, &[("color", 3.0), ("harbor", 2.0), ("canvas", 1.0)]), ["COLOUR", "CANVAS"]);
}
