//! What the probe has read for one topic, as columns for its ranker.

use std::collections::BTreeMap;

use crate::base::word::Word;
use crate::generate::ranking::{Row, Table};
use crate::lexicon::vectors::Vector;

/// How sharply a neighbour's say falls with its cosine.
const FALLOFF: f32 = 8.0;
/// What a word's neighbours must weigh, in all, before they count for half.
const DOUBT: f32 = 20.0;

pub(super) struct Readings {
    /// The words that the prompt showed.
    shown: Vec<Word>,
    /// Their mean is 0.
    values: BTreeMap<Word, f32>,
    vectors: BTreeMap<Word, Vector>,
}

impl Readings {
    pub(super) fn new(shown: &[&Row], probed: &[&Row], values: &[f32]) -> Self {
        Self {
            shown: shown.iter().map(|row| row.word).collect(),
            values: probed.iter().map(|row| row.word).zip(values.iter().copied()).collect(),
            vectors: probed.iter().filter_map(|row| Some((row.word, row.vector.clone()?))).collect(),
        }
    }

    pub(super) fn describe(&self, table: &mut Table) {
        let Self { values, .. } = self;
        let others: Vec<_> = self.vectors.iter().map(|(word, vector)| (*word, vector, values[word])).collect();
        table.set("is_shown", |row| f32::from(self.shown.contains(&row.word)));
        table.set("is_probed", |row| f32::from(values.contains_key(&row.word)));
        table.set("reading", |row| values.get(&row.word).copied().unwrap_or(0.0));
        // Like words err alike less often than a single reading does.
        table.set("neighbours_reading", |row| {
            let Some(own) = &row.vector else { return 0.0 };
            let says = others.iter().filter(|other| other.0 != row.word);
            let says = says.map(|&(_, vector, reading)| ((FALLOFF * own.dot(vector)).exp(), reading));
            let (sum, total) =
                says.fold((0.0, DOUBT), |(sum, total), (say, reading)| (sum + say * reading, total + say));
            sum / total
        });
    }
}
