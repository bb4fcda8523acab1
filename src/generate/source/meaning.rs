//! What the embedded vectors and subjects say about each word of the lexicon, as features for a ranker.

use std::sync::LazyLock;

use rayon::prelude::*;

use super::ranker::{Features, best};
use super::subjects;
use crate::lexicon;
use crate::lexicon::vectors::{self, Vector};

/// How many of the best words so far are taken to show what the topic is like.
const FEEDBACK_WORDS: usize = 24;
/// The rank at which one of them weighs half as much as the first.
const HALF_WEIGHT_AT: f32 = 12.0;
/// What a unit of the subjects' support is worth beside a cosine, in the rough score.
const COSINE_PER_SUPPORT: f32 = 0.15;
/// The cosine above which two words mean much the same.
const SYNONYM_FROM: f32 = 0.6;

static ENTRY_VECTORS: LazyLock<Vec<Vector>> =
    LazyLock::new(|| (0..lexicon::entries().len()).into_par_iter().map(vectors::of_entry).collect());

/// The row of a lexicon word that means much the same as `vector`.
pub(super) fn synonym(vector: &Vector) -> Option<usize> {
    let cosines: Vec<f32> = ENTRY_VECTORS.par_iter().map(|entry| entry.dot(vector)).collect();
    best(&cosines, 1).pop().filter(|&index| cosines[index] >= SYNONYM_FROM)
}

/// The topic as the embedded data sees it.
pub(super) struct Meaning {
    vector: Option<Vector>,
    /// A first, rough score for each word, in units of cosine.
    pub nearness: Vec<f32>,
    pub features: Features,
}

impl Meaning {
    /// `known` is the share of the topic that `vector` stands for.
    pub(super) fn new(vector: Option<&Vector>, known: f32) -> Self {
        let entries = lexicon::entries();
        let [word, sense] = cosines(vector);
        let priors: Vec<f32> = (0..entries.len()).map(vectors::prior).collect();
        let near = subjects::near(vector);
        let rough = |i: usize| (word[i] + sense[i]) / 2.0 + priors[i] + COSINE_PER_SUPPORT * near.broad[i];
        let nearness: Vec<f32> = (0..entries.len()).map(rough).collect();
        let mut features = Features::default();
        features.push_with_standing(nearness.clone());
        features.extend([word, sense, priors, near.broad, near.narrow, near.closest, subjects::versatility()]);
        features.push_constant(near.best);
        features.push(entries.iter().map(|entry| entry.zipf).collect());
        features.push(entries.iter().map(|entry| f32::from(entry.is_name)).collect());
        features.push_constant(known);
        Self { vector: vector.cloned(), nearness, features }
    }

    /// Adds how like each word is to some examples of the topic, and how well those hang together. The examples are the
    /// `leaders` and any `others` from outside the lexicon. Their centre finds the topic's core, and the closest of them
    /// find its outlying clusters.
    pub(super) fn compare_with(&mut self, leaders: &[(usize, f32)], others: impl IntoIterator<Item = (Vector, f32)>) {
        let (support, agreement) = subjects::shared(leaders);
        self.features.push(support);
        self.features.push_constant(agreement);

        let listed = leaders.iter().map(|&(row, weight)| (ENTRY_VECTORS[row].clone(), weight));
        let seeds: Vec<_> = listed.chain(others).collect();
        let centre = Vector::mean(seeds.iter().cloned());
        let closest = |entry: &Vector| {
            let mut top = [0.0f32; 3];
            // A seed is no evidence for itself.
            for mut cosine in seeds.iter().map(|(seed, _)| seed.dot(entry)).filter(|&cosine| cosine < 0.98) {
                for held in &mut top {
                    (*held, cosine) = (held.max(cosine), held.min(cosine));
                }
            }
            top.iter().sum::<f32>() / top.len() as f32
        };
        self.features.extend(cosines(centre.as_ref()));
        self.features.push(ENTRY_VECTORS.par_iter().map(closest).collect());
        let with_centre = |vector: &Vector| centre.as_ref().map_or(0.0, |centre| centre.dot(vector));
        self.features
            .push_constant(seeds.iter().map(|(seed, _)| with_centre(seed)).sum::<f32>() / seeds.len().max(1) as f32);
        self.features.push_constant(self.vector.as_ref().map_or(0.0, with_centre));
    }
}

/// The best-scoring rows of the lexicon, each with a weight that falls with its rank.
pub(super) fn leaders(scores: &[f32]) -> Vec<(usize, f32)> {
    let weighted = |(rank, row): (usize, usize)| (row, 1.0 / (1.0 + rank as f32 / HALF_WEIGHT_AT));
    best(scores, FEEDBACK_WORDS).into_iter().enumerate().map(weighted).collect()
}

/// Each word's cosine with `vector`: by itself, and by its nearest sense.
fn cosines(vector: Option<&Vector>) -> [Vec<f32>; 2] {
    match vector.map(vectors::similarities) {
        Some(similarities) => [similarities.word, similarities.sense],
        None => [(); 2].map(|()| vec![0.0; lexicon::entries().len()]),
    }
}
