//! A word's beginning in the search, and what running it could teach.

use crate::base::word::{ANY_LENGTH, Word};
use crate::generate::source::Wanted;
use crate::lexicon::vectors::{self, Query};
use crate::lexicon::{self, attested};
use crate::llm::{Node, Token};

/// The cosine with the topic from which a whole word is taken at its face value.
const NEAR: f32 = 0.25;
/// How many of a beginning's attested completions are looked at.
const COMPLETIONS: usize = 300;

pub(super) struct Prefix {
    /// Its first token's place among the starts.
    pub start: usize,
    /// Its last token, and the position before that. A first token has none yet, since its best context may change.
    pub token: Token,
    pub parent: Option<Node>,
    /// The letters so far, as written. Of a phrase, those of the last word.
    pub text: String,
    /// The chance of all its tokens after the first.
    pub onward: f32,
    /// Whether it is a later word of a phrase, as in "sea turtle".
    pub is_later: bool,
    pub reading: Reading,
    /// Its own position, once it has been run.
    pub node: Option<Node>,
}

/// What the tables make of some letters.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// The attested word that they spell, and the one that they are an inflection of.
    pub word: Option<Word>,
    pub base: Option<Word>,
    /// From 0 to 1: how likely the model's next token is to tell us something about a wanted word.
    pub doubt: f32,
    /// The chance that they are a whole word, until the model is asked.
    pub whole: f32,
}

impl Reading {
    pub(super) fn of(text: &str, wanted: Wanted, topic: Option<&Query>) -> Self {
        let letters = text.to_ascii_uppercase();
        let known = |text: &str| Word::new(text).filter(|&word| attested::find(word).is_some());
        let word = known(&letters);
        let base = lexicon::base_form(&letters).as_deref().and_then(known);
        let base = base.or_else(|| known(letters.strip_suffix('S').filter(|_| word.is_none())?));
        let own = [word, base].into_iter().flatten();
        let is_wanted = own.clone().any(|word| wanted.has(word));
        let longer: Vec<&str> = attested::completions(&letters).take(COMPLETIONS).collect();
        let leads_to_wanted = longer.iter().any(|longer| wanted.quota_of_length(longer.len()).is_some());
        let cosine = |word| vectors::stored(word).zip(topic).map_or(0.0, |(own, topic)| own.cosine(topic));
        // DETER is near the topic of washing up, but DETERGENT is nearer.
        let is_outdone = |own: f32| {
            let mut others =
                longer.iter().filter(|longer| longer.len() > letters.len() + 1).filter_map(|text| Word::new(text));
            others.any(|other| cosine(other) > own && lexicon::family(other.as_str()) != lexicon::family(&letters))
        };
        let is_plain = own.map(cosine).any(|own| longer.is_empty() || own > NEAR && !is_outdone(own));
        let doubt = match (is_plain, leads_to_wanted, is_wanted) {
            _ if letters.len() >= *ANY_LENGTH.end() => 0.0,
            (false, true, _) => 1.0,
            (false, false, true) => 0.6,
            // A long word is worth a little as an example of the topic, and a whole one for the phrases that it begins.
            (false, false, false) | (true, true, _) | (true, _, true) => 0.05,
            (true, false, false) => 0.02,
        };
        Self { word, base, doubt, whole: if is_plain { 0.9 } else { 0.3 } }
    }

    pub(super) fn words(self) -> impl Iterator<Item = Word> {
        [self.word, self.base].into_iter().flatten()
    }
}

/// What the model expects after some letters.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    /// The chance that no more letters follow, and the chance that the list's entry ends here.
    pub whole: f32,
    pub entry: f32,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::request::Request;

    fn read(text: &str) -> Reading {
        Reading::of(
            text,
            Wanted::by(&Request::new("any").unwrap()),
            vectors::of_word("arena").map(|arena| arena.query()).as_ref(),
        )
    }

    #[test]
    fn a_plural_or_a_british_spelling_counts_for_its_base() {
        for (text, base) in [("helmets", "HELMET"), ("Armour", "ARMOR"), ("fought", "FIGHT")] {
            assert_eq!(read(text).words().collect::<Vec<_>>(), [Word::new(base).unwrap()]);
        }
    }

    #[test]
    fn a_word_that_may_be_a_fragment_is_doubted() {
        assert!(read("glad").doubt > 4.0 * read("stadium").doubt && read("glad").whole < read("stadium").whole);
    }
}
