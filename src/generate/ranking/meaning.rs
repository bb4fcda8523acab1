//! What the embedded vectors and subjects say about a topic's words.

use super::kin::Kin;
use super::stock::Cosines;
use super::subjects::{Near, Shared};
use super::{Row, Stock, Table, best};
use crate::base::word::Word;
use crate::lexicon::themes;
use crate::lexicon::vectors::{self, TopicVector, Vector};

/// How many of the best words so far are taken to show what the topic is like.
const EXAMPLES: usize = 24;
/// The rank at which one of them weighs half as much as the first.
const HALF_WEIGHT_AT: f32 = 12.0;
/// What a unit of the subjects' support is worth beside a cosine, in a rough score.
const COSINE_PER_SUPPORT: f32 = 0.15;
/// The rank whose rough score tells how rich a topic is in words.
const CUTOFF_RANK: usize = 100;

/// The topic as the embedded data sees it.
pub(crate) struct Meaning<'a> {
    pub stock: &'a Stock,
    pub topic: TopicVector,
    cosines: Cosines,
    near: Near<'a>,
    /// A rough score for each vetted word, in units of cosine.
    pub nearness: Vec<f32>,
    /// The nearest words.
    pub examples: Examples<'a>,
    /// Each theme's likeness by its name, and what the likest say.
    named: Vec<f32>,
    kin: Kin,
}

impl<'a> Meaning<'a> {
    /// `topic` is in lowercase words.
    pub(crate) fn new(stock: &'a Stock, topic: &[String]) -> Self {
        Self::of(stock, vectors::of_topic(topic), stock.themes.by_name(topic))
    }

    /// The topic that some `words` have in common, whose mean is `centre`.
    pub(crate) fn of_words(stock: &'a Stock, words: &[Word], centre: Vector) -> Self {
        let named = stock.themes.by_words(words.iter().map(|&word| (word, 1.0)));
        Self::of(stock, TopicVector { vector: Some(centre), known: 1.0 }, named)
    }

    fn of(stock: &'a Stock, topic: TopicVector, named: Vec<f32>) -> Self {
        let vector = topic.vector.as_ref();
        let (cosines, near) = rayon::join(|| stock.cosines(vector), || Near::new(&stock.subjects, vector));
        let nearness = rough_scores(stock, &cosines, |place| near.broad(Some(place)));
        let nearest = best(&nearness, if vector.is_some() { EXAMPLES } else { 0 });
        let examples = Examples::new(stock, nearest.into_iter().map(|place| stock.words[place].word));
        Self { stock, topic, cosines, near, nearness, examples, kin: Kin::new(stock.themes, &named), named }
    }

    /// What the themes say that are like the topic both by name and by its `examples`.
    pub(crate) fn kin(&self, examples: &Examples<'_>) -> Kin {
        let by_words = self.stock.themes.by_words(examples.words.iter().copied());
        Kin::new(self.stock.themes, &themes::blend(&self.named, &by_words))
    }

    /// A rough score for each vetted word, by the topic and by `examples` of it.
    pub(crate) fn with(&self, examples: &Examples<'_>) -> Vec<f32> {
        self.nearness.iter().zip(&examples.nearness).map(|(topic, examples)| topic.midpoint(*examples)).collect()
    }

    pub(crate) fn describe(&self, table: &mut Table) {
        let Self { stock, cosines, near, .. } = self;
        let vector = self.topic.vector.as_ref();
        table.set("topic_cosine", |row| cosine(row, vector));
        table.set("topic_sense", |row| nearest_sense(row, vector, cosines));
        table.set("prior", |row| row.place.map_or(0.0, |place| stock.prior(place)));
        table.set("subjects_broad", |row| near.broad(row.place));
        table.set("subjects_narrow", |row| near.narrow(row.place));
        table.set("subjects_closest", |row| near.closest(row.place));
        table.set("subjects_loyalty", |row| near.loyalty(row.place));
        table.set("subjects_count", |row| stock.subjects.versatility(row.place));
        table.set_all("topic_is_subject", near.best);
        table.set_all("topic_known", self.topic.known);
        table.set_all("topic_cutoff", best(&self.nearness, CUTOFF_RANK).pop().map_or(0.0, |last| self.nearness[last]));
        self.kin.describe(table, "topic");
        self.examples.describe(table, "near", self);
    }
}

/// Some of a topic's best words. Their centre finds its core, and the closest of them find its outlying clusters.
pub(crate) struct Examples<'a> {
    /// Each with its weight, and with its vector.
    words: Vec<(Word, f32)>,
    vectors: Vec<(Word, Vector)>,
    pub centre: Option<Vector>,
    cosines: Cosines,
    shared: Shared<'a>,
    nearness: Vec<f32>,
}

impl<'a> Examples<'a> {
    /// Takes the first few of `words`, which come best first.
    pub(crate) fn new(stock: &'a Stock, words: impl Iterator<Item = Word>) -> Self {
        let weights = (0..EXAMPLES).map(|rank| 1.0 / (1.0 + rank as f32 / HALF_WEIGHT_AT));
        let words: Vec<(Word, f32)> = words.zip(weights).collect();
        let known: Vec<_> =
            words.iter().filter_map(|&(word, weight)| Some((word, stock.vector_of(word)?, weight))).collect();
        let centre = Vector::mean(known.iter().map(|(_, vector, weight)| (vector.clone(), *weight)));
        let vetted = words.iter().filter_map(|&(word, weight)| Some((stock.place_of(word)?, weight)));
        let (cosines, shared) = (stock.cosines(centre.as_ref()), Shared::new(&stock.subjects, vetted));
        let nearness = rough_scores(stock, &cosines, |place| shared.support(Some(place)));
        let vectors = known.into_iter().map(|(word, vector, _)| (word, vector)).collect();
        Self { words, vectors, centre, cosines, shared, nearness }
    }

    /// Adds how like the examples each word is, and how well they hang together, in columns that begin with `name`.
    pub(crate) fn describe(&self, table: &mut Table, name: &str, meaning: &Meaning<'_>) {
        let centre = self.centre.as_ref();
        let with_centre = |vector: &Vector| centre.map_or(0.0, |centre| centre.dot(vector));
        let cohesion = self.vectors.iter().map(|(_, vector)| with_centre(vector)).sum::<f32>() / EXAMPLES as f32;
        table.set(&format!("{name}_cosine"), |row| cosine(row, centre));
        table.set(&format!("{name}_sense"), |row| nearest_sense(row, centre, &self.cosines));
        table.set(&format!("{name}_closest"), |row| self.closest(row));
        table.set(&format!("{name}_subjects"), |row| self.shared.support(row.place));
        table.set_all(&format!("{name}_agreement"), self.shared.agreement);
        table.set_all(&format!("{name}_cohesion"), cohesion);
        table.set_all(&format!("{name}_to_topic"), meaning.topic.vector.as_ref().map_or(0.0, with_centre));
        meaning.kin(self).describe(table, name);
    }

    /// The mean cosine of the three nearest examples. An example is no evidence for itself.
    fn closest(&self, row: &Row) -> f32 {
        let mut top = [0.0f32; 3];
        for (_, vector) in self.vectors.iter().filter(|(word, _)| *word != row.word) {
            let mut cosine = cosine(row, Some(vector));
            for held in &mut top {
                (*held, cosine) = (held.max(cosine), held.min(cosine));
            }
        }
        top.iter().sum::<f32>() / top.len() as f32
    }
}

fn rough_scores(stock: &Stock, cosines: &Cosines, support: impl Fn(usize) -> f32) -> Vec<f32> {
    let rough = |place: usize| {
        cosines.word[place].midpoint(cosines.sense[place]) + stock.prior(place) + COSINE_PER_SUPPORT * support(place)
    };
    (0..stock.words.len()).map(rough).collect()
}

fn cosine(row: &Row, vector: Option<&Vector>) -> f32 {
    row.vector.as_ref().zip(vector).map_or(0.0, |(own, other)| own.dot(other))
}

fn nearest_sense(row: &Row, vector: Option<&Vector>, cosines: &Cosines) -> f32 {
    let own = cosine(row, vector);
    row.place.map_or(own, |place| own.max(cosines.sense[place]))
}
