use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::request::{Audience, MAX_SEED};
use crate::generate::source::dictionary;
use crate::lexicon::safety::Safety;

fn safety(audience: Audience) -> Safety {
    Safety::new(audience, HashSet::new(), HashSet::new())
}

fn list(request: &Request, selected: &[Word], seeds: &[u64]) -> Vec<Vec<Pick>> {
    let taken = HashSet::new();
    let filter = Filter::new(request, safety(request.audience), selected, &[], &taken);
    let mut scores = dictionary::score(&request.topic);
    scores.admit(selected);
    seeds.iter().map(|&seed| select(&scores.candidates, &filter.included().0, &filter, request, seed)).collect()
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
        per_length in 1..=100usize,
        level in prop::sample::select(&[Level::Any, Level::Easy, Level::Medium, Level::Hard]),
        audience in prop::sample::select(&[Audience::Family, Audience::Kids]),
        proper_nouns: bool,
        seed in 0..=MAX_SEED,
    ) {
        let request = Request { exclude, words_per_length: per_length, level, audience, proper_nouns, ..Request::new(&topic)? };
        let picks = list(&request, &[], &[seed]).remove(0);
        let lengths: Vec<_> = picks.iter().map(|pick| pick.word.len()).collect();
        prop_assert_eq!(lengths, GAME_LENGTHS.map(|length| vec![length; per_length]).concat());
        let families: HashSet<_> = picks.iter().map(|pick| lexicon::family(pick.word.as_str())).collect();
        prop_assert_eq!(families.len(), picks.len());
        for column in picks.chunks(per_length) {
            prop_assert!(column.is_sorted_by(|a, b| a.merit >= b.merit));
        }
        for pick in picks {
            let is_name = lexicon::entries()[lexicon::index_of(pick.word).unwrap()].is_name;
            prop_assert!(!is_name || (proper_nouns && !pick.is_weak()));
            prop_assert!(safety(audience).allows(pick.word.as_str()));
            prop_assert!(pick.word.as_str() != topic && !request.exclude.contains(&pick.word.to_string()));
        }
    }

    #[test]
    fn another_seed_changes_eight_words(topic in lexicon_word(), start in 0..1u64 << 52, stride in 1..757u64) {
        let seeds: Vec<_> = (0..16).map(|step| start + stride * step).collect();
        let lists: Vec<_> = list(&Request::new(&topic)?, &[], &seeds).iter().map(|picks| words(picks)).collect();
        for (index, first) in lists.iter().enumerate() {
            prop_assert!(lists[..index].iter().all(|second| first.difference(second).count() >= 8));
        }
    }
}

#[test]
fn included_words_lead_whatever_the_seed_and_the_others_are_named() {
    let mut request = Request::new("Pirates").unwrap();
    request.include = ["pirate", "Zorb", "ship", "ships", "octopus", "shit", "ZORB"].map(String::from).into();
    for picks in list(&request, &[], &[0, 1, 2, 3]) {
        assert_eq!([0, 1, 50].map(|index| picks[index].word.to_string()), ["ZORB", "SHIP", "PIRATE"]);
    }
    let taken = HashSet::new();
    let warning = Filter::new(&request, safety(Audience::Family), &[], &[], &taken).included().1.unwrap();
    assert!(
        ["SHIPS (a form of SHIP)", "octopus", "SHIT (blocked"].iter().all(|part| warning.contains(part)),
        "{warning}"
    );
}

#[test]
fn the_base_form_of_a_topic_word_is_left_out() {
    let picks = list(&Request::new("Pirates").unwrap(), &[], &[0]).remove(0);
    assert!(!words(&picks).contains(&"PIRATE".parse().unwrap()));
}

#[test]
fn a_selected_file_fills_the_shortfall_before_other_filler() {
    let selected = ["ZORB", "SOFA", "QUARKO"].map(|word| word.parse().unwrap());
    for picks in list(&Request::new("xqzzv").unwrap(), &selected, &[0, 1, 2, 3]) {
        assert!(selected.iter().all(|word| words(&picks).contains(word)));
    }
}

#[test]
fn each_level_is_harder_than_the_one_before() {
    let mean = |level| {
        let picks = list(&Request { level, ..Request::new("Animals").unwrap() }, &[], &[0]).remove(0);
        picks.iter().map(|pick| difficulty(pick.word.as_str())).sum::<f64>() / picks.len() as f64
    };
    let means = [Level::Easy, Level::Medium, Level::Hard].map(mean);
    assert!(means[0] + 0.08 < means[1] && means[1] + 0.08 < means[2], "{means:?}");
}

#[test]
fn a_name_from_outside_the_lexicon_obeys_proper_nouns() {
    let name = Candidate {
        word: "ZORBO".parse().unwrap(),
        log_odds: 3.0,
        origin: Origin::Model,
        is_name: true,
        wrong: 0.0,
        may_fill: false,
    };
    for proper_nouns in [true, false] {
        let request = Request { proper_nouns, use_dictionary_filter: false, ..Request::new("Robots").unwrap() };
        let taken = HashSet::new();
        let filter = Filter::new(&request, safety(request.audience), &[], &[], &taken);
        assert_eq!(select(&[name], &[], &filter, &request, 0).len(), usize::from(proper_nouns));
    }
}
