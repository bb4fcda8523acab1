//! Some thousands of themes, each with the words that belong to it. They are model-written.
//!
//! A topic is seldom one of them to the letter, and may be like none. So a theme is only ever evidence, which counts for
//! as much as the theme is like the topic: by its name, and by the words already found.

mod names;
#[cfg(test)]
mod pack;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::LazyLock;

use rayon::prelude::*;

use self::names::Names;
use crate::base::word::Word;

/// Among a theme's words of one length, which come best first, the one at this place weighs half as much as the first.
const HALF_WEIGHT_AT: f32 = 25.0;
/// The weight of a word that is only related to its theme.
pub(crate) const RELATED: f32 = 0.25;
/// The share of a theme's likeness that its name decides, once there are words to decide the rest.
const BY_NAME: f32 = 0.4;

/// A word's letters, padded with spaces, and then the number of themes that have it. Numbers are little-endian.
type Counted = [u8; 17];
/// A word in a theme: three bytes for its place in [`Themes::words`], then its rank among the theme's words of its length
/// (0 if it is only related), whether it is a name, and its sense.
type Entry = [u8; 6];

pub(crate) struct Themes {
    names: Names,
    /// Which of the entries are each theme's.
    spans: Vec<Range<usize>>,
    entries: &'static [Entry],
    /// In alphabetical order.
    words: &'static [Counted],
}

/// One theme's say about one word.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub word: Word,
    /// From [`RELATED`] to 1.
    pub weight: f32,
    /// Whether it is a name there, as with a character called Beast.
    pub is_name: bool,
    /// The number of its sense there, or 0 if the glossary lacks that sense.
    pub sense: u8,
}

impl Themes {
    pub(crate) fn embedded() -> &'static Self {
        static THEMES: LazyLock<Themes> = LazyLock::new(|| {
            Themes::from_parts(
                include_str!(concat!(env!("OUT_DIR"), "/theme-heads")),
                include_bytes!(concat!(env!("OUT_DIR"), "/theme-words")),
                include_bytes!(concat!(env!("OUT_DIR"), "/theme-entries")),
            )
        });
        &THEMES
    }

    #[cfg(test)]
    pub(crate) fn new(table: &str) -> Self {
        let (heads, words, entries) = pack::pack(table);
        Self::from_parts(&heads, words.leak(), entries.leak())
    }

    /// Each line of `heads` has a theme's names, a tab, and where its entries end. `pack.rs` writes all three parts.
    fn from_parts(heads: &str, words: &'static [u8], entries: &'static [u8]) -> Self {
        let mut start = 0;
        let (names, spans): (Vec<&str>, _) = (heads.lines().filter_map(|line| line.split_once('\t')))
            .map(|(names, end)| (names, end.parse().expect("the heads are well formed")))
            .map(|(names, end)| (names, std::mem::replace(&mut start, end)..end))
            .unzip();
        Self { names: Names::new(&names), spans, entries: entries.as_chunks().0, words: words.as_chunks().0 }
    }

    /// How many themes have the word.
    pub(crate) fn count_of(&self, word: Word) -> f32 {
        let count = |&[.., low, high]: &Counted| u16::from_le_bytes([low, high]).into();
        self.place_of(word).map_or(0.0, |place| count(&self.words[place]))
    }

    fn place_of(&self, word: Word) -> Option<usize> {
        self.words.binary_search_by_key(&word.as_str().as_bytes(), letters).ok()
    }

    fn entries_of(&self, theme: usize) -> &'static [Entry] {
        &self.entries[self.spans[theme].clone()]
    }

    /// Whether a lowercase word is in any theme's name.
    pub(crate) fn is_in_a_name(&self, word: &str) -> bool {
        self.names.have(word)
    }

    pub(crate) fn members(&self, theme: usize) -> impl Iterator<Item = Member> {
        self.entries_of(theme).iter().map(|entry| self.member(entry))
    }

    /// Each place where a theme has one of `words`.
    pub(super) fn uses(&self, words: &[Word]) -> Vec<(usize, Member)> {
        let mut is_wanted = vec![false; self.words.len()];
        words.iter().filter_map(|&word| self.place_of(word)).for_each(|place| is_wanted[place] = true);
        let all =
            (0..self.spans.len()).flat_map(|theme| self.entries_of(theme).iter().map(move |entry| (theme, entry)));
        all.filter(|(_, entry)| is_wanted[place(entry)]).map(|(theme, entry)| (theme, self.member(entry))).collect()
    }

    fn member(&self, entry @ &[.., is_name, sense]: &Entry) -> Member {
        let word = str::from_utf8(letters(&self.words[place(entry)])).ok().and_then(Word::new);
        Member {
            word: word.expect("a theme's word is well formed"),
            weight: weight(entry),
            is_name: is_name > 0,
            sense,
        }
    }

    /// For each theme, from 0 to 1: how like the nearest of its names is to a topic, given as lowercase words.
    pub(crate) fn by_name(&self, topic: &[String]) -> Vec<f32> {
        let mentions = |word: &str| {
            let base = super::base_form(&word.to_ascii_uppercase());
            self.by_words(
                [Some(word), base.as_deref()].into_iter().flatten().filter_map(Word::new).map(|word| (word, 1.0)),
            )
        };
        let likeness = self.names.likeness(topic, mentions);
        #[cfg(feature = "lab")]
        let likeness = crate::base::lab::withhold(likeness);
        likeness
    }

    /// For each theme, from 0 to 1: the share of some weighted words that it has. A word of few themes counts for more.
    pub(crate) fn by_words(&self, words: impl Iterator<Item = (Word, f32)>) -> Vec<f32> {
        let (mut says, mut total) = (vec![0.0; self.words.len()], f32::EPSILON);
        for (word, weight) in words {
            let say = weight * rarity(self.count_of(word), self.spans.len());
            total += say;
            if let Some(place) = self.place_of(word) {
                says[place] = say;
            }
        }
        let share = |theme: usize| {
            let heard = self.entries_of(theme).iter().filter(|entry| says[place(entry)] != 0.0);
            heard.fold(0.0, |sum, entry| sum + says[place(entry)] * weight(entry))
        };
        (0..self.spans.len()).into_par_iter().map(|theme| share(theme) / total).collect()
    }
}

fn letters([padded @ .., _, _]: &Counted) -> &[u8] {
    padded.trim_ascii_end()
}

fn place(&[low, middle, high, ..]: &Entry) -> usize {
    u32::from_le_bytes([low, middle, high, 0]) as usize
}

fn weight(&[_, _, _, rank, ..]: &Entry) -> f32 {
    rank.checked_sub(1).map_or(RELATED, |before| 1.0 / (1.0 + f32::from(before) / HALF_WEIGHT_AT))
}

/// Each theme's likeness by both kinds of evidence.
pub(crate) fn blend(by_name: &[f32], by_words: &[f32]) -> Vec<f32> {
    by_name.iter().zip(by_words).map(|(name, words)| BY_NAME * name + (1.0 - BY_NAME) * words).collect()
}

/// How much it tells to have something that `count` of the `themes` have.
fn rarity(count: f32, themes: usize) -> f32 {
    (1.0 + themes as f32 / (count + 2.0)).ln()
}
