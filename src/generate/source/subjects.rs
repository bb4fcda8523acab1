//! What the lexicon's subject labels say about each word, as features for a ranker.
//!
//! Vectors know that TENT is like CABIN, and hardly that it belongs to a circus. A label says so. A topic seldom is a
//! subject to the letter, so it reaches them in two ways: by meaning, and through the words already found for it.

use std::collections::HashMap;
use std::sync::LazyLock;

use rayon::prelude::*;

use crate::base::word::Word;
use crate::lexicon;
use crate::lexicon::vectors::{self, Vector};

/// A word's labels come strongest first. The one at this place weighs half as much as the first.
const HALF_WEIGHT_AT: f32 = 6.0;
/// The support of a word that has none, which keeps its logarithm finite.
const LEAST_SUPPORT: f32 = 0.05;
/// How fast a subject's say falls with its cosine below the nearest subject's: for a broad view, and for a narrow one.
const FALLOFFS: [f32; 2] = [4.0, 10.0];
/// Added to a subject's size, so that a small one cannot win on one or two words.
const SIZE_PADDING: f32 = 10.0;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    Table::parse(include_str!("../../../words/lexicon/subjects.tsv")).expect("the embedded subjects are well formed")
});

#[derive(Clone, Copy)]
struct Label {
    subject: usize,
    weight: f32,
}

struct Table {
    /// For each row of the lexicon.
    labels: Vec<Vec<Label>>,
    /// For each subject: its meaning, and the total weight of its words.
    vectors: Vec<Option<Vector>>,
    sizes: Vec<f32>,
}

impl Table {
    fn parse(text: &str) -> Option<Self> {
        let mut labels = vec![Vec::new(); lexicon::entries().len()];
        let (mut names, mut places) = (Vec::new(), HashMap::new());
        for row in text.lines().skip(1) {
            let (word, subjects) = row.split_once('\t')?;
            let label = |(rank, name)| {
                let subject = *places.entry(name).or_insert_with(|| {
                    names.push(name);
                    names.len() - 1
                });
                Label { subject, weight: 1.0 / (1.0 + rank as f32 / HALF_WEIGHT_AT) }
            };
            labels[lexicon::index_of(Word::playable(word)?)?] = subjects.split(", ").enumerate().map(label).collect();
        }
        let mut sizes = vec![0.0; names.len()];
        labels.iter().flatten().for_each(|label| sizes[label.subject] += label.weight);
        let vector = |name: &&str| vectors::of_topic(&name.split(' ').map(String::from).collect::<Vec<_>>()).vector;
        Some(Self { labels, vectors: names.par_iter().map(vector).collect(), sizes })
    }

    /// For each word, the logarithm of the weighted sum of `say` over its labels. `say` is given the word's row too.
    fn support(&self, say: impl Fn(usize, Label) -> f32) -> Vec<f32> {
        let of_word = |(row, labels): (usize, &Vec<Label>)| {
            (LEAST_SUPPORT + labels.iter().map(|&label| label.weight * say(row, label)).sum::<f32>()).ln()
        };
        self.labels.iter().enumerate().map(of_word).collect()
    }
}

/// How each word's subjects stand to a topic's meaning.
pub(super) struct Near {
    /// The support of the subjects around the topic, and of the very nearest.
    pub broad: Vec<f32>,
    pub narrow: Vec<f32>,
    /// The cosine of the word's nearest subject.
    pub closest: Vec<f32>,
    /// The cosine of the nearest subject of all, which is 1 if the topic is one.
    pub best: f32,
}

pub(super) fn near(topic: Option<&Vector>) -> Near {
    let cosine = |subject: &Option<Vector>| Some(topic?.dot(subject.as_ref()?));
    let cosines: Vec<Option<f32>> = TABLE.vectors.iter().map(cosine).collect();
    let best = highest(cosines.iter().flatten().copied());
    let [broad, narrow] = FALLOFFS.map(|falloff| {
        let says: Vec<f32> =
            cosines.iter().map(|cosine| cosine.map_or(0.0, |c| (falloff * (c - best)).exp())).collect();
        TABLE.support(|_, label| says[label.subject])
    });
    let closest = |labels: &Vec<Label>| highest(labels.iter().filter_map(|label| cosines[label.subject]));
    Near { broad, narrow, closest: TABLE.labels.iter().map(closest).collect(), best }
}

/// The support of the subjects that the `leaders`, weighted rows of the lexicon, have in common; and how strongly they
/// agree on one.
pub(super) fn shared(leaders: &[(usize, f32)]) -> (Vec<f32>, f32) {
    let (mut votes, mut own) = (vec![0.0; TABLE.sizes.len()], vec![0.0; TABLE.labels.len()]);
    for &(row, weight) in leaders {
        own[row] = weight;
        TABLE.labels[row].iter().for_each(|label| votes[label.subject] += weight * label.weight);
    }
    let strength = |subject: usize, votes: f32| votes / (TABLE.sizes[subject] + SIZE_PADDING).sqrt();
    let agreement = highest(votes.iter().enumerate().map(|(subject, &votes)| strength(subject, votes)));
    // A leader is no evidence for itself.
    let of_others = |row: usize, label: Label| strength(label.subject, votes[label.subject] - own[row] * label.weight);
    (TABLE.support(|row, label| (of_others(row, label) / agreement.max(f32::EPSILON)).powi(2)), agreement)
}

/// How many subjects each word has, on a logarithmic scale: a word with many gathers support by chance.
pub(super) fn versatility() -> Vec<f32> {
    TABLE.support(|_, _| 1.0)
}

fn highest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(word: &str) -> usize {
        lexicon::index_of(Word::playable(word).unwrap()).unwrap()
    }

    #[test]
    fn nearly_every_word_has_a_subject_and_nearly_every_subject_a_meaning() {
        assert!(TABLE.labels.iter().filter(|labels| labels.is_empty()).count() < TABLE.labels.len() / 100);
        assert!(TABLE.vectors.iter().filter(|vector| vector.is_none()).count() < TABLE.vectors.len() / 100);
    }

    #[test]
    fn a_topic_that_is_no_subject_finds_those_near_it() {
        let near = near(vectors::of_word("trapeze").as_ref());
        assert!(near.best < 0.99);
        assert!(near.broad[row("TENT")] > near.broad[row("CABIN")]);
    }

    #[test]
    fn words_vouch_for_their_subject_but_not_for_themselves() {
        let (support, _) = shared(&["LAVA", "MAGMA", "CRATER"].map(|word| (row(word), 1.0)));
        assert!(support[row("ERUPT")] > support[row("SPOON")] + 2.0);
        assert_eq!(shared(&[(row("LAVA"), 1.0)]).0[row("LAVA")], LEAST_SUPPORT.ln());
    }

    #[test]
    fn nothing_to_go_on_favors_no_word() {
        for support in [near(None).broad, shared(&[]).0] {
            assert!(support.iter().all(|&value| value == LEAST_SUPPORT.ln()));
        }
    }
}
