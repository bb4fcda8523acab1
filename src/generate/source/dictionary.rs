//! Scores from the embedded vectors, subjects and themes alone.

use super::{Candidate, Origin, Query, Scores, Source, Wanted};
use crate::base::error::Result;
use crate::base::topic::Topic;
use crate::generate::ranking::{Meaning, Ranker, Stock, Table, best_where, shortfall};

/// How many of the nearest words are judged in full, and how many of the likest themes'.
const CONTENDERS: usize = 500;
/// How many of the best words [`lift`] keeps from being filler, for each quota and at the least.
const LIFTED_PER_QUOTA: usize = 8;
const LEAST_LIFTED: usize = 12;
/// Their mean chance of being wrong, from which the topic is taken to be unknown.
const MAX_WRONG: f32 = 0.15;

pub(crate) struct Dictionary;

impl Source for Dictionary {
    fn score(&mut self, query: &Query<'_>) -> Result<Scores> {
        score(&query.request.topic, Wanted::by(query.request))
    }
}

pub(crate) fn score(topic: &Topic, wanted: Wanted) -> Result<Scores> {
    score_meaning(topic.as_str(), &Meaning::new(Stock::embedded(), &topic.words()), wanted)
}

pub(super) fn score_meaning(name: &str, meaning: &Meaning<'_>, wanted: Wanted) -> Result<Scores> {
    let (stock, kin) = (meaning.stock, meaning.kin(&meaning.examples));
    let rough = meaning.with(&meaning.examples);
    let near = best_where(&rough, CONTENDERS, |place| wanted.has(stock.words[place].word));
    let themed = kin.words().filter(|&word| wanted.has(word)).take(CONTENDERS);
    let contenders = near.into_iter().map(|place| stock.words[place].word).chain(themed);
    let mut table = Table::new(name, stock, contenders.collect(), |word| kin.takes_for_name(word));
    meaning.describe(&mut table);

    let judged = table.rows.iter().zip(Ranker::Dictionary.judge(&table)?);
    let judged = judged.map(|(row, judgement)| Candidate::judged(row, judgement, Origin::Dictionary));
    Ok(Scores::new(lift(judged.collect(), wanted), &rough, wanted))
}

/// The dictionary can be sure that its best words are related to a topic, and yet of no one of them that it plainly
/// belongs. They are no filler, so every score is raised until they are not weak.
fn lift(mut judged: Vec<Candidate>, wanted: Wanted) -> Vec<Candidate> {
    judged.sort_by(|a, b| b.log_odds.total_cmp(&a.log_odds));
    if let Some(best @ [.., last]) = judged.get(..LEAST_LIFTED.max(LIFTED_PER_QUOTA * wanted.quotas()))
        && best.iter().map(|candidate| candidate.wrong).sum::<f32>() < MAX_WRONG * best.len() as f32
    {
        let shift = shortfall(last.log_odds);
        judged.iter_mut().for_each(|candidate| candidate.log_odds += shift);
    }
    judged
}
