//! Everything that the model is told.
//!
//! A small model follows examples far better than instructions, so the assistant's turn is begun for it. The topic
//! comes last, which lets all that precedes it be computed once for a model.

use crate::base::error::Result;
use crate::llm::{Token, Vocabulary};

const LIST_TASK: &str = "For each topic, list short words that belong to it.";
/// Each line has one facet of a topic, so that the model can be asked for any, and can propose its own.
const LIST_EXAMPLES: &str = "Ancient Egypt - words: tomb, Nile, mummy, scribe, carve\n\
    Tennis - terms: deuce, lob, volley, serve\n\
    Harry Potter - characters: Ron, Dobby, Snape\n\
    Sushi - ingredients: nori, rice, wasabi\n\
    Gardening - verbs: dig, prune, weed\n";
/// The facets that every topic has. The first is the widest.
pub(super) const FACETS: [&str; 3] = ["words", "terms", "verbs"];

const PROBE_TASK: &str = "List words connected with a topic.";
const PROBE_OPENING: &str = "Here are words connected with";

/// Unlike topics, whose average shows which words a model offers whatever it is asked.
pub(super) const BACKGROUND_TOPICS: &str = "Airports, Algebra, Banking, Carpets, Caves, Cinema, Cricket, Dentists, \
    Deserts, Elections, Fairy Tales, Fruit, Glass, Hotels, Insects, Ireland, Judo, Laundry, Libraries, Medicine, \
    Mining, Poetry, Radio, Reptiles, Rivers, Robots, Sleep, Soup, Trains, Trees, Vikings, Weddings";

/// Ends where a facet goes.
pub(super) fn list(vocabulary: &Vocabulary, topic: &str) -> Result<Vec<Token>> {
    vocabulary.encode_chat(LIST_TASK, &format!("{LIST_EXAMPLES}{} -", title_case(topic)))
}

/// Follows [`list`], and ends where the first word goes.
pub(super) fn facet(vocabulary: &Vocabulary, facet: &str) -> Result<Vec<Token>> {
    vocabulary.encode_continuation(&format!(" {facet}:"))
}

/// Ends where a word to be probed goes. The `shown` words, best first, say what is meant by the topic.
pub(super) fn probe(vocabulary: &Vocabulary, topic: &str, shown: &[String]) -> Result<Vec<Token>> {
    let topic = title_case(topic);
    // The best come last, where they count for the most.
    let shown = shown.iter().rev().map(String::as_str).collect::<Vec<_>>().join(", ");
    vocabulary
        .encode_chat(PROBE_TASK, &format!("{PROBE_OPENING} {topic}: {shown}. Other words connected with {topic} are"))
}

/// What the prompts have in common whatever the topic.
pub(super) fn openings(vocabulary: &Vocabulary) -> Result<[Vec<Token>; 2]> {
    Ok([vocabulary.encode_chat(LIST_TASK, LIST_EXAMPLES)?, vocabulary.encode_chat(PROBE_TASK, PROBE_OPENING)?])
}

fn title_case(text: &str) -> String {
    let mut previous = ' ';
    let cased = |letter: char| {
        if std::mem::replace(&mut previous, letter) == ' ' { letter.to_ascii_uppercase() } else { letter }
    };
    text.chars().map(cased).collect()
}
