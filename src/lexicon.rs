//! SKELETON
use std::sync::LazyLock;

use crate::word::Word;

pub(crate) struct Entry {
    pub word: Word,
    /// Only a name (ZEUS, MARS), never an ordinary word.
    pub is_name: bool,
    /// Zipf frequency.
    pub zipf: f32,
}

/// In the order of words/lexicon/lexicon.tsv, which is alphabetical.
pub(crate) fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let entry = |line: &str| {
            let mut cells = line.split('\t');
            let word = Word::new(cells.next()?)?;
            Some(Entry { word, is_name: cells.next()? == "name", zipf: cells.next()?.parse().ok()? })
        };
        include_str!("../words/lexicon/lexicon.tsv").lines().skip(1).filter_map(entry).collect()
    });
    &ENTRIES
}
pub(crate) fn index_of(word: Word) -> Option<usize> {
    entries().binary_search_by_key(&word, |entry| entry.word).ok()
}
/// A short hash of all the embedded word data.
pub(crate) fn version() -> &'static str {
    ""
}
/// The base of a plural, -ED, -ING or comparative form, or the American spelling of a British one; uppercase, any length.
/// WAVES and WAVED give WAVE, MICE MOUSE, DIYAS None (unknown), CHAOS None, WAVE None.
pub(crate) fn base_form(_word: &str) -> Option<String> {
    None
}
/// Equal for two forms of one word (BAKE, BAKER, BAKED; RAIN, RAINY), for any uppercase word of any length.
pub(crate) fn family(word: &str) -> String {
    word.to_owned()
}
