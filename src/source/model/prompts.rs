//! Everything that the model is told.
//!
//! A small model follows examples far better than instructions, so the assistant's turn is begun for it. The topic
//! comes last, which lets all that precedes it be computed once for a model.

use crate::error::Result;
use crate::model::{Token, Vocabulary};

const LIST_TASK: &str = "For each topic, list short words that belong to it.";
const LIST_EXAMPLES: &str = "Music words: drum, tune, sing, piano, loud, choir, chord, band\n\
    Ancient Egypt words: tomb, mummy, sand, scribe, Nile, royal, carve\n";

const VERDICT_TASK: &str = "Label each word as related or unrelated to the topic.";
const VERDICT_EXAMPLES: &str = "Topic: Music\n- drum (related)\n- onion (unrelated)\n- thing (unrelated)\n- loud (related)\n\n\
    Topic: Ancient Egypt\n- viking (unrelated)\n- carve (related)\n- Nile (related)\n- ticket (unrelated)\n\nTopic:";
/// What follows a word that belongs, and one that does not.
pub(super) const VERDICTS: [&str; 2] = [" (related", " (unrelated"];

/// Unlike topics, whose average shows which words a model offers whatever it is asked.
pub(super) const BACKGROUND_TOPICS: &str = "Airports, Algebra, Banking, Carpets, Caves, Cinema, Cricket, Dentists, \
    Deserts, Elections, Fairy Tales, Fruit, Glass, Hotels, Insects, Ireland, Judo, Laundry, Libraries, Medicine, \
    Mining, Poetry, Radio, Reptiles, Rivers, Robots, Sleep, Soup, Trains, Trees, Vikings, Weddings";

pub(super) fn list(vocabulary: &Vocabulary, topic: &str) -> Result<Vec<Token>> {
    vocabulary.encode_chat(LIST_TASK, &format!("{LIST_EXAMPLES}{} words:", title_case(topic)))
}

/// Ends where the next word to label goes. The examples show the model where to draw the line for this topic.
pub(super) fn verdict(vocabulary: &Vocabulary, topic: &str, [good, bad]: [&str; 2]) -> Result<Vec<Token>> {
    let [yes, no] = VERDICTS;
    vocabulary.encode_chat(
        VERDICT_TASK,
        &format!("{VERDICT_EXAMPLES} {}\n- {bad}{no})\n- {good}{yes})\n-", title_case(topic)),
    )
}

/// What the prompts have in common whatever the topic.
pub(super) fn openings(vocabulary: &Vocabulary) -> Result<[Vec<Token>; 2]> {
    Ok([vocabulary.encode_chat(LIST_TASK, LIST_EXAMPLES)?, vocabulary.encode_chat(VERDICT_TASK, VERDICT_EXAMPLES)?])
}

pub(super) fn title_case(text: &str) -> String {
    let mut previous = ' ';
    let cased = |letter: char| {
        if std::mem::replace(&mut previous, letter) == ' ' { letter.to_ascii_uppercase() } else { letter }
    };
    text.chars().map(cased).collect()
}
