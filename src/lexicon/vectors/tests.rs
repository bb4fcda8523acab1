use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::lexicon;

fn topic(text: &str) -> TopicVector {
    of_topic(&text.split(' ').map(String::from).collect::<Vec<_>>())
}

fn row(word: &str) -> usize {
    TABLE.find(word).unwrap().row()
}

fn of_entry(index: usize) -> Vector {
    stored(lexicon::entries()[index].word).unwrap().vector()
}

fn cosine(word: &str, text: &str) -> f32 {
    of_word(word).unwrap().dot(&topic(text).vector.unwrap())
}

#[test]
fn the_vectors_were_built_for_this_lexicon() {
    let stale = "vectors.bin is stale: run tools/lexicon/vectors.py";
    assert_eq!(TABLE.entries, lexicon::entries().len(), "{stale}");
    for (index, entry) in lexicon::entries().iter().enumerate() {
        let word = entry.word.to_string().to_lowercase();
        assert_eq!(TABLE.find(&word).map(Term::row), Some(index), "{stale} ({word})");
    }
}

#[test]
fn every_vector_has_unit_length() {
    for row in TABLE.words.iter().chain(TABLE.senses().map(|(_, row)| row)) {
        let vector = Vector(row.values());
        assert!((vector.dot(&vector) - 1.0).abs() < 1e-4);
    }
}

#[test]
fn a_word_is_nearer_to_its_own_topic() {
    assert!(cosine("needle", "sewing") > cosine("needle", "volcanoes") + 0.2);
    assert!(cosine("lava", "volcanoes") > cosine("lava", "sewing") + 0.2);
}

#[test]
fn a_lesser_sense_is_found() {
    let senses = nearest_senses(&topic("birds").vector.unwrap().query());
    assert!(senses[row("swift")] > cosine("swift", "birds") + 0.1);
}

#[test]
fn a_plain_thing_has_a_higher_prior_than_a_rare_verb() {
    assert!(prior(row("tiger")) > prior(row("abate")));
}

#[test]
fn long_words_names_and_plurals_are_known() {
    for word in ["octopus", "diwali", "minecraft", "photosynthesis", "egypt", "mice"] {
        assert!(of_word(word).is_some(), "{word}");
    }
    assert_eq!(of_word("walruses"), Some(of_entry(row("walrus"))));
}

#[test]
fn framing_words_are_ignored_unless_they_are_all_there_is() {
    assert_eq!(topic("75 words about the desert for 3rd grade").vector, topic("desert").vector);
    assert!(topic("words").vector.is_some());
}

#[test]
fn a_phrase_is_read_whole() {
    let [whole, parts] = ["hot dogs", "dogs hot"].map(|text| topic(text).vector.unwrap());
    let sausage = of_word("sausage").unwrap();
    assert!(whole.dot(&sausage) > parts.dot(&sausage));
}

#[test]
fn unknown_words_lower_the_known_share() {
    assert_eq!(topic("the desert").known, 1.0);
    assert!((0.1..=0.5).contains(&topic("xqzzv desert").known));
    for nonsense in [topic("xqzzv"), topic("words about xqzzv"), of_topic(&[])] {
        assert_eq!((nonsense.vector, nonsense.known), (None, 0.0));
    }
}

#[test]
fn a_mean_without_a_direction_is_none() {
    assert_eq!(Vector::mean([]), None);
    assert_eq!(Vector::mean([(of_entry(0), 1.0), (of_entry(0), -1.0)]), None);
    assert_eq!(Vector::mean([(of_entry(0), f32::NAN)]), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn integer_similarities_agree_with_dot(a in 0..TABLE.entries, b in 0..TABLE.entries, weight in 0.1f32..9.0) {
        let vector = Vector::mean([(of_entry(a), 1.0), (of_entry(b), weight)]).unwrap();
        for index in [a, b, 0, TABLE.entries - 1] {
            let own = stored(lexicon::entries()[index].word).unwrap();
            prop_assert!((own.cosine(&vector.query()) - vector.dot(&own.vector())).abs() < 1e-3);
        }
    }

    #[test]
    fn any_words_give_a_share_that_fits_the_vector(words in prop::collection::vec("[a-z]{0,4}|\\PC{0,6}s", 0..9)) {
        let TopicVector { vector, known } = of_topic(&words);
        prop_assert!((0.0..=1.0).contains(&known));
        prop_assert_eq!(vector.is_some(), known > 0.0);
    }
}
