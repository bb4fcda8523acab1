//! From evidence about words to the chance that each belongs to a topic.
//!
//! A request's contenders are the rows of one [`Table`]. Each source of evidence adds named columns, and a fitted
//! [`Ranker`] reads those that it names.

mod kin;
mod meaning;
mod ranker;
mod stock;
mod subjects;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use self::meaning::{Examples, Meaning};
pub(crate) use self::ranker::{Judgement, Ranker};
pub(crate) use self::stock::Stock;
pub(crate) use self::table::{Row, Table};

/// A word less likely than this to plainly belong is only filler.
pub(crate) const WEAK_BELOW: f32 = 0.65;

pub(crate) fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// What these log-odds lack of being just clear of [`WEAK_BELOW`], if anything.
pub(crate) fn shortfall(log_odds: f32) -> f32 {
    ((WEAK_BELOW / (1.0 - WEAK_BELOW)).ln() + 0.005 - log_odds).max(0.0)
}

/// The indices of the `count` highest scores, highest first. Ties go to the lower index.
pub(crate) fn best(scores: &[f32], count: usize) -> Vec<usize> {
    let order = |&a: &usize, &b: &usize| scores[b].total_cmp(&scores[a]).then(a.cmp(&b));
    let mut indices: Vec<usize> = (0..scores.len()).collect();
    if count < indices.len() {
        indices.select_nth_unstable_by(count, order);
        indices.truncate(count);
    }
    indices.sort_unstable_by(order);
    indices
}

/// As [`best`], among the indices that `keep` accepts.
pub(crate) fn best_where(scores: &[f32], count: usize, keep: impl Fn(usize) -> bool) -> Vec<usize> {
    let kept: Vec<usize> = (0..scores.len()).filter(|&index| keep(index)).collect();
    let scores: Vec<f32> = kept.iter().map(|&index| scores[index]).collect();
    best(&scores, count).into_iter().map(|place| kept[place]).collect()
}

/// An embedded file of `words/lexicon/rankers`, or what a build with the `lab` feature is given in its place.
pub(crate) fn fitted(name: &str, embedded: &'static str) -> std::borrow::Cow<'static, str> {
    #[cfg(feature = "lab")]
    if let Some(text) = crate::base::lab::replacement(name) {
        return text.into();
    }
    let _ = name;
    embedded.into()
}
