//! Scores from the embedded vectors and subjects alone.

use super::{Candidate, Origin, Query, Scores, Source, Wanted};
use crate::base::error::Result;
use crate::base::topic::Topic;
use crate::generate::ranking::{Meaning, Ranker, Stock, Table, best_where};
use crate::lexicon::vectors::{self, TopicVector};

/// How many of the nearest words are judged in full.
const CONTENDERS: usize = 900;

pub(crate) struct Dictionary;

impl Source for Dictionary {
    fn score(&mut self, query: &Query<'_>) -> Result<Scores> {
        score(&query.request.topic, Wanted::by(query.request))
    }
}

pub(crate) fn score(topic: &Topic, wanted: Wanted) -> Result<Scores> {
    score_meaning(topic.as_str(), vectors::of_topic(&topic.words()), wanted)
}

pub(super) fn score_meaning(name: &str, topic: TopicVector, wanted: Wanted) -> Result<Scores> {
    let stock = Stock::embedded();
    let meaning = Meaning::new(stock, topic);
    let rough = meaning.with(&meaning.examples);
    let contenders = best_where(&rough, CONTENDERS, |place| wanted.has(stock.words[place].word));
    let mut table =
        Table::new(name, stock, contenders.iter().map(|&place| stock.words[place].word).collect(), |_| false);
    meaning.describe(&mut table);

    let judged = table.rows.iter().zip(Ranker::Dictionary.judge(&table)?);
    let judged = judged.map(|(row, judgement)| Candidate::judged(row, judgement, Origin::Dictionary));
    Ok(Scores::new(judged.collect(), &rough, wanted))
}
