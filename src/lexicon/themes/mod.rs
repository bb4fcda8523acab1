//! Some thousands of themes, each with the words that belong to it. They are model-written.
//!
//! A topic is seldom one of them to the letter, and may be like none. So a theme is only ever evidence, which counts for
//! as much as the theme is like the topic: by its name, and by the words already found.

mod names;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::LazyLock;

use foldhash::fast::FixedState;

use self::names::Names;
use crate::base::word::Word;

/// Among a theme's words of one length, which come best first, the one at this place weighs half as much as the first.
const HALF_WEIGHT_AT: f32 = 25.0;
/// The weight of a word that is only related to its theme.
pub(crate) const RELATED: f32 = 0.25;
/// A theme's words of this length and above are in one order.
const LONG: usize = 7;
/// The share of a theme's likeness that its name decides, once there are words to decide the rest.
const BY_NAME: f32 = 0.4;

/// All its keys are our own, so it can do with a quick hash.
type Map<K, V> = HashMap<K, V, FixedState>;
type Counted = Vec<(Word, f32)>;

/// A word in a theme.
#[derive(Clone, Copy)]
struct Entry {
    /// Its place in [`Themes::words`].
    word: u32,
    /// From [`RELATED`] to 1.
    weight: f32,
    is_name: bool,
    sense: u8,
}

pub(crate) struct Themes {
    names: Names,
    entries: Vec<Vec<Entry>>,
    /// Every word, the number of themes that have it, and the way back.
    words: Counted,
    places: Map<Word, u32>,
}

/// One theme's say about one word.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub word: Word,
    pub weight: f32,
    /// Whether it is a name there, as with a character called Beast.
    pub is_name: bool,
    /// The number of its sense there, or 0 if the glossary lacks that sense.
    pub sense: u8,
}

impl Themes {
    pub(crate) fn embedded() -> &'static Self {
        static THEMES: LazyLock<Themes> =
            LazyLock::new(|| Themes::new(include_str!("../../../words/lexicon/themes.tsv")));
        &THEMES
    }

    /// After a header, each row has a theme's names, the words that plainly belong to it, and those that are related.
    /// A word is followed by the number of its sense, unless that is 1.
    pub(crate) fn new(table: &str) -> Self {
        let rows: Vec<(&str, &str)> = table.lines().skip(1).filter_map(|row| row.split_once('\t')).collect();
        let (names, (entries, words, places)) =
            rayon::join(|| Names::new(&rows.iter().map(|row| row.0).collect::<Vec<_>>()), || index(&rows));
        Self { names, entries, words, places }
    }

    /// How many themes have the word.
    pub(crate) fn count_of(&self, word: Word) -> f32 {
        self.places.get(&word).map_or(0.0, |&place| self.words[place as usize].1)
    }

    /// Whether a lowercase word is in any theme's name.
    pub(crate) fn is_in_a_name(&self, word: &str) -> bool {
        self.names.have(word)
    }

    pub(crate) fn members(&self, theme: usize) -> impl Iterator<Item = Member> {
        self.entries[theme].iter().map(|entry| self.member(entry))
    }

    /// Each place where a theme has one of `words`.
    pub(super) fn uses(&self, words: &[Word]) -> Vec<(usize, Member)> {
        let mut is_wanted = vec![false; self.words.len()];
        words.iter().filter_map(|word| self.places.get(word)).for_each(|&place| is_wanted[place as usize] = true);
        let all = self.entries.iter().enumerate().flat_map(|(theme, own)| own.iter().map(move |entry| (theme, entry)));
        all.filter(|(_, entry)| is_wanted[entry.word as usize])
            .map(|(theme, entry)| (theme, self.member(entry)))
            .collect()
    }

    fn member(&self, &Entry { word, weight, is_name, sense }: &Entry) -> Member {
        Member { word: self.words[word as usize].0, weight, is_name, sense }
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
            let say = weight * rarity(self.count_of(word), self.entries.len());
            total += say;
            if let Some(&place) = self.places.get(&word) {
                says[place as usize] = say;
            }
        }
        let share =
            |theme: &Vec<Entry>| theme.iter().map(|entry| says[entry.word as usize] * entry.weight).sum::<f32>();
        self.entries.iter().map(|theme| share(theme) / total).collect()
    }
}

/// The entries, words and places of [`Themes`]. Every start waits for this, so each distinct text is read only once.
fn index(rows: &[(&str, &str)]) -> (Vec<Vec<Entry>>, Counted, Map<Word, u32>) {
    let (mut entries, mut words, mut places) = (Vec::new(), Vec::new(), Map::default());
    let mut read = Map::with_capacity_and_hasher(10 * rows.len(), FixedState::default());
    let mut theme = Vec::new();
    for (_, cells) in rows {
        let mut counts = [0.0; LONG + 1];
        for (cell, is_plain) in cells.split('\t').zip([true, false]) {
            for text in cell.split_ascii_whitespace() {
                let (entry, length) = *read.entry(text).or_insert_with(|| {
                    let (letters, sense) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
                    let word = Word::new(letters).expect("a theme's word is well formed");
                    let word = *places.entry(word).or_insert_with(|| {
                        words.push((word, 0.0));
                        words.len() as u32 - 1
                    });
                    let is_name = text.as_bytes()[0].is_ascii_uppercase();
                    (
                        Entry { word, weight: RELATED, is_name, sense: sense.parse().unwrap_or(1) },
                        letters.len().min(LONG) as u8,
                    )
                });
                let count = &mut counts[usize::from(length)];
                theme.push(if is_plain {
                    Entry { weight: 1.0 / (1.0 + *count / HALF_WEIGHT_AT), ..entry }
                } else {
                    entry
                });
                *count += 1.0;
            }
        }
        entries.push(theme.clone());
        theme.drain(..).for_each(|entry| words[entry.word as usize].1 += 1.0);
    }
    (entries, words, places)
}

/// Each theme's likeness by both kinds of evidence.
pub(crate) fn blend(by_name: &[f32], by_words: &[f32]) -> Vec<f32> {
    by_name.iter().zip(by_words).map(|(name, words)| BY_NAME * name + (1.0 - BY_NAME) * words).collect()
}

/// How much it tells to have something that `count` of the `themes` have.
fn rarity(count: f32, themes: usize) -> f32 {
    (1.0 + themes as f32 / (count + 2.0)).ln()
}
