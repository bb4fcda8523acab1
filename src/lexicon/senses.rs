//! Which sense of a word a topic calls for: BANK differs for Rivers and for Money.

use std::collections::HashMap;

use super::family;
use super::glossary::{Sense, senses_of};
use super::vectors::{self, Vector};
use crate::base::word::Word;

/// What each kind of evidence is worth in choosing among a word's senses, and in the log-odds that the choice is right.
/// Both columns are logistic regressions on `tools/ranking/labels/senses.tsv`.
const WEIGHTS: [[f32; 2]; 11] = [
    [-0.4, 1.3],  // the sense's nearest theme, and the topic
    [1.8, 2.3],   // that theme, and the list's centre
    [-0.2, -1.5], // the whole sense, and the topic
    [7.1, 2.0],   // the whole sense, and the list's company
    [4.0, 1.1],   // the whole sense, and the list's centre
    [4.2, 1.9],   // the whole sense, and the word itself
    [0.0, 1.7],   // the word, and the topic
    [0.0, 0.8],   // the word, and the list's centre
    [1.6, 1.7],   // how many other words share its themes
    [3.6, 1.7],   // a theme that the topic names outright
    [1.0, 0.2],   // being the commonest sense
];
const BIAS: f32 = -3.1;
/// What the best sense's lead over the next adds to those log-odds, up to that of a word's only sense.
const PER_LEAD: f32 = 0.5;
const MAX_LEAD: f32 = 4.0;
/// The topic counts for so many words in the company and the centre, so that it decides for a short list.
const TOPIC_WORDS: f32 = 3.0;

/// A topic, and the words that were chosen for it.
pub(super) struct Context {
    families: Vec<String>,
    topic: Option<Vector>,
    /// What the words with only one sense are about, and the centre of all the words. They speak for "Week 3".
    company: Option<Vector>,
    centre: Option<Vector>,
    /// The words that have each theme, in any sense.
    themes: HashMap<&'static str, Vec<&'static str>>,
    size: f32,
}

impl Context {
    /// Both are in American spelling.
    pub(super) fn new(topic: &[String], words: &[Word]) -> Self {
        let (mut themes, mut sure) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for &word in words {
            let senses: Vec<Sense> = senses_of(word).collect();
            if let [only] = senses[..] {
                sure.extend(vector_of(only.themes).map(|vector| (vector, 1.0)));
            }
            for sense in senses {
                sense.themes.split(", ").for_each(|theme| themes.entry(theme).or_default().push(sense.word));
            }
        }
        let meaning = vectors::of_topic(topic).vector;
        let lead = || meaning.clone().map(|vector| (vector, TOPIC_WORDS)).into_iter();
        let all = words.iter().filter_map(|&word| Some((vectors::stored(word)?.vector(), 1.0)));
        Self {
            families: families(topic),
            company: Vector::mean(lead().chain(sure)),
            centre: Vector::mean(lead().chain(all)),
            topic: meaning,
            themes,
            size: words.len().max(1) as f32,
        }
    }

    /// The best of `senses`, which come commonest first, and the log-odds that it is right.
    pub(super) fn pick(&self, senses: &[Sense]) -> Option<(Sense, f32)> {
        let weigh = |(rank, sense): (usize, &Sense)| {
            let terms = self.evidence(sense, rank).into_iter().zip(WEIGHTS);
            let (fit, odds) =
                terms.fold((0.0, BIAS), |(fit, odds), (value, [a, b])| (fit + a * value, odds + b * value));
            (*sense, fit, odds)
        };
        let mut weighed: Vec<(Sense, f32, f32)> = senses.iter().enumerate().map(weigh).collect();
        weighed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let &(sense, fit, odds) = weighed.first()?;
        let lead = weighed.get(1).map_or(MAX_LEAD, |second| MAX_LEAD.min(fit - second.1));
        Some((sense, odds + PER_LEAD * lead))
    }

    /// In the order of [`WEIGHTS`].
    fn evidence(&self, sense: &Sense, rank: usize) -> [f32; WEIGHTS.len()] {
        let cosine = |a: &Option<Vector>, b: &Option<Vector>| a.as_ref().zip(b.as_ref()).map_or(0.0, |(a, b)| a.dot(b));
        let themes = || sense.themes.split(", ");
        let nearest = |to| themes().map(|theme| cosine(&vector_of(theme), to)).fold(0.0, f32::max);
        let is_named = themes().any(|theme| families(&words_of(theme)).iter().all(|word| self.families.contains(word)));
        let sharers = |theme| self.themes.get(theme).into_iter().flatten().filter(|&&word| word != sense.word).count();
        let parts = [sense.themes, sense.definition].into_iter().filter_map(vector_of);
        let (whole, own) = (Vector::mean(parts.map(|part| (part, 1.0))), vector_of(sense.word));
        [
            nearest(&self.topic),
            nearest(&self.centre),
            cosine(&whole, &self.topic),
            cosine(&whole, &self.company),
            cosine(&whole, &self.centre),
            cosine(&whole, &own),
            cosine(&own, &self.topic),
            cosine(&own, &self.centre),
            (themes().map(sharers).sum::<usize>() as f32 / self.size).sqrt(),
            f32::from(is_named),
            f32::from(rank == 0),
        ]
    }
}

fn words_of(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_ascii_lowercase).collect()
}

fn vector_of(text: &str) -> Option<Vector> {
    vectors::of_topic(&words_of(text)).vector
}

fn families(words: &[String]) -> Vec<String> {
    words.iter().map(|word| family(&word.to_ascii_uppercase())).collect()
}
