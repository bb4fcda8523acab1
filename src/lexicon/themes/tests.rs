use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::lexicon::{attested, glossary};

const TOY: &str = "header
rivers; streams\tbank2 delta otter\twater
money\tbank coin wallet\t
persian cuisine\trice tahdig saffron\tplate
persian empire\tCyrus satrap\tking
mexican food\trice taco salsa\tplate
world war 1\ttrench\t
world war 2\tblitz\t";

fn likest(likeness: &[f32]) -> usize {
    (0..likeness.len()).max_by(|&a, &b| likeness[a].total_cmp(&likeness[b])).unwrap()
}

fn by_name(topic: &str) -> Vec<f32> {
    Themes::new(TOY).by_name(&topic.split(' ').map(String::from).collect::<Vec<_>>())
}

fn words(text: &str) -> Vec<Word> {
    text.split(' ').map(|word| Word::new(word).unwrap()).collect()
}

#[test]
fn a_topic_finds_a_theme_by_any_name_a_synonym_a_number_or_one_of_its_words() {
    for (topic, theme) in [("words about a stream", 0), ("persian food", 2), ("world war 1", 5), ("tahdig", 2)] {
        assert_eq!(likest(&by_name(topic)), theme, "{topic}");
    }
    assert!(by_name("the rivers")[0] > 0.99);
    assert_eq!(by_name("qzxv"), [0.0; 7]);
}

#[test]
fn a_topic_may_take_its_words_from_two_names_of_one_theme() {
    let themes = Themes::new("header\nrock bands; jazz\tdrum\t\nrock bands; pop singers\tdrum\t");
    let likeness = themes.by_name(&["rock".into(), "singers".into()]);
    assert!(likeness[1] > 0.6 && likeness[1] > 1.2 * likeness[0], "{likeness:?}");
}

#[test]
fn a_word_of_few_themes_counts_for_more() {
    let likeness = Themes::new(TOY).by_words(words("rice otter").into_iter().map(|word| (word, 1.0)));
    assert!(likest(&likeness) == 0 && likeness[2] > 0.0 && likeness[1] == 0.0, "{likeness:?}");
}

#[test]
fn a_member_keeps_its_sense_its_capital_and_its_standing() {
    let themes = Themes::new(TOY);
    let uses = themes.uses(&words("bank water cyrus"));
    let uses: Vec<_> =
        uses.iter().map(|(theme, member)| (*theme, member.sense, member.is_name, member.weight)).collect();
    assert_eq!(uses, [(0, 2, false, 1.0), (0, 1, false, RELATED), (1, 1, false, 1.0), (3, 1, true, 1.0)]);
}

#[test]
fn every_embedded_word_is_attested_and_has_the_senses_that_its_themes_name() {
    let themes = Themes::embedded();
    let mut last_sense = HashMap::new();
    for member in (0..themes.spans.len()).flat_map(|theme| themes.members(theme)) {
        last_sense.entry(member.word).and_modify(|last| *last = member.sense.max(*last)).or_insert(member.sense);
    }
    for (word, sense) in last_sense {
        assert!(attested::find(word).is_some(), "{word}: run tools/lexicon/themes.py");
        assert!(usize::from(sense) <= glossary::senses_of(word).count().max(1), "{word} has no sense {sense}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_topic_has_a_likeness_from_0_to_1(topic in prop::collection::vec("[a-z0-9]{0,5}|rivers?|the|rice|food", 0..6)) {
        prop_assert!(Themes::new(TOY).by_name(&topic).iter().all(|likeness| (0.0..=1.0).contains(likeness)));
    }
}
