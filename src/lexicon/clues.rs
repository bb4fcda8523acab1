//! A clue for each word of a list: the definition of the sense that its topic calls for.

use std::collections::BTreeMap;

use super::base_form;
use super::glossary::{Sense, senses_of};
use super::senses::Context;
use super::spelling::{american, american_text, respell, respell_text};
use crate::base::request::Spelling;
use crate::base::topic::Topic;
use crate::base::word::Word;

/// Words that the British spell otherwise in only some senses: both spellings, and a subject of each such sense.
const BRITISH_BY_SENSE: [(&str, &str, &[&str]); 6] = [
    ("CHECK", "CHEQUE", &["money"]),
    ("CURB", "KERB", &["streets"]),
    ("DRAFT", "DRAUGHT", &["wind"]),
    ("METER", "METRE", &["metric system", "poetry"]),
    ("STORY", "STOREY", &["buildings"]),
    ("TIRE", "TYRE", &["cars"]),
];

/// The log-odds of being right that a clue needs in a themed list, and the fewest words that can show a theme.
const SURE: f32 = 1.5;
const THEMED_FROM: usize = 10;

/// The clues of those `words` that have one. The words may be in either spelling, and the clues are in `spelling`.
pub(crate) fn for_words(topic: &Topic, words: &[Word], spelling: Spelling) -> BTreeMap<Word, String> {
    let context = context(topic, words);
    #[cfg(feature = "lab")]
    crate::base::lab::record("senses", || {
        let row = |sense: Sense| (sense.word, sense.number, sense.definition, context.evidence(&sense).to_vec());
        let rows: Vec<_> = words.iter().flat_map(|&word| senses(word)).map(row).collect();
        serde_json::json!({"topic": topic.as_str(), "senses": rows})
    });
    let mut picks: Vec<_> = words.iter().filter_map(|&word| Some((word, context.pick(&senses(word))?))).collect();
    // In a themed list, a word whose senses are all far from the rest is likely a name or a term of art, and a wrong
    // clue is worse than none. In a mixed list, such as a week's spellings, the ordinary senses are right.
    let called_for = picks.iter().filter(|(_, (sense, _))| context.calls_for(sense)).count();
    if picks.len() >= THEMED_FROM && 2 * called_for > picks.len() {
        picks.retain(|(_, (_, log_odds))| *log_odds >= SURE);
    } else {
        for (word, (sense, _)) in picks.iter_mut().filter(|(_, (sense, _))| !context.calls_for(sense)) {
            *sense = senses(*word)[0];
        }
    }
    picks.into_iter().map(|(word, (sense, _))| (word, respell_text(sense.definition, spelling))).collect()
}

/// [`respell`], and the spellings that depend on the sense: TIRE is TYRE for Cars, but METER stays for Electricity.
pub(crate) fn respell_for(topic: &Topic, word: Word, spelling: Spelling) -> Word {
    let by_sense = BRITISH_BY_SENSE.iter().find(|(us, ..)| spelling == Spelling::Uk && *us == word.as_str());
    let british = by_sense.and_then(|(_, uk, subjects)| {
        context(topic, &[word]).pick(&senses(word)).filter(|(sense, _)| has_any(sense, subjects)).and(Word::new(uk))
    });
    british.unwrap_or_else(|| respell(word, spelling))
}

fn context(topic: &Topic, words: &[Word]) -> Context {
    let topic: Vec<String> = topic.words().iter().map(|word| american_text(word)).collect();
    Context::new(&topic, &words.iter().copied().map(american).collect::<Vec<_>>())
}

/// The senses that a word may have, as it is spelled and inflected.
fn senses(word: Word) -> Vec<Sense> {
    let of = |text: &str| Word::new(text).into_iter().flat_map(senses_of);
    if let Some((us, _, subjects)) = BRITISH_BY_SENSE.iter().find(|(_, uk, _)| *uk == word.as_str()) {
        return of(us).filter(|sense| has_any(sense, subjects)).collect();
    }
    let word = american(word);
    let own: Vec<Sense> = senses_of(word).collect();
    match base_form(word.as_str()) {
        Some(base) if own.is_empty() => of(&base).filter(|sense| can_inflect(sense, word.as_str())).collect(),
        _ => own,
    }
}

/// FENCING is not "a barrier around a field": only a verb takes -ING or -ED, and a plural is of a thing.
fn can_inflect(sense: &Sense, form: &str) -> bool {
    let is_verb = sense.definition.starts_with("to ");
    let is_thing = ["a ", "an ", "the ", "one "].iter().any(|start| sense.definition.starts_with(start));
    match form {
        _ if form.ends_with("ING") || form.ends_with("ED") => is_verb,
        _ if form.ends_with('S') => is_verb || is_thing,
        // An irregular form could be either (LEFT, MICE), and a comparative is neither.
        _ => is_thing && is_irregular_plural(form),
    }
}

fn is_irregular_plural(form: &str) -> bool {
    ["MEN", "REN", "ICE", "EET", "EETH", "EESE", "XEN", "A", "AE", "I"].iter().any(|ending| form.ends_with(ending))
}

fn has_any(sense: &Sense, subjects: &[&str]) -> bool {
    sense.subjects.split_terminator(", ").any(|subject| subjects.contains(&subject))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clue(topic: &str, words: &str, spelling: Spelling) -> Option<String> {
        let words: Vec<Word> = words.split(' ').map(|word| Word::new(word).unwrap()).collect();
        for_words(&Topic::new(topic).unwrap(), &words, spelling).remove(&words[0])
    }

    #[test]
    fn the_topic_or_else_the_other_words_pick_the_sense() {
        for (topic, words, expected) in [
            ("Rivers", "BANK", "river"),
            ("Money", "BANK", "money"),
            ("Week 3", "BANK OTTER TROUT CANOE CREEK", "river"),
            ("Week 3", "BANK WALLET DOLLAR COIN", "money"),
        ] {
            let clue = clue(topic, words, Spelling::Us).unwrap();
            assert!(clue.contains(expected), "{topic}, {words}: {clue}");
        }
    }

    #[test]
    fn a_themed_list_goes_without_a_clue_that_is_unlikely_to_fit_but_a_mixed_one_does_not() {
        let has_clue = |topic, words: &str| clue(topic, words, Spelling::Us).is_some();
        let themed = "CODE LOOP DEBUG SCRIPT SYNTAX COMPILER SOFTWARE ALGORITHM PROGRAM COMPUTER";
        assert!(
            has_clue("Programming", &format!("KEYBOARD {themed}"))
                && !has_clue("Programming", &format!("MALLET {themed}"))
        );
        let mixed = "ALLOT BARGE CHEF DIME ENVOY IGNORE MENIAL PUBLIC SHODDY TURNIP";
        for word in ["CELERY", "CRAZY", "WARD"] {
            let ordinary = senses(Word::new(word).unwrap())[0].definition;
            assert_eq!(clue("Week 3", &format!("{word} {mixed}"), Spelling::Us).unwrap(), ordinary);
        }
    }

    #[test]
    fn a_plural_or_a_british_word_has_the_clue_of_its_base_and_an_unknown_word_has_none() {
        let clue = |word| clue("Animals", word, Spelling::Us);
        assert!(clue("OTTER").is_some() && clue("COLOR").is_some());
        assert_eq!([clue("OTTERS"), clue("COLOUR"), clue("ZORPLE")], [clue("OTTER"), clue("COLOR"), None]);
    }

    #[test]
    fn some_british_spellings_depend_on_the_sense() {
        let british = |topic, word| respell_for(&Topic::new(topic).unwrap(), Word::new(word).unwrap(), Spelling::Uk);
        let words = [british("Cars", "TIRE"), british("Electricity", "METER"), british("Art", "COLOR")];
        assert_eq!(words.map(|word| word.to_string()), ["TYRE", "METER", "COLOUR"]);
    }
}
