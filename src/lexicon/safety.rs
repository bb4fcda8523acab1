//! Which words may appear in a list. The lists of words are in `words/lexicon/safety`.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use crate::base::request::Audience;
use crate::lexicon;

/// Endings that slang adds to a word, beyond the regular -S, -ED and -ING.
const SLANG_ENDINGS: [&str; 12] = ["Z", "ES", "IN", "ER", "ERS", "EST", "IER", "IEST", "Y", "IE", "IES", "ISH"];

/// The built-in rules for an audience, with the user's own lists on top.
pub(crate) struct Safety {
    audience: Audience,
    block: OwnList,
    allow: OwnList,
}

impl Safety {
    /// `block` wins over everything. `allow` lifts every built-in rule but that against outright slurs.
    pub(crate) fn new(audience: Audience, block: HashSet<String>, allow: HashSet<String>) -> Self {
        Self { audience, block: OwnList::new(block), allow: OwnList::new(allow) }
    }

    /// `word` is uppercase A-Z, of any length.
    pub(crate) fn allows(&self, word: &str) -> bool {
        !self.block.covers(word)
            && match RULES.tier(word) {
                Tier::Ordinary => true,
                Tier::Kids if self.audience == Audience::Family => true,
                Tier::Kids | Tier::Family => self.allow.covers(word),
                Tier::Never => false,
            }
    }
}

/// A user's words, each standing for all its inflections.
struct OwnList(HashSet<String>);

impl OwnList {
    fn new(mut words: HashSet<String>) -> Self {
        let bases: Vec<_> = words.iter().filter_map(|word| lexicon::base_form(word)).collect();
        words.extend(bases);
        Self(words)
    }

    fn covers(&self, word: &str) -> bool {
        let inflects = || !lexicon::contains(word) && bases(word).iter().any(|base| self.0.contains(base));
        !self.0.is_empty() && (self.0.contains(word) || inflects())
    }
}

/// The words that this one may be an inflection of.
fn bases(word: &str) -> Vec<String> {
    let mut bases = Vec::from_iter(lexicon::base_form(word));
    // A plural can have two readings (CORPSES), but SPICED is a form of SPICE and of nothing shorter.
    if word.ends_with('S') || is_unknown(word) {
        bases.extend(lexicon::stems(word));
    }
    bases
}

fn is_unknown(word: &str) -> bool {
    lexicon::facts(word).is_none() && lexicon::base_form(word).is_none()
}

/// The list that a word is on, from the mildest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Ordinary,
    Kids,
    Family,
    Never,
}

const LISTS: [(Tier, &str); 4] = [
    (Tier::Ordinary, include_str!("../../words/lexicon/safety/ordinary.txt")),
    (Tier::Kids, include_str!("../../words/lexicon/safety/kids.txt")),
    (Tier::Family, include_str!("../../words/lexicon/safety/family.txt")),
    (Tier::Never, include_str!("../../words/lexicon/safety/never.txt")),
];

static RULES: LazyLock<Rules> = LazyLock::new(Rules::read);

/// The built-in lists.
#[derive(Default)]
struct Rules {
    words: HashMap<String, Tier>,
    /// `ROOT*` matches the start of a word, and `*ROOT*` any part of it.
    patterns: Vec<(String, Tier)>,
}

impl Rules {
    fn read() -> Self {
        let mut rules = Self::default();
        for (tier, list) in LISTS {
            for item in items(list) {
                match item.strip_suffix('*') {
                    Some(pattern) => rules.patterns.push((pattern.to_owned(), tier)),
                    None => _ = rules.words.insert(item, tier),
                }
            }
        }
        rules
    }

    fn tier(&self, word: &str) -> Tier {
        if let Some(&tier) = self.words.get(word) {
            return tier;
        }
        // The lexicon has been read through, so a word of it that no list names needs no guesswork.
        if lexicon::contains(word) {
            return Tier::Ordinary;
        }
        let mut readings = bases(word);
        // Only an unknown word is taken apart by its spelling, or TITER would be caught.
        if is_unknown(word) {
            readings.extend(guessed_readings(word));
        }
        match readings.iter().filter_map(|reading| self.words.get(reading).copied()).max() {
            Some(Tier::Ordinary) => Tier::Ordinary,
            listed => {
                let matched = readings.iter().map(String::as_str).chain([word]).filter_map(|text| self.matched(text));
                matched.chain(listed).max().unwrap_or(Tier::Ordinary)
            }
        }
    }

    fn matched(&self, word: &str) -> Option<Tier> {
        let fits = |pattern: &str| pattern.strip_prefix('*').map_or(word.starts_with(pattern), |s| word.contains(s));
        self.patterns.iter().filter(|(pattern, _)| fits(pattern)).map(|&(_, tier)| tier).max()
    }
}

/// The words and patterns of a list, in uppercase.
fn items(list: &str) -> impl Iterator<Item = String> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).map(str::to_ascii_uppercase)
}

/// What an unknown word may stand for, once a drawn-out letter (DAAAMN) or an ending is undone.
fn guessed_readings(word: &str) -> Vec<String> {
    let mut readings = Vec::new();
    for kept in [1, 2] {
        let runs = word.as_bytes().chunk_by(u8::eq);
        let letters = runs.flat_map(|run| if run.len() > 2 { &run[..kept] } else { run });
        let shortened: String = letters.map(|&letter| char::from(letter)).collect();
        readings.extend(lexicon::stems(&shortened));
        readings.extend(SLANG_ENDINGS.iter().flat_map(|ending| lexicon::before(&shortened, ending)));
        readings.push(shortened);
    }
    readings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn safety(audience: Audience, block: &str, allow: &str) -> Safety {
        let set = |words: &str| words.split_whitespace().map(str::to_owned).collect();
        Safety::new(audience, set(block), set(allow))
    }

    #[track_caller]
    fn assert_verdicts(safety: &Safety, words: &str, expected: bool) {
        let wrong: Vec<_> = words.split_whitespace().filter(|word| safety.allows(word) != expected).collect();
        assert!(wrong.is_empty(), "allows should be {expected} for {wrong:?}");
    }

    #[test]
    fn unsafe_words_are_blocked_with_their_inflections_and_respellings() {
        let words = "LYNCH LYNCHING HEROIN CONDOM CONDOMS COCAINE METH RAPED RAPING WHORES PUSSIES BULLSHITTING MOTHERFUCKER SPICS \
            FAGS SLUTTIEST HORNIER BOOBZ FUUUCK ASSSS PHUCK BIATCH";
        assert_verdicts(&safety(Audience::Family, "", ""), words, false);
    }

    #[test]
    fn ordinary_words_stay_even_for_kids() {
        let words = "QUEEN TACO CROW CHIN FINGER SPICE SPICY SPICED SPICES TITLE TITER BUTTER BUTTES ASSET ASSESS \
            GRAPE RAPPED HEROINE HEROINES COCKPIT PEACOCK CUMIN TARDY SUSSEX SALTWATER SWANKY SCUNTHORPE SNIGGERS \
            SWORD CANNON SLAVE RACCOON ANALYSIS THERAPIST SHIITAKE HELLO NIGERIA";
        assert_verdicts(&safety(Audience::Kids, "", ""), words, true);
    }

    #[test]
    fn kids_also_lose_firearms_killing_drink_and_drugs() {
        let words = "MURDER KILLED KILLER RIFLES BEER VODKA DRUNK CIGAR DRUGS";
        assert_verdicts(&safety(Audience::Family, "", ""), words, true);
        assert_verdicts(&safety(Audience::Kids, "", ""), words, false);
    }

    #[test]
    fn the_lexicon_has_nothing_that_a_family_may_not_see() {
        for word in lexicon::entries().iter().map(|entry| entry.word.as_str()) {
            assert!(RULES.tier(word) <= Tier::Kids && RULES.matched(word).is_none(), "{word}");
        }
    }

    #[test]
    fn every_listed_word_is_blocked_and_so_is_its_plural() {
        let kids = safety(Audience::Kids, "", "");
        let blocked = LISTS.iter().filter(|(tier, _)| *tier != Tier::Ordinary).flat_map(|(_, list)| items(list));
        let mut words = String::new();
        for item in blocked {
            let word = item.trim_matches('*');
            let ending = if word.ends_with(['S', 'X', 'Z']) { "ES" } else { "S" };
            words += &format!("{word} {word}{ending} ");
        }
        assert_verdicts(&kids, &words, false);
    }

    #[test]
    fn a_users_block_list_covers_inflections_and_beats_the_allow_list() {
        let own = safety(Audience::Family, "SHARK WAVES CORN ZORP", "SHARK");
        assert_verdicts(&own, "SHARK SHARKS WAVE WAVED CORN ZORPS", false);
        assert_verdicts(&own, "CORNER WHALE", true);
    }

    #[test]
    fn a_users_allow_list_lifts_everything_but_outright_slurs() {
        let own = safety(Audience::Kids, "", "WINE SPERM CHINK KIKE");
        assert_verdicts(&own, "WINE WINES SPERM CHINK", true);
        assert_verdicts(&own, "KIKE KIKES BEER", false);
    }
}
