//! Topics that we cannot take as they were meant. Words are chosen by their English meaning, and by nothing else.

use std::sync::LazyLock;

use regex::Regex;

use super::ranking::Stock;
use crate::base::error::quoted;
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::lexicon::attested::{self, Kind};
use crate::lexicon::themes::Themes;
use crate::lexicon::{self, vectors};

const NEGATION: &str = r"\b(without|except|excluding|other than|apart from|not|no|non|never|(aren|isn|don|doesn|can) t|cannot) \w+|\w+ free\b";
const FORM: &str = r"\b(rhym\w+ (with|words)|(start|begin|end)\w* (with|in)|(with|have|has|contain\w*) (the |a )?(letters? [a-z]{1,3}\b|(silent|double|long|short) [a-z]\b|(silent|double) letters?)|(one|two|three|four|\d) syllables?|palindrom\w+|anagrams? of|sounds? like|(cvc|sight|compound) words|homophones?)";
const LANGUAGES: &str =
    "spanish|french|german|italian|portuguese|dutch|latin|russian|arabic|hindi|chinese|japanese|korean";
/// The small words of the languages most often typed, where they are not English too.
const FOREIGN_WORDS: &str =
    "de del el la las los y en da do dos das e di della il gli le les des du et der die dem und im van het een";
/// A shorter word is too near too many others for a guess.
const MIN_CORRECTED: usize = 4;
/// The Zipf frequency from which an unlisted word is taken to be meant.
const COMMON: f32 = 2.0;

/// A warning that names the cause, if the topic is likely to be misread.
pub(super) fn warning(topic: &Topic) -> Option<String> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        let language = format!(r"\bin ({LANGUAGES})$|\b({LANGUAGES}) (words|vocab\w*)");
        [NEGATION, FORM, &language]
            .map(|pattern| Regex::new(&format!("(?-u){pattern}")).expect("the patterns are valid"))
    });
    let [negation, form, language] = &*PATTERNS;
    let words = topic.words();
    let text = words.join(" ");
    let unknown: Vec<&String> = words.iter().filter(|word| !is_english(word)).collect();
    let has_foreign_word = words.iter().any(|word| FOREIGN_WORDS.split(' ').any(|foreign| foreign == word));
    let has_other_script = topic.as_str().chars().any(|letter| letter.is_alphabetic() && letter > '\u{2ff}');

    if let Some(found) = form.find(&text) {
        Some(format!(
            "Words are chosen by meaning, not by sound or spelling, so {} was not followed. Give such words with include.",
            quoted(found.as_str())
        ))
    } else if language.is_match(&text) {
        Some("Only English words are offered. Give those of another language with include.".into())
    } else if has_other_script || has_foreign_word && !unknown.is_empty() {
        Some("The topic does not look like English, so it may have been misread. Try it in English.".into())
    } else if let Some(found) = negation.find(&text) {
        Some(format!(
            "A topic cannot rule words out, so {} may have brought in the very words that it names. Say what you do \
             want, and list the rest in exclude.",
            quoted(found.as_str())
        ))
    } else {
        let word = unknown.first()?;
        let advice = nearest_spelling(word)
            .map_or("Check its spelling, or try it in English.".into(), |meant| format!("Did you mean {meant}?"));
        Some(format!("{} is in no dictionary of ours, so the topic may have been misread. {advice}", quoted(word)))
    }
}

/// Short words and numbers pass, as there is nothing to check them against.
fn is_english(word: &str) -> bool {
    let letters = word.to_ascii_uppercase();
    let is_attested = |text: &str| {
        Word::new(text)
            .and_then(attested::find)
            .is_some_and(|found| found.kind != Kind::Unlisted || found.zipf >= COMMON)
    };
    word.len() < MIN_CORRECTED
        || word.contains(|c: char| c.is_ascii_digit())
        || is_attested(&letters)
        || lexicon::facts(&letters).is_some()
        || lexicon::base_form(&letters).is_some()
        || vectors::of_word(word).is_some()
        || letters.strip_suffix('S').is_some_and(is_attested)
        || Themes::embedded().is_in_a_name(word)
}

/// The commonest vetted word, or plural of one, that is the fewest slips away: one, or two in a long word.
fn nearest_spelling(word: &str) -> Option<String> {
    let typed = word.to_ascii_uppercase();
    let most_slips = if typed.len() > 6 { 2 } else { 1 };
    let near =
        Stock::embedded().words.iter().filter(|vetted| vetted.word.len().abs_diff(typed.len()) <= most_slips + 1);
    let spellings =
        near.flat_map(|vetted| [(vetted.word, vetted.word.to_string()), (vetted.word, format!("{}S", vetted.word))]);
    let slips = spellings.map(|(word, text)| (strsim::osa_distance(&typed, &text), word, text));
    // People seldom get the first letter wrong.
    let unlikeliness = |(slips, word, text): &(usize, Word, String)| {
        let rarity = attested::find(*word).map_or(0, |found| (-10.0 * found.zipf) as i32);
        (*slips, text[..1] != typed[..1], rarity)
    };
    let nearest = slips.filter(|&(slips, ..)| slips <= most_slips).min_by_key(unlikeliness)?;
    let (first, rest) = nearest.2.split_at(1);
    Some(format!("{first}{}", rest.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(topic: &str) -> String {
        warning(&Topic::new(topic).unwrap()).unwrap_or_default()
    }

    #[test]
    fn each_cause_is_named() {
        for (topics, cause) in [
            (
                "food without meat;animals that can't fly;non-metals;gluten-free baking;sports except golf",
                "rule words out",
            ),
            (
                "words that rhyme with cake;things starting with B;two-syllable animals;words with silent K",
                "sound or spelling",
            ),
            ("Animales de granja;Tiere im Wald;Les animaux de la ferme;Животные;動物", "English"),
            ("colors in Spanish;French words for food", "Only English"),
            ("Dinosars", "Did you mean Dinosaurs?"),
            ("wild aminals", "Did you mean Animals?"),
            ("qzxvv", "Check its spelling"),
        ] {
            topics.split(';').for_each(|topic| assert!(said(topic).contains(cause), "{topic}: {}", said(topic)));
        }
    }

    #[test]
    fn ordinary_topics_get_no_warning() {
        let topics = "Ocean Life;Cinco de Mayo;Tour de France;Pokémon;Hogwarts;The Simpsons;Nursery Rhymes;French Food;\
            World War II;3rd grade science;Children's Colours;Life in Spanish Villages;Leonardo da Vinci;Free Time;Chuseok";
        topics.split(';').for_each(|topic| assert_eq!(said(topic), "", "{topic}"));
    }
}
