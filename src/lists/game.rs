//! A file as the game reads it, which is far stricter than our own reader.

use std::collections::HashSet;

use crate::base::word::{GAME_LENGTHS, Word};

/// Begins the comment that gives the version of a file that we created.
pub(super) const FORMAT_MARK: &str = "# Wrdler word list, format ";
/// With fewer words of any length, the game silently plays generic words instead.
pub(super) const MIN_PER_LENGTH: usize = 25;
/// The most words that the game keeps in a topic file.
pub(crate) const MAX_WORDS: usize = 1000;

/// The word that the game takes from a line, if any.
pub(super) fn word_on(line: &str) -> Option<Word> {
    Word::playable(line.split('#').next()?.trim())
}

/// The distinct words that the game takes from a file; `None` if it cannot decode it.
pub(super) fn words_in(bytes: &[u8]) -> Option<Vec<Word>> {
    let mut seen = HashSet::new();
    let lines = str::from_utf8(bytes).ok()?.split(['\n', '\r']);
    Some(lines.filter_map(word_on).filter(|&word| seen.insert(word)).collect())
}

/// How many of the words have 4, 5 and 6 letters.
pub(super) fn counts(words: &[Word]) -> [usize; 3] {
    GAME_LENGTHS.map(|length| words.iter().filter(|word| word.len() == length).count())
}

/// How many more words of 4, 5 and 6 letters the game needs.
pub(super) fn gaps(words: &[Word]) -> [usize; 3] {
    counts(words).map(|count| MIN_PER_LENGTH.saturating_sub(count))
}

/// Why the game would not play the list `name`, whose file has `bytes` and in which we read `words`.
pub(super) fn problem(name: &str, bytes: &[u8], words: &[Word]) -> Option<String> {
    let short = GAME_LENGTHS.iter().zip(gaps(words)).filter(|&(_, gap)| gap > 0);
    let needed: Vec<String> = short.map(|(length, gap)| format!("{gap} more of {length} letters")).collect();
    let cause = match words_in(bytes) {
        _ if !needed.is_empty() => return Some(format!("needs {}", needed.join(", "))),
        None => "it is not UTF-8",
        Some(seen) if gaps(&seen) != [0; 3] => "it is not one word a line",
        Some(_) => return None,
    };
    Some(format!("{cause}; `wrdler lists fix {name}` rewrites it"))
}
