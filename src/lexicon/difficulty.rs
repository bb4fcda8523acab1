//! How hard a word is to know, and how hard to guess. `docs/words.md` explains both scales.
//!
//! Words are uppercase A-Z of any length, and scores run from 0 to 1.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::base::request::Level;
use crate::base::word::Word;
use crate::lexicon;

/// Where easy words end: about age 7.
const EASY_UP_TO: f64 = 0.3;
/// Where hard words begin: about age 10.
const HARD_FROM: f64 = 0.5;

/// A word that the table lacks is rarer than any in it, so it starts at about age 14 and gains a little a letter.
const UNKNOWN_WORD: f64 = 0.78;
const UNKNOWN_PER_LETTER: f64 = 0.01;

// A least-squares fit to the mean guesses of Wordle players, whose words have five letters.
const FITTED_LENGTH: f64 = 5.0;
const BASE_GUESSES: f64 = 3.35;
const GUESSES_PER_RARITY: f64 = 0.74;
const GUESSES_PER_REPEAT: f64 = 0.33;
const GUESSES_PER_LOG_LOOK_ALIKE: f64 = 0.12;
const GUESSES_PER_ZIPF: f64 = -0.11;
/// The mean guesses that 0 and 1 stand for.
const GUESSES: RangeInclusive<f64> = 3.4..=5.4;

/// How late a word is learned: 0 at about age 3, and 1 at about 17. An inflection scores as its base does.
pub(crate) fn difficulty(word: &str) -> f64 {
    let facts = lexicon::facts(word).or_else(|| lexicon::facts(&lexicon::base_form(word)?));
    facts.map_or_else(|| score(UNKNOWN_WORD + UNKNOWN_PER_LETTER * word.len() as f64), |facts| facts.difficulty())
}

/// How many tries a word takes to find letter by letter.
pub(crate) fn guess_difficulty(word: &str) -> f64 {
    let length = word.len().max(1) as f64;
    let repeats = word.len() - word.bytes().collect::<HashSet<_>>().len();
    let guesses = BASE_GUESSES
        + GUESSES_PER_RARITY * word.bytes().map(rarity).sum::<f64>() / length
        + GUESSES_PER_REPEAT * repeats as f64 * FITTED_LENGTH / length
        + GUESSES_PER_LOG_LOOK_ALIKE * (look_alikes(word) as f64).ln_1p()
        + GUESSES_PER_ZIPF * lexicon::facts(word).map_or(0.0, |facts| facts.zipf());
    score((guesses - GUESSES.start()) / (GUESSES.end() - GUESSES.start()))
}

/// The difficulties that a level prefers.
pub(crate) fn band(level: Level) -> RangeInclusive<f64> {
    match level {
        Level::Any => 0.0..=1.0,
        Level::Easy => 0.0..=EASY_UP_TO,
        Level::Medium => EASY_UP_TO..=HARD_FROM,
        Level::Hard => HARD_FROM..=1.0,
    }
}

fn score(value: f64) -> f64 {
    (value.clamp(0.0, 1.0) * 100.0).round() / 100.0
}

/// Minus the log of the share of the lexicon's words that have this letter.
fn rarity(letter: u8) -> f64 {
    static RARITIES: LazyLock<Vec<f64>> = LazyLock::new(|| {
        let entries = lexicon::entries();
        let with = |letter| entries.iter().filter(|entry| entry.word.as_str().contains(letter)).count();
        ('A'..='Z').map(|letter| (entries.len() as f64 / with(letter) as f64).ln()).collect()
    });
    RARITIES.get(usize::from(letter.wrapping_sub(b'A'))).copied().unwrap_or_default()
}

/// The most words that differ from this one in the same single place. A player who has _ATCH can only try each in turn.
fn look_alikes(word: &str) -> usize {
    if Word::playable(word).is_none() {
        return 0;
    }
    let at = |place: usize| {
        let others = ('A'..='Z').map(|letter| format!("{}{letter}{}", &word[..place], &word[place + 1..]));
        others.filter(|other| other != word && lexicon::contains(other)).count()
    };
    (0..word.len()).map(at).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn words_learned_later_are_harder_at_any_length() {
        for words in [["BALL", "PLANET", "FOSSIL", "TUNDRA", "NADIR"], ["CAT", "VOLCANO", "TAX", "ALGORITHM", "XQZZVW"]]
        {
            assert!(words.map(difficulty).is_sorted_by(|a, b| a < b), "{words:?}");
        }
    }

    #[test]
    fn an_inflection_is_as_hard_as_its_base() {
        assert_eq!(difficulty("DOGS"), difficulty("DOG"));
        assert_eq!(difficulty("MICE"), difficulty("MOUSE"));
    }

    #[test]
    fn rare_letters_repeats_and_look_alikes_make_guessing_harder() {
        assert!(guess_difficulty("TRAIN") < guess_difficulty("MUMMY"));
        assert!(guess_difficulty("STARE") < guess_difficulty("JAZZY"));
        assert!(look_alikes("WATCH") >= 5 && look_alikes("OCEAN") == 0);
    }

    #[test]
    fn each_level_has_plenty_of_words() {
        for level in [Level::Easy, Level::Medium, Level::Hard] {
            let within = lexicon::entries().iter().filter(|e| band(level).contains(&difficulty(e.word.as_str())));
            assert!(within.count() > 1000, "{level:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_unknown_word_is_hard_and_no_easier_for_another_letter(word in "QX[A-Z]{1,12}Q") {
            prop_assert!(difficulty(&word) > HARD_FROM);
            let longer = format!("{word}Q");
            prop_assert!(difficulty(&longer) > difficulty(&word));
        }

        #[test]
        fn a_rare_letter_in_place_of_a_common_one_is_harder_to_guess(letters in Just(b"ILNRST".to_vec()).prop_shuffle()) {
            let stem = String::from_utf8(letters).unwrap();
            let [rare, common] = ['Q', 'O'].map(|letter| guess_difficulty(&format!("U{stem}{letter}")));
            prop_assert!(rare > common);
        }
    }
}
