//! The ranking on a toy stock, so that these tests outlast any change to the embedded words and weights.

use std::sync::LazyLock;

use super::subjects::{Near, Shared};
use super::*;
use crate::base::word::Word;
use crate::lexicon::themes::Themes;
use crate::lexicon::vectors;

const TOY: [(&str, &str); 8] = [
    ("TENT", "circus, camping"),
    ("CABIN", "camping"),
    ("LAVA", "volcanoes"),
    ("MAGMA", "volcanoes, rocks"),
    ("ASH", "fire"),
    ("ASH", "volcanoes, fire"),
    ("PYROCLASTIC", "volcanoes"),
    ("SPOON", "kitchen"),
];
const TOY_THEMES: &str = "header\nvolcanoes\tlava vent Vulcan\trock\ncamping\ttent stake\trock\ngeology\trock fault\t";

fn toy() -> Stock {
    static THEMES: LazyLock<Themes> = LazyLock::new(|| Themes::new(TOY_THEMES));
    Stock::new(TOY.into_iter(), || &THEMES)
}

fn word(text: &str) -> Word {
    Word::new(text).unwrap()
}

fn table_of(stock: &Stock, words: &str) -> Table {
    Table::new("toy", stock, words.split(' ').map(word).collect(), |word| word.as_str().starts_with('Z'))
}

fn meaning<'a>(stock: &'a Stock, topic: &str) -> Meaning<'a> {
    Meaning::new(stock, &[topic.to_owned()])
}

#[test]
fn words_of_any_length_are_near_their_subject() {
    let stock = toy();
    let mut nearest: Vec<_> =
        best(&meaning(&stock, "volcano").nearness, 4).iter().map(|&at| stock.words[at].word).collect();
    nearest.sort();
    assert_eq!(nearest, ["ASH", "LAVA", "MAGMA", "PYROCLASTIC"].map(word));
}

#[test]
fn a_topic_that_is_no_subject_finds_those_near_it() {
    let stock = toy();
    let near = Near::new(&stock.subjects, vectors::of_word("trapeze").as_ref());
    assert!(near.best < 0.99);
    assert!(near.broad(stock.place_of(word("TENT"))) > near.broad(stock.place_of(word("CABIN"))));
}

#[test]
fn words_vouch_for_their_subject_but_not_for_themselves() {
    let stock = toy();
    let place = |text| stock.place_of(word(text));
    let shared = Shared::new(&stock.subjects, [(place("LAVA").unwrap(), 1.0)].into_iter());
    assert!(shared.support(place("MAGMA")) > shared.support(None) + 2.0);
    assert_eq!([shared.support(place("LAVA")), shared.support(place("SPOON"))], [shared.support(None); 2]);
}

#[test]
fn a_theme_is_heard_for_its_name_or_for_the_words_found() {
    let stock = toy();
    let kin = |topic, found: &str| meaning(&stock, topic).kin(&Examples::new(&stock, found.split(' ').map(word)));
    let best_two = |topic, found| kin(topic, found).words().take(2).collect::<Vec<_>>();
    assert_eq!(best_two("qzxv", "STAKE"), ["STAKE", "TENT"].map(word));
    assert_eq!(best_two("volcano", "SPOON"), ["LAVA", "VULCAN"].map(word));
    assert_eq!(best_two("qzxv", "SPOON"), []);
    assert_eq!(
        ["VULCAN", "VENT", "SPOON"].map(|text| kin("volcano", "LAVA").takes_for_name(word(text))),
        [true, false, false]
    );
}

#[test]
fn a_table_has_each_word_once_and_knows_its_names() {
    let table = table_of(&toy(), "ZORBO LAVA BART ZEBRA LAVA");
    assert_eq!(table.rows.iter().map(Row::written).collect::<Vec<_>>(), ["Bart", "lava", "Zebra", "Zorbo"]);
    assert_eq!(table.column("is_name").unwrap(), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(table.column("is_vetted").unwrap(), [0.0, 1.0, 0.0, 0.0]);
}

#[test]
fn every_feature_is_finite_even_with_nothing_to_go_on() {
    let stock = toy();
    for topic in ["volcano", "qzxv"] {
        let mut table = table_of(&stock, "LAVA PYROCLASTIC ZORBO");
        meaning(&stock, topic).describe(&mut table);
        for (name, values) in table.columns() {
            assert!(values.len() == 3 && values.iter().all(|value| value.is_finite()), "{name} for {topic}");
        }
    }
}

#[test]
fn weights_meet_their_features_by_name_in_any_order() {
    let table = table_of(&toy(), "BART LAVA");
    let mut rows = ["is_name\t1\t0\t-4", "is_vetted\t2\t0\t3", "(bias)\t0.5\t0\t1", "(to fits)\t0\t0\t10"];
    for _ in 0..rows.len() {
        rows.rotate_left(1);
        let judged = ranker::judge(&format!("input\tfits\twrong\tunit\n{}", rows.join("\n")), &table).unwrap();
        assert_eq!(judged, [1.5, 42.5].map(|log_odds| Judgement { log_odds, wrong: 0.5 }));
    }
}

#[test]
fn weights_that_do_not_fit_are_refused_by_name() {
    let table = table_of(&toy(), "LAVA");
    let refusal = |row| ranker::judge(&format!("input\tfits\twrong\n{row}"), &table).unwrap_err();
    assert_eq!(refusal("shoe_size\t1\t0"), "there is no feature called shoe_size");
    for row in ["zipf\t1", "zipf\t1\t2\t3", "zipf\t1\tmuch"] {
        assert_eq!(refusal(row), "zipf does not have 2 weights");
    }
}
