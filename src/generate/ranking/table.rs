//! One request's contenders, and the evidence about them in named columns.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Stock;
use crate::base::word::Word;
use crate::lexicon::attested::{self, Attested, Kind};
use crate::lexicon::vectors::Vector;

pub(crate) struct Row {
    pub word: Word,
    /// Its place in the [`Stock`], if it has one.
    pub place: Option<usize>,
    pub is_vetted: bool,
    pub attested: Option<Attested>,
    pub vector: Option<Vector>,
    /// Whether this topic would write it with a capital, as with a character called Piggy.
    pub capitalized: bool,
}

impl Row {
    /// A word that no dictionary lists is a name if it is written as one.
    pub(crate) fn is_name(&self) -> bool {
        self.capitalized && !self.is(Kind::Word)
    }

    /// As running text has it.
    pub(crate) fn written(&self) -> String {
        let (first, rest) = self.word.as_str().split_at(usize::from(self.capitalized));
        first.to_owned() + &rest.to_ascii_lowercase()
    }

    fn is(&self, kind: Kind) -> bool {
        self.attested.is_some_and(|attested| attested.kind == kind)
    }
}

pub(crate) struct Table {
    /// Names the table in messages.
    pub topic: String,
    /// In alphabetical order.
    pub rows: Vec<Row>,
    columns: BTreeMap<String, Vec<f32>>,
}

impl Table {
    /// A row for each of `words`, and the columns that hold whatever the topic. `capitalized` is asked about all but
    /// the words that can only be names.
    pub(crate) fn new(
        topic: &str,
        stock: &Stock,
        mut words: Vec<Word>,
        capitalized: impl Fn(Word) -> bool + Sync,
    ) -> Self {
        words.sort_unstable();
        words.dedup();
        let row = |&word: &Word| {
            let attested = attested::find(word);
            let capitalized = attested.is_some_and(|attested| attested.kind == Kind::Name) || capitalized(word);
            Row {
                word,
                place: stock.place_of(word),
                is_vetted: stock.is_vetted(word),
                attested,
                vector: stock.vector_of(word),
                capitalized,
            }
        };
        let mut table =
            Self { topic: topic.into(), rows: words.par_iter().map(row).collect(), columns: BTreeMap::new() };
        table.set("zipf", |row| row.attested.map_or(0.0, |attested| attested.zipf));
        table.set("log_length", |row| (row.word.len() as f32).ln());
        table.set("is_name", |row| f32::from(row.is_name()));
        table.set("is_vetted", |row| f32::from(row.is_vetted));
        table.set("is_stocked", |row| f32::from(row.place.is_some()));
        table.set("log_themes", |row| stock.themes.count_of(row.word).ln_1p());
        table.set("is_core", |row| f32::from(row.place.is_some_and(|place| stock.words[place].core.is_some())));
        table.set("is_unlisted", |row| f32::from(row.is(Kind::Unlisted) || row.attested.is_none()));
        table.set("has_vector", |row| f32::from(row.vector.is_some()));
        table
    }

    /// Adds a column, or replaces the one of that name.
    pub(crate) fn set(&mut self, name: &str, value: impl Fn(&Row) -> f32 + Sync + Send) {
        self.columns.insert(name.to_owned(), self.rows.par_iter().map(value).collect());
    }

    /// The same, for a fact about the topic as a whole.
    pub(crate) fn set_all(&mut self, name: &str, value: f32) {
        self.columns.insert(name.to_owned(), vec![value; self.rows.len()]);
    }

    pub(super) fn column(&self, name: &str) -> Option<&[f32]> {
        self.columns.get(name).map(Vec::as_slice)
    }

    #[cfg(feature = "lab")]
    pub(super) fn to_json(&self) -> serde_json::Value {
        let words: Vec<String> = self.rows.iter().map(Row::written).collect();
        serde_json::json!({"topic": self.topic, "words": words, "columns": self.columns})
    }

    #[cfg(test)]
    pub(crate) fn columns(&self) -> impl Iterator<Item = (&str, &[f32])> {
        self.columns.iter().map(|(name, values)| (name.as_str(), values.as_slice()))
    }
}
