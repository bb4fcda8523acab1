//! What the probe has read for one topic, as columns for its ranker.

use std::collections::BTreeMap;

use crate::base::word::Word;
use crate::generate::ranking::{Row, Table};
use crate::lexicon::vectors::Vector;

/// How sharply a neighbour's say falls with its cosine.
const FALLOFF: f32 = 8.0;
/// What a word's neighbours must weigh, in all, before they count for half.
const DOUBT: f32 = 20.0;

#[derive(Default)]
pub(super) struct Readings {
    /// The words that a prompt has shown.
    shown: Vec<Word>,
    /// Each word's readings, one for each time that it was probed.
    values: BTreeMap<Word, Vec<f32>>,
    vectors: BTreeMap<Word, Vector>,
}

impl Readings {
    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(super) fn add(&mut self, shown: &[&Row], probed: &[&Row], values: &[f32]) {
        self.shown.extend(shown.iter().map(|row| row.word));
        for (row, &value) in probed.iter().zip(values) {
            self.values.entry(row.word).or_default().push(value);
            self.vectors.extend(row.vector.clone().map(|vector| (row.word, vector)));
        }
    }

    pub(super) fn describe(&self, table: &mut Table) {
        let means: BTreeMap<Word, f32> = self
            .values
            .iter()
            .map(|(&word, values)| (word, values.iter().sum::<f32>() / values.len() as f32))
            .collect();
        let overall = means.values().sum::<f32>() / means.len() as f32;
        let others: Vec<_> = self.vectors.iter().map(|(word, vector)| (*word, vector, means[word] - overall)).collect();
        table.set("is_shown", |row| f32::from(self.shown.contains(&row.word)));
        table.set("is_probed", |row| f32::from(means.contains_key(&row.word)));
        table.set("reading", |row| means.get(&row.word).copied().unwrap_or(0.0));
        // Like words err alike less often than a single reading does.
        table.set("neighbours_reading", |row| {
            let Some(own) = &row.vector else { return 0.0 };
            let says = others.iter().filter(|other| other.0 != row.word);
            let says = says.map(|&(_, vector, reading)| ((FALLOFF * own.dot(vector)).exp(), reading));
            let (sum, total) =
                says.fold((0.0, DOUBT), |(sum, total), (say, reading)| (sum + say * reading, total + say));
            sum / total
        });
        table.set_all("mean_reading", overall);
    }
}
