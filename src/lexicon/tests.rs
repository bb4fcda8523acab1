use std::collections::HashSet;

use super::*;
use crate::base::request::Audience;
use crate::base::word::GAME_LENGTHS;
use crate::lexicon::safety::Safety;

fn assert_listed(words: &str, expected: bool) {
    for word in words.split_whitespace() {
        assert_eq!(contains(word), expected, "{word}");
    }
}

#[test]
fn the_lexicon_is_sorted_and_has_only_base_forms() {
    assert!(entries().is_sorted_by(|a, b| a.word < b.word));
    for entry in entries() {
        assert!(facts(entry.word.as_str()).is_some(), "{}", entry.word);
        assert_eq!(base_form(entry.word.as_str()), None, "{}", entry.word);
    }
}

#[test]
fn words_that_only_look_inflected_stay() {
    assert_listed("CHAOS FOCUS LENS NEWS SPEED SHED STRING PANTS JEANS TONGS PLIERS", true);
}

#[test]
fn modern_and_cultural_words_are_there() {
    assert_listed("EMOJI SUSHI PIXEL HENNA NAAN LATKE KRILL", true);
}

#[test]
fn inflections_fragments_abbreviations_and_british_spellings_are_left_out() {
    assert_listed("WAVES BAKED BAKING TEETH SANG BIGGER MOLL ANTI DEPT XVIII VIII THAT WHICH COLOUR GREY", false);
}

#[test]
fn well_known_names_are_marked_and_first_names_are_left_out() {
    let is_name = |text| entries()[index_of(Word::playable(text).unwrap()).unwrap()].is_name;
    assert!(["MARS", "ZEUS", "EGYPT", "DIWALI"].into_iter().all(is_name));
    assert!(!["OCEAN", "TURKEY"].into_iter().any(is_name));
    assert_listed("KELLY JOHN PETER SALLY SMITH", false);
}

#[test]
fn inflections_and_british_spellings_give_their_base() {
    let pairs = "WAVES:WAVE WAVED:WAVE MICE:MOUSE SANG:SING BIGGER:BIG HOPING:HOPE HOPPING:HOP BERRIES:BERRY \
        FOXES:FOX WOLVES:WOLF PIRATES:PIRATE VOLCANOES:VOLCANO VIKINGS:VIKING COLOUR:COLOR COLOURS:COLOR GREY:GRAY";
    for (form, base) in pairs.split_whitespace().filter_map(|pair| pair.split_once(':')) {
        assert_eq!(base_form(form).as_deref(), Some(base), "{form}");
    }
    for word in ["WAVE", "CHAOS", "MARS", "CORNER", "EVENING", "SPECIES", "XQZZVS", "S", "", "ÉÉED"] {
        assert_eq!(base_form(word), None, "{word}");
    }
}

#[test]
fn forms_of_one_word_share_a_family() {
    let families = [
        "BAKE BAKER BAKED BAKERS BAKERY",
        "RAIN RAINY RAINING",
        "PIRATE PIRATES PIRACY",
        "EXPLORE EXPLORER EXPLORATION",
        "COLOR COLOUR COLORFUL",
        "XQZZV XQZZVS",
    ];
    for words in families {
        assert_eq!(words.split(' ').map(family).collect::<HashSet<_>>().len(), 1, "{words}");
    }
}

#[test]
fn look_alikes_do_not_share_a_family() {
    for (one, other) in [("CORN", "CORNER"), ("MOTH", "MOTHER"), ("EAST", "EASTER"), ("MAR", "MARS"), ("NEW", "NEWS")] {
        assert_ne!(family(one), family(other));
    }
}

#[test]
fn the_general_list_is_easy_safe_and_playable() {
    let kids = Safety::new(Audience::Kids, HashSet::new(), HashSet::new());
    let lines = include_str!("../../words/general.txt").lines();
    let words: Vec<_> = lines.filter(|line| !line.starts_with('#')).collect();
    assert!(words.len() < 1000);
    assert_eq!(words.iter().map(|word| family(word)).collect::<HashSet<_>>().len(), words.len());
    assert!(
        words
            .iter()
            .all(|word| contains(word) && kids.allows(word) && crate::lexicon::difficulty::difficulty(word) < 0.3)
    );
    assert!(GAME_LENGTHS.iter().all(|&length| words.iter().filter(|word| word.len() == length).count() >= 25));
}
