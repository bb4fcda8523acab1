//! What the vetted words' subject labels say about each of them.
//!
//! Vectors know that TENT is like CABIN, and hardly that it belongs to a circus. A label says so. A topic seldom is a
//! subject to the letter, so it reaches them in two ways: by meaning, and through the words already found for it.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use rayon::prelude::*;

use crate::lexicon::vectors::{self, Vector};

/// A word's labels come strongest first. The one at this place weighs half as much as the first.
const HALF_WEIGHT_AT: f32 = 6.0;
/// The support of a word that has none, which keeps its logarithm finite.
const LEAST_SUPPORT: f32 = 0.05;
/// Added to a subject's size, so that a small one cannot win on one or two words.
const SIZE_PADDING: f32 = 10.0;

#[derive(Clone, Copy)]
struct Label {
    subject: usize,
    weight: f32,
}

pub(super) struct Subjects {
    /// For each vetted word.
    labels: Vec<Vec<Label>>,
    /// For each subject: its meaning, and the total weight of its words.
    vectors: Vec<Option<Vector>>,
    sizes: Vec<f32>,
}

impl Subjects {
    /// `lists` has each word's lists of subjects. One that is in several lists counts once, at its best place.
    pub(super) fn new(lists: &[Vec<&str>]) -> Self {
        let (mut names, mut numbers) = (Vec::new(), HashMap::with_hasher(FixedState::default()));
        let mut labels = vec![Vec::<Label>::new(); lists.len()];
        for (labels, lists) in labels.iter_mut().zip(lists) {
            for (rank, name) in lists.iter().flat_map(|list| list.split_terminator(',').map(str::trim).enumerate()) {
                let subject = *numbers.entry(name).or_insert_with(|| {
                    names.push(name);
                    names.len() - 1
                });
                let weight = 1.0 / (1.0 + rank as f32 / HALF_WEIGHT_AT);
                match labels.iter_mut().find(|label| label.subject == subject) {
                    Some(label) => label.weight = label.weight.max(weight),
                    None => labels.push(Label { subject, weight }),
                }
            }
        }
        let mut sizes = vec![0.0; names.len()];
        labels.iter().flatten().for_each(|label| sizes[label.subject] += label.weight);
        let vector = |name: &&str| vectors::of_topic(&name.split(' ').map(String::from).collect::<Vec<_>>()).vector;
        Self { labels, vectors: names.par_iter().map(vector).collect(), sizes }
    }

    /// The mean of a word's subjects.
    pub(super) fn vector_of(&self, place: usize) -> Option<Vector> {
        let part = |label: &Label| Some((self.vectors[label.subject].clone()?, label.weight));
        Vector::mean(self.labels[place].iter().filter_map(part))
    }

    /// How many subjects a word has, on a logarithmic scale: one with many gathers support by chance.
    pub(super) fn versatility(&self, place: Option<usize>) -> f32 {
        self.support(place, |_| 1.0)
    }

    /// The logarithm of the weighted sum of `say` over a word's labels.
    fn support(&self, place: Option<usize>, say: impl Fn(Label) -> f32) -> f32 {
        (LEAST_SUPPORT + self.labels_of(place).map(|label| label.weight * say(label)).sum::<f32>()).ln()
    }

    fn labels_of(&self, place: Option<usize>) -> impl Iterator<Item = Label> {
        place.map_or(&[][..], |place| &self.labels[place]).iter().copied()
    }
}

/// How the subjects stand to a topic's meaning.
pub(super) struct Near<'a> {
    subjects: &'a Subjects,
    cosines: Vec<f32>,
    /// Each subject's say in a broad view of the topic, and in a narrow one.
    says: [Vec<f32>; 2],
    /// The cosine of the nearest subject of all, which is 1 if the topic is one.
    pub best: f32,
}

impl<'a> Near<'a> {
    /// How fast a subject's say falls with its cosine below the nearest subject's, in each view.
    const FALLOFFS: [f32; 2] = [4.0, 10.0];

    pub(super) fn new(subjects: &'a Subjects, topic: Option<&Vector>) -> Self {
        let cosine = |subject: &Option<Vector>| topic.zip(subject.as_ref()).map_or(f32::MIN, |(a, b)| a.dot(b));
        let cosines: Vec<f32> = subjects.vectors.iter().map(cosine).collect();
        let best = highest(cosines.iter().copied());
        let says = Self::FALLOFFS.map(|falloff| cosines.iter().map(|c| (falloff * (c - best)).exp()).collect());
        Self { subjects, cosines, says, best }
    }

    /// The support of the subjects around the topic.
    pub(super) fn broad(&self, place: Option<usize>) -> f32 {
        self.subjects.support(place, |label| self.says[0][label.subject])
    }

    /// The support of the very nearest.
    pub(super) fn narrow(&self, place: Option<usize>) -> f32 {
        self.subjects.support(place, |label| self.says[1][label.subject])
    }

    /// The cosine of the word's nearest subject.
    pub(super) fn closest(&self, place: Option<usize>) -> f32 {
        highest(self.subjects.labels_of(place).map(|label| self.cosines[label.subject]))
    }

    /// The mean cosine of all its subjects, which is high for a word that belongs here and nowhere else.
    pub(super) fn loyalty(&self, place: Option<usize>) -> f32 {
        let add = |(sum, total): (f32, f32), label: Label| {
            (sum + label.weight * self.cosines[label.subject].max(0.0), total + label.weight)
        };
        let (sum, total) = self.subjects.labels_of(place).fold((0.0, f32::EPSILON), add);
        sum / total
    }
}

/// The subjects that some examples of a topic have in common.
pub(super) struct Shared<'a> {
    subjects: &'a Subjects,
    /// The weight of each vetted word as an example, and each subject's sum of them.
    own: Vec<f32>,
    votes: Vec<f32>,
    /// How strongly the examples agree on one subject.
    pub agreement: f32,
}

impl<'a> Shared<'a> {
    /// Each example is a place in the stock and a weight.
    pub(super) fn new(subjects: &'a Subjects, examples: impl Iterator<Item = (usize, f32)>) -> Self {
        let (mut votes, mut own) = (vec![0.0; subjects.sizes.len()], vec![0.0; subjects.labels.len()]);
        for (place, weight) in examples {
            own[place] = weight;
            subjects.labels[place].iter().for_each(|label| votes[label.subject] += weight * label.weight);
        }
        let strengths = votes.iter().zip(&subjects.sizes).map(|(votes, size)| votes / (size + SIZE_PADDING).sqrt());
        Self { subjects, agreement: highest(strengths), own, votes }
    }

    pub(super) fn support(&self, place: Option<usize>) -> f32 {
        let own = place.map_or(0.0, |place| self.own[place]);
        self.subjects.support(place, |label| {
            // An example is no evidence for itself.
            let votes = (self.votes[label.subject] - own * label.weight) / self.agreement.max(f32::EPSILON);
            votes * votes / (self.subjects.sizes[label.subject] + SIZE_PADDING)
        })
    }
}

fn highest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}
