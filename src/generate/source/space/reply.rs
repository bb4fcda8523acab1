//! Finds the list in a chat model's reply.
//!
//! "Sure, here are some words" is itself made of playable words, so a word counts only where it stands as an item:
//! after a bullet, among commas, on one of several one-word lines, in a table, or in JSON.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::base::lengths::Lengths;
use crate::base::word::Word;

/// What a model says around a list. Such a word still counts where it is plainly an item (WELL, in a list on water).
const CHATTER: [&str; 40] = [
    "absolutely",
    "alas",
    "also",
    "answer",
    "bonus",
    "certainly",
    "cheers",
    "done",
    "enjoy",
    "error",
    "example",
    "examples",
    "first",
    "great",
    "hello",
    "here",
    "hint",
    "however",
    "letter",
    "letters",
    "list",
    "next",
    "none",
    "note",
    "notes",
    "okay",
    "output",
    "please",
    "sorry",
    "sure",
    "thanks",
    "theme",
    "topic",
    "total",
    "unfortunately",
    "vocabulary",
    "well",
    "word",
    "words",
    "yes",
];
/// Words that make a run of words a sentence.
const GRAMMAR: [&str; 20] = [
    "a", "about", "and", "are", "for", "have", "i", "in", "is", "not", "of", "that", "the", "these", "this", "to",
    "will", "with", "you", "your",
];
/// Words after which a sentence's examples begin.
const LEAD_INS: [&str; 7] = ["are", "as", "include", "includes", "including", "like", "try"];

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:literal;)+) => {
        $($(#[$doc])* static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("a valid pattern"));)+
    };
}

patterns! {
    /// A reasoning model's notes to itself.
    THINKING = r"(?s)^.*</think>|<think>.*$";
    LIST_TAG = r"(?i)<li\b[^<>]*>";
    TAG = r"</?[a-zA-Z|][^<>]*>";
    /// Remarks in brackets, emphasis and quotation marks.
    DECORATION = r#"\([^()]*\p{L}[^()]*\)|[*_`"“”\[\]{}]"#;
    BULLET = r"^(?:(?:[-*+]\s|[•·–—]|\(?\d+\s*[.):-]\s|\(?\d+[.)]|\d+\s|[a-z][.)]\s)\s*)+";
    /// Numbering that runs along a line.
    NUMBER = r"(?:^|\s)\(?\d+[.)]\s*";
    /// What parts a label from its list, or a word from its meaning.
    DASH = r":|\s[-=]\s|[–—]";
    SENTENCE_END = r"[.!?]+(?:\s|$)";
    SEPARATOR = r"[,;|/\t•·]|\s(?:and|or|&|-)\s";
    TABLE_RULE = r"^\|?[\s:|-]*---[\s:|-]*$";
}

/// The distinct words of the reply's list, in order, of any length. `lengths` are those that were asked for, which helps
/// to tell a list with no commas from a sentence.
pub(super) fn words(reply: &str, lengths: Lengths) -> Vec<Word> {
    let reply = THINKING.replace_all(reply, "");
    let items = json_items(&reply, lengths).unwrap_or_else(|| text_items(&reply, lengths));
    let mut seen = HashSet::new();
    items
        .iter()
        .filter(|item| !is_one_of(item, &["etc"]))
        .filter_map(|item| Word::new(item))
        .filter(|&word| seen.insert(word))
        .collect()
}

fn json_items(reply: &str, lengths: Lengths) -> Option<Vec<String>> {
    fn collect(value: &Value, in_array: bool, lengths: Lengths, items: &mut Vec<String>) {
        match value {
            Value::String(text) if in_array => {
                items.extend(single(text).map_or_else(|| listed(text, lengths), |word| vec![word]))
            }
            Value::String(text) => items.extend(text_items(text, lengths)),
            Value::Array(values) => values.iter().for_each(|value| collect(value, true, lengths, items)),
            Value::Object(fields) => match fields.get("word") {
                Some(word) => collect(word, true, lengths, items),
                None => fields.values().for_each(|value| collect(value, false, lengths, items)),
            },
            _ => {}
        }
    }
    let json = reply.get(reply.find(['[', '{'])?..=reply.rfind([']', '}'])?)?;
    let mut items = Vec::new();
    collect(&serde_json::from_str(json).ok()?, false, lengths, &mut items);
    (!items.is_empty()).then_some(items)
}

enum Line {
    Items(Vec<String>),
    /// One word with no bullet, perhaps with its meaning: an item among others like it, and otherwise a heading.
    Lone(String),
}

fn text_items(reply: &str, lengths: Lengths) -> Vec<String> {
    let reply = LIST_TAG.replace_all(reply, "\n- ");
    let reply = TAG.replace_all(&reply, "\n");
    let texts: Vec<&str> =
        reply.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("```")).collect();
    let mut columns = Vec::new();
    let mut lines = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        let cells = || text.trim_matches('|').split('|');
        lines.push(if text.contains('|') && texts.get(index + 1).is_some_and(|next| TABLE_RULE.is_match(next)) {
            columns = word_columns(cells());
            Line::Items(Vec::new())
        } else if text.contains('|') && !columns.is_empty() {
            let cells = cells().zip(&columns).filter(|(_, wanted)| **wanted);
            Line::Items(cells.flat_map(|(cell, _)| cell.split(',')).filter_map(single).collect())
        } else {
            read_line(text, lengths)
        });
    }
    let is_lone = |index: usize| matches!(lines.get(index), Some(Line::Lone(_)));
    let items = lines.iter().enumerate().flat_map(|(index, line)| match line {
        Line::Items(items) => items.clone(),
        Line::Lone(word) if is_lone(index.wrapping_sub(1)) || is_lone(index + 1) => vec![word.clone()],
        Line::Lone(_) => Vec::new(),
    });
    items.collect()
}

/// Which of a table's columns hold words: those whose heading says so, or else all.
fn word_columns<'a>(headings: impl Iterator<Item = &'a str>) -> Vec<bool> {
    let named: Vec<bool> =
        headings.map(str::to_lowercase).map(|name| name.contains("word") || name.contains("letter")).collect();
    if named.contains(&true) { named } else { vec![true; named.len()] }
}

fn read_line(text: &str, lengths: Lengths) -> Line {
    let is_heading = text.starts_with('#');
    let rest = BULLET.replace(text, "");
    let has_bullet = rest.len() < text.len();
    let rest = DECORATION.replace_all(&rest, "");
    let rest = NUMBER.replace_all(&rest, ", ");
    let (head, tail) =
        DASH.find(&rest).map_or((&*rest, None), |dash| (&rest[..dash.start()], Some(&rest[dash.end()..])));

    let Some(word) = single(head).filter(|_| !is_heading) else {
        let names_words = ["letter", "word"].iter().any(|cue| head.to_lowercase().contains(cue));
        return Line::Items(match tail.map(|tail| (tail, single(tail))) {
            Some((_, Some(word))) if head.to_lowercase().contains("letter") => vec![word],
            // An item of several words, with its meaning.
            Some((tail, _)) if has_bullet && !names_words && !is_plain_list(tail, lengths) => Vec::new(),
            _ => rest.split(':').skip(usize::from(is_heading)).flat_map(|part| listed(part, lengths)).collect(),
        });
    };
    match tail {
        // A label with its list, or with its list on the lines below.
        Some(tail) if tail.trim().is_empty() => Line::Items(Vec::new()),
        Some(tail) if rest[head.len()..].starts_with(':') && is_plain_list(tail, lengths) => {
            Line::Items(listed(tail, lengths))
        }
        _ if has_bullet => Line::Items(vec![word]),
        _ if is_one_of(&word, &CHATTER) || head.trim_end().ends_with(['!', '?']) => Line::Items(Vec::new()),
        _ => Line::Lone(word),
    }
}

/// Whether the text opens as a list does, and not as a definition that happens to have commas.
fn is_plain_list(text: &str, lengths: Lengths) -> bool {
    let sentence = SENTENCE_END.split(text).next().unwrap_or_default();
    let pieces: Vec<&str> = SEPARATOR.split(sentence).collect();
    let singles = pieces.iter().filter_map(|piece| single(piece)).count();
    let has_commas = singles >= 2 && single(pieces[0]).is_some() && singles * 3 > pieces.len() * 2;
    // In lowercase, a run of words is more often a meaning, as in "large marine mammal".
    has_commas || (is_bare_run(sentence, lengths) && !sentence.contains(char::is_lowercase))
}

/// The items in a stretch of prose and lists.
fn listed(text: &str, lengths: Lengths) -> Vec<String> {
    SENTENCE_END.split(text).flat_map(|part| sentence_items(part, lengths)).collect()
}

fn sentence_items(sentence: &str, lengths: Lengths) -> Vec<String> {
    if is_bare_run(sentence, lengths) {
        return sentence.split_whitespace().filter_map(single).collect();
    }
    let pieces: Vec<&str> = SEPARATOR.split(sentence).filter(|piece| !piece.trim().is_empty()).collect();
    let example = |piece: &str| match piece.split_whitespace().collect::<Vec<_>>()[..] {
        [.., lead_in, last] if is_one_of(lead_in, &LEAD_INS) => single(last),
        _ => None,
    };
    let mut items: Vec<String> = pieces.iter().filter_map(|piece| single(piece).or_else(|| example(piece))).collect();
    let is_all_items = pieces.iter().all(|piece| single(piece).is_some());
    let real = items.iter().filter(|item| !is_one_of(item, &CHATTER)).count();
    // In "short, simple and fun to play", two words stand alone by chance. Three seldom do.
    if real < if is_all_items { 2 } else { 3 } {
        return shouted(sentence);
    }
    if !is_all_items {
        items.retain(|item| !is_one_of(item, &CHATTER));
    }
    items
}

/// Whether the text is words with only spaces between them, and no grammar.
fn is_bare_run(text: &str, lengths: Lengths) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_odd = |word: &&&str| !word.chars().all(char::is_alphabetic) || is_one_of(word, &GRAMMAR);
    let odd = words.iter().filter(is_odd).count();
    let fitting = words
        .iter()
        .filter(|word| Word::new(word).is_some() && lengths.contains(word.len()) && !is_one_of(word, &CHATTER))
        .count();
    // Three lowercase words may be one name, and a few in mixed case a title.
    let least = match (text.contains(char::is_uppercase), text.contains(char::is_lowercase)) {
        (true, false) => 3,
        (false, _) => 4,
        (true, true) => 6,
    };
    // A long list may hold WILL or X-RAY, but prose has such a word in every few.
    odd * 20 <= words.len() && fitting >= least && fitting * 2 > words.len()
}

/// The words in capitals of a sentence that is otherwise not, as in "I would pick REEF or perhaps KELP".
fn shouted(sentence: &str) -> Vec<String> {
    let is_capitals =
        |word: &String| word.len() > 2 && !word.contains(char::is_lowercase) && !is_one_of(word, &CHATTER);
    let words: Vec<String> = sentence.split_whitespace().filter_map(single).filter(is_capitals).collect();
    if words.len() >= 2 && sentence.contains(char::is_lowercase) { words } else { Vec::new() }
}

/// The one word that the text is, once the punctuation around it is gone.
fn single(text: &str) -> Option<String> {
    let word = text.trim_matches(|c: char| !c.is_alphanumeric());
    (!word.is_empty() && word.chars().all(char::is_alphabetic)).then(|| word.to_owned())
}

fn is_one_of(word: &str, set: &[&str]) -> bool {
    set.iter().any(|member| member.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn found(reply: &str) -> String {
        words(reply, Lengths::GAME)
            .iter()
            .filter(|word| word.is_playable())
            .map(Word::as_str)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn every_layout_gives_the_list_and_none_of_the_prose() {
        for reply in [
            "reef, kelp, coral, shrimp",
            "REEF KELP CORAL SHRIMP",
            "reef eel kelp octopus coral shrimp",
            "reef\r\nkelp\r\n\r\ncoral\r\nshrimp",
            "Sure\nREEF\nKELP\nCORAL\nSHRIMP\nEnjoy!",
            "Sure, here are some words about that topic: reef, kelp, coral, and shrimp. Hope this helps, enjoy!",
            "Okay, great! Here you go.\n\n1. Reef\n2) **Kelp**\n3. Coral (noun, hard)\n10. Shrimp.\n\nThese are short, simple and fun to play.",
            "1. reef 2. kelp 3. coral 4. shrimp",
            "1.reef\n2.kelp\n3 - coral\n(4) shrimp",
            "## Ocean\n**Plants**\n- reef\n* kelp\n\nOthers:\n• coral\n- sea lion\n- shrimp\n\nNote: check these first",
            "**4-letter words:** reef, kelp\n**5-letter words:** coral\n6 letters: shrimp, octopus",
            "Short: reef, kelp\nLonger: coral; shrimp",
            "Four letters: REEF KELP CORAL SHRIMP",
            "1. Reef - a ridge of rock, sand, or stone\n2. Kelp: large, brown weed of the sea\n3. Coral — tiny animals\n4. Shrimp: food",
            "- Reef: found near every coast\n- Kelp - tall, brown, slimy\n- Sea lion: large noisy marine mammal\n- coral\n- great white shark\n- shrimp",
            "Reef: a ridge in the sea\nKelp: a large weed\nCoral: a tiny animal\nShrimp: a small animal",
            "| # | Word | Kind |\n|---|---|---|\n| 1 | reef | place |\n| 2 | kelp | plant |\n| 3 | coral | beast |\n| 4 | shrimp | beast |",
            "Here it is:\n```json\n{\"topic\": \"ocean\", \"four\": [\"reef\", \"kelp\"], \"more\": [\"coral\", \"shrimp\"]}\n```",
            r#"[{"word": "reef", "kind": "place"}, {"word": "kelp"}, {"word": "coral"}, {"word": "shrimp"}]"#,
            "['reef', 'kelp', 'coral', 'shrimp']",
            "<think>Maybe tide, wave, sand, salt.</think>reef, kelp, coral, shrimp<|end|>",
            "<p>Some words</p><ul><li>reef</li><li>kelp</li><li>coral</li><li>shrimp</li></ul>",
            "Well, good choices would include reef, kelp, coral and shrimp.",
            "I would pick REEF or perhaps KELP first. Later, both CORAL and maybe SHRIMP would work.",
            "reef, kelp, REEF, café, don't, x-ray, tide2, coral, shrimp",
        ] {
            assert_eq!(found(reply), "REEF KELP CORAL SHRIMP", "{reply}");
        }
    }

    #[test]
    fn words_of_any_length_are_found_without_the_short_and_long_words_of_the_prose() {
        for reply in [
            "sun leaf chlorophyll photosynthesis",
            "Certainly! Here is your vocabulary: sun, leaf, chlorophyll, photosynthesis, etc.",
            "Yes, absolutely.\nVocabulary\nSun\nLeaf\nChlorophyll\nPhotosynthesis",
            "1. Sun - the star\n2. Leaf\n3. Carbon dioxide\n4. Chlorophyll\n5. Photosynthesis\n6. Deoxyribonucleic",
        ] {
            assert_eq!(
                format!("{:?}", words(reply, Lengths::ANY)),
                "[SUN, LEAF, CHLOROPHYLL, PHOTOSYNTHESIS]",
                "{reply}"
            );
        }
        assert_eq!(words("Unfortunately, however, I cannot answer that.", Lengths::ANY), []);
    }

    #[test]
    fn prose_and_garbage_give_no_words() {
        for reply in [
            "",
            "Error",
            "Sorry, I cannot help with that request, friend.",
            "Something went wrong",
            "internal server error",
            "sorry but i cannot write words about that topic right now",
            "Have some fun with these words",
            "<html><body><h1>Oops</h1></body></html>",
            "{\"error\": \"quota\"}",
            "%%% 12345 \u{0} ]][[",
        ] {
            assert_eq!(found(reply), "", "{reply}");
        }
    }

    #[test]
    fn a_word_that_is_often_chatter_counts_inside_a_list() {
        assert_eq!(found("well, pump, note, river"), "WELL PUMP NOTE RIVER");
        assert_eq!(found(&format!("{}will x-ray", "heir estate ".repeat(20))), "HEIR ESTATE WILL");
        assert_eq!(found("1. Note\n2. Chord"), "NOTE CHORD");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn every_word_found_is_in_the_reply(reply in r#"([a-zé]{1,7}|[-,:|.\n 1*#\[\]{}"—]){0,60}"#) {
            let letters: String = reply.to_uppercase().chars().filter(|c| c.is_alphabetic()).collect();
            for word in words(&reply, Lengths::ANY) {
                prop_assert!(letters.contains(word.as_str()));
            }
        }
    }
}
