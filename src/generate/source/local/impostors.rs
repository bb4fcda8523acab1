//! Unvetted words that only pass for good ones, because a better word begins or sounds as they do.

use crate::base::word::Word;
use crate::generate::source::Candidate;
use crate::lexicon::{self, attested};

/// Takes out the fragments (DOLPH beside DOLPHIN) and the rarer spellings (SURA beside SURAH) of words that belong.
pub(super) fn remove(judged: &mut Vec<Candidate>) {
    let fitting = judged.iter().filter(|candidate| candidate.log_odds > 0.0);
    let fitting: Vec<(Word, f32, String)> =
        fitting.map(|other| (other.word, other.log_odds, sound(other.word))).collect();
    judged.retain(|candidate| {
        if candidate.may_fill {
            return true;
        }
        let (word, own_sound) = (candidate.word, sound(candidate.word));
        let passes_for = |(other, log_odds, other_sound): &(Word, f32, String)| {
            if *other_sound == own_sound {
                return zipf(*other) > zipf(word);
            }
            other.as_str().starts_with(word.as_str())
                && other.len() > word.len() + 1
                && *log_odds > candidate.log_odds
                && lexicon::family(other.as_str()) != lexicon::family(word.as_str())
        };
        !fitting.iter().any(passes_for)
    });
}

fn zipf(word: Word) -> f32 {
    attested::find(word).map_or(0.0, |found| found.zipf)
}

/// The same for the usual ways of writing one borrowed word in our letters.
fn sound(word: Word) -> String {
    let mut letters: Vec<char> =
        word.as_str().replace("PH", "F").replace("CH", "K").replace("KH", "K").chars().collect();
    letters.dedup();
    letters.pop_if(|last| *last == 'H');
    letters.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::source::Origin;

    /// Words in lowercase are vetted.
    fn kept(words: &[(&str, f32)]) -> Vec<String> {
        let candidate = |&(text, log_odds): &(&str, f32)| {
            let (word, may_fill) = (Word::new(text).unwrap(), text == text.to_lowercase());
            Candidate { word, log_odds, wrong: 0.0, origin: Origin::Model, is_name: false, may_fill }
        };
        let mut judged = words.iter().map(candidate).collect();
        remove(&mut judged);
        judged.iter().map(|candidate| candidate.word.to_string()).collect()
    }

    #[test]
    fn a_fragment_goes_only_beside_a_better_whole() {
        assert_eq!(kept(&[("DOLPH", 1.0), ("dolphin", 4.0)]), ["DOLPHIN"]);
        assert_eq!(kept(&[("BART", 3.0), ("bartender", 1.0), ("blow", 1.0), ("BLOWHOLE", 4.0)]).len(), 4);
    }

    #[test]
    fn the_commonest_spelling_stays() {
        assert_eq!(kept(&[("SALAAT", 3.0), ("SALAT", 2.0), ("UMMA", 1.0), ("UMMAH", 1.0)]), ["SALAT", "UMMAH"]);
    }
}
