//! Small fitted networks that turn the evidence about a word into the log-odds that it is on topic.
//!
//! `tools/ranking/fit.py` fits them. Their inputs are positional, so any change to the features, prompts or passes
//! needs a new fit.

use std::collections::HashMap;

use rayon::prelude::*;
use serde::Deserialize;

use crate::lexicon;

/// The rank whose score [`Features::push_with_standing`] measures from: about where a list ends.
const CUTOFF_RANK: usize = 75;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ranker {
    Dictionary,
    /// Vectors, and the model's predictions along its draft.
    Model,
    /// The same, with what the probe read in the word.
    Probe,
}

/// Columns of evidence, each with a value for every word.
#[derive(Default, Clone)]
pub(super) struct Features(Vec<Vec<f32>>);

impl Features {
    pub(super) fn push(&mut self, column: Vec<f32>) {
        self.0.push(column);
    }

    pub(super) fn extend(&mut self, columns: impl IntoIterator<Item = Vec<f32>>) {
        self.0.extend(columns);
    }

    /// A fact about the topic as a whole.
    pub(super) fn push_constant(&mut self, value: f32) {
        self.push(vec![value; lexicon::entries().len()]);
    }

    /// A score, and how it stands to the topic's other scores.
    pub(super) fn push_with_standing(&mut self, column: Vec<f32>) {
        let leaders = best(&column, CUTOFF_RANK);
        let cutoff = column[leaders[CUTOFF_RANK - 1]];
        self.push_constant(leaders.iter().map(|&index| column[index] - cutoff).sum::<f32>() / CUTOFF_RANK as f32);
        self.push(column.iter().map(|value| value - cutoff).collect());
        self.push(column);
    }
}

/// One hidden layer of rectified units beside a linear part. Each row of weights ends with its bias.
#[derive(Deserialize)]
struct Network {
    linear: Vec<f32>,
    hidden: Vec<Vec<f32>>,
    output: Vec<f32>,
    /// Added for the words that the rest tends to rank too high or too low, whatever the topic.
    #[serde(default)]
    offsets: HashMap<String, f32>,
}

impl Ranker {
    /// The weights, as JSON.
    pub(super) fn weights(self) -> &'static str {
        match self {
            Self::Dictionary => include_str!("../../../words/lexicon/rankers/dictionary.json"),
            Self::Model => include_str!("../../../words/lexicon/rankers/model.json"),
            Self::Probe => include_str!("../../../words/lexicon/rankers/probe.json"),
        }
    }

    pub(super) fn log_odds(self, Features(columns): &Features) -> Vec<f32> {
        #[cfg(not(feature = "lab"))]
        let weights = self.weights();
        #[cfg(feature = "lab")]
        let weights = &super::lab::trade_features_for_weights(&format!("{self:?}"), columns, self.weights());
        let network: Network = serde_json::from_str(weights).expect("the embedded rankers are well formed");

        let unit = |weights: &Vec<f32>| {
            let mut sums = vec![weights[weights.len() - 1]; columns[0].len()];
            for (column, weight) in columns.iter().zip(&weights[..weights.len() - 1]) {
                sums.iter_mut().zip(column).for_each(|(sum, value)| *sum += weight * value);
            }
            sums
        };
        let mut log_odds = unit(&network.linear);
        let hidden: Vec<Vec<f32>> = network.hidden.par_iter().map(unit).collect();
        for (sums, weight) in hidden.iter().zip(&network.output) {
            log_odds.iter_mut().zip(sums).for_each(|(total, sum)| *total += weight * sum.max(0.0));
        }
        for (total, entry) in log_odds.iter_mut().zip(lexicon::entries()) {
            *total += network.offsets.get(entry.word.as_str()).unwrap_or(&0.0);
        }
        log_odds
    }
}

pub(super) fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The indices of the `count` highest scores, highest first. Ties go to the lower index.
pub(super) fn best(scores: &[f32], count: usize) -> Vec<usize> {
    let order = |&a: &usize, &b: &usize| scores[b].total_cmp(&scores[a]).then(a.cmp(&b));
    let mut indices: Vec<usize> = (0..scores.len()).collect();
    if count < indices.len() {
        indices.select_nth_unstable_by(count, order);
        indices.truncate(count);
    }
    indices.sort_unstable_by(order);
    indices
}
