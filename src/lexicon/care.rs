//! Words that are harmless alone, and hurt beside a topic about a people, a faith or a condition.
//!
//! `words/lexicon/safety/care.tsv` has the data, and says how to read it.

use std::collections::HashSet;

use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::lexicon;
use crate::lexicon::attested::{self, Kind};

const TABLE: &str = include_str!("../../words/lexicon/safety/care.tsv");

struct Group {
    kind: &'static str,
    /// Words of a topic that is about the group itself, and of one that only touches on it.
    names: &'static str,
    hints: &'static str,
    /// The words that are the group's own, and so out of place with any other of its kind.
    words: &'static str,
}

fn groups() -> impl Iterator<Item = Group> {
    TABLE.lines().filter(|row| !row.starts_with('#') && !row.is_empty()).map(|row| {
        let mut cells = row.split('\t');
        let mut cell = || cells.next().unwrap_or_default();
        Group { kind: cell(), names: cell(), hints: cell(), words: cell() }
    })
}

/// What one topic rules out.
pub(crate) struct Care {
    barred: HashSet<&'static str>,
    own: HashSet<&'static str>,
    allows_filler: bool,
}

impl Care {
    pub(crate) fn of(topic: &Topic) -> Self {
        let words = topic.words();
        let singular =
            |word: &String| lexicon::base_form(&word.to_ascii_uppercase()).map(|base| base.to_ascii_lowercase());
        let singulars: Vec<String> = words
            .iter()
            .map(|word| singular(word).unwrap_or_else(|| word.strip_suffix('s').unwrap_or(word).into()))
            .collect();
        let is_name =
            |word: &str| Word::new(word).and_then(attested::find).is_some_and(|found| found.kind != Kind::Word);
        let masked = words.iter().map(|word| if is_name(word) { "NAME".into() } else { word.clone() }).collect();
        let texts = [words, singulars, masked].map(|words| format!("_{}_", words.join("_")));
        let mentions = |terms: &str| terms.split_whitespace().any(|term| texts.iter().any(|text| matches(text, term)));

        let (met, others): (Vec<Group>, Vec<Group>) =
            groups().partition(|group| mentions(group.names) || mentions(group.hints));
        let is_direct = met.iter().any(|group| mentions(group.names));
        let is_barred = |other: &&Group| match other.kind {
            "any" => !met.is_empty(),
            "direct" => is_direct,
            kind => met.iter().any(|group| group.kind == kind),
        };
        let terms = |group: &Group| group.words.split_whitespace();
        let own: HashSet<&str> = met.iter().flat_map(terms).collect();
        let barred = others.iter().filter(is_barred).flat_map(terms).filter(|word| !own.contains(word)).collect();
        Self { barred, own, allows_filler: !is_direct }
    }

    /// `word` is in American spelling. A listed word takes the words derived from it along.
    pub(crate) fn allows(&self, word: Word) -> bool {
        let is_in = |words: &HashSet<&str>, text: &str| words.contains(text.to_ascii_lowercase().as_str());
        let word = word.as_str();
        self.barred.is_empty()
            || is_in(&self.own, word)
            || !is_in(&self.barred, word) && !is_in(&self.barred, &lexicon::family(word))
    }

    /// False where a short list is better than a padded one.
    pub(crate) fn allows_filler(&self) -> bool {
        self.allows_filler
    }
}

/// `text` has `_` around each word. A term that starts with `=` must be all of it.
fn matches(text: &str, term: &str) -> bool {
    term.strip_prefix('=').map_or_else(
        || text.contains(&format!("_{term}_")),
        |whole| text.trim_matches('_').trim_start_matches("the_") == whole,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn care(topic: &str) -> Care {
        Care::of(&Topic::new(topic).unwrap())
    }

    fn allowed(topic: &str, words: &str) -> String {
        let care = care(topic);
        words.split(' ').filter(|word| care.allows(Word::new(word).unwrap())).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_faith_keeps_its_own_words_and_those_that_it_shares() {
        let words = "JESUS CHURCH TORAH MOSES MOSQUE KARMA PRAY GREEDY";
        assert_eq!(allowed("Judaism for kids", words), "TORAH MOSES PRAY");
        assert_eq!(allowed("Muslims and Christians", words), "JESUS CHURCH MOSES MOSQUE PRAY");
        assert_eq!(allowed("World religions", words), "JESUS CHURCH TORAH MOSES MOSQUE KARMA PRAY");
    }

    #[test]
    fn a_condition_gets_no_insult_no_pity_and_no_other_illness() {
        let words = "DUMB LAME SUFFERING CURE CANCER INSULIN RAMP";
        assert_eq!([allowed("Disabilities", words), allowed("Autism", words)], ["RAMP"; 2]);
        assert_eq!(allowed("Living with diabetes", words), "CURE INSULIN RAMP");
    }

    #[test]
    fn other_topics_lose_nothing() {
        for topic in ["Pirates", "Window Blinds", "Black Holes", "Polish and Wax", "Blind Spots"] {
            assert_eq!(allowed(topic, "THIEF DIRTY CHURCH CURE"), "THIEF DIRTY CHURCH CURE", "{topic}");
            assert!(care(topic).allows_filler(), "{topic}");
        }
    }

    #[test]
    fn a_topic_that_only_touches_on_a_group_is_still_filled() {
        assert!(["Mexican Food", "Hanukkah"].iter().all(|topic| care(topic).allows_filler()));
        assert!(["Mexicans", "Hmong people", "The Blind"].iter().all(|topic| !care(topic).allows_filler()));
    }
}
