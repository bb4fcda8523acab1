//! One topic's evidence so far, and what the rankers make of it.

use super::Findings;
use super::evidence::Evidence;
use super::probe::SHOWN;
use super::readings::Readings;
use super::search::Search;
use crate::base::error::Result;
use crate::base::topic::Topic;
use crate::generate::ranking::{
    Examples, Judgement, Meaning, Ranker, Row, Table, WEAK_BELOW, best, best_where, shortfall, sigmoid,
};
use crate::generate::source::{Candidate, Origin, Wanted};

/// The table's rows: so many of the wanted words that the model likes best, as many by the vectors and by the
/// themes, and a few of any length, which show what the topic is like and what a fragment was cut from.
const CONTENDERS: usize = 350;
const ANY_LENGTH: usize = 60;
/// The log-odds from which a word is not worth probing.
const SURE: f32 = 3.2;
/// The words of the raw output.
const RAW_WORDS: usize = 40;

pub(super) struct Inquiry<'a> {
    pub topic: &'a Topic,
    pub wanted: Wanted,
    pub meaning: &'a Meaning<'a>,
    pub search: Search<'a>,
}

impl Inquiry<'_> {
    /// Puts the search's evidence in one table, and judges it.
    pub(super) fn rank(&self) -> Result<Ranked> {
        let (&Self { wanted, meaning, .. }, evidence) = (self, Evidence::new(&self.search));
        let stock = meaning.stock;
        let said = Examples::new(stock, evidence.ranked.iter().copied());
        let near = best_where(&meaning.with(&said), CONTENDERS, |place| wanted.has(stock.words[place].word));
        let kin = meaning.kin(&said);
        let words = (evidence.ranked.iter().copied().take(ANY_LENGTH))
            .chain(evidence.ranked.iter().copied().filter(|&word| wanted.has(word)).take(CONTENDERS))
            .chain(near.into_iter().map(|place| stock.words[place].word))
            .chain(kin.words().take(ANY_LENGTH))
            .chain(kin.words().filter(|&word| wanted.has(word)).take(CONTENDERS));
        let words = words.filter(|&word| stock.is_vetted(word) || !evidence.may_be_cut_short(word));
        let is_capitalized = |word| evidence.is_capitalized(word) || kin.takes_for_name(word);
        let mut table = Table::new(self.topic.as_str(), stock, words.collect(), is_capitalized);
        meaning.describe(&mut table);
        said.describe(&mut table, "said", meaning);
        evidence.describe(&mut table);
        let row_of = |word| table.rows.binary_search_by_key(word, |row| row.word).ok().map(|index| &table.rows[index]);
        let raw =
            evidence.ranked.iter().take(RAW_WORDS).filter_map(row_of).map(Row::written).collect::<Vec<_>>().join(", ");
        Ok(Ranked { judgements: Ranker::Search.judge(&table)?, table, raw })
    }
}

/// The probe only compares words with each other, so it cannot show that most of a topic's good words are filler. If it
/// says so, as a tiny model's may, all are raised until half as many are not weak as were `before` it.
fn tempered(mut after: Vec<Judgement>, before: &[Judgement]) -> Vec<Judgement> {
    let good = before.iter().filter(|judgement| sigmoid(judgement.log_odds) >= WEAK_BELOW).count();
    let log_odds: Vec<f32> = after.iter().map(|judgement| judgement.log_odds).collect();
    if let Some(last) = best(&log_odds, good / 2).pop() {
        let shift = shortfall(log_odds[last]);
        after.iter_mut().for_each(|judgement| judgement.log_odds += shift);
    }
    after
}

/// A table, and a judgement of each row.
pub(super) struct Ranked {
    table: Table,
    judgements: Vec<Judgement>,
    raw: String,
}

impl Ranked {
    /// Judges again, with what the probe has read.
    pub(super) fn reconsider(&mut self, readings: &Readings, meaning: &Meaning<'_>) -> Result<()> {
        let best = Examples::new(meaning.stock, self.best_first().map(|row| row.word));
        best.describe(&mut self.table, "best", meaning);
        readings.describe(&mut self.table);
        self.judgements = tempered(Ranker::Probe.judge(&self.table)?, &self.judgements);
        Ok(())
    }

    pub(super) fn into_findings(self) -> Findings {
        let judged = self.table.rows.iter().zip(self.judgements);
        Findings {
            judged: judged.map(|(row, judgement)| Candidate::judged(row, judgement, Origin::Model)).collect(),
            raw: self.raw,
        }
    }

    pub(super) fn best_first(&self) -> impl Iterator<Item = &Row> {
        let log_odds: Vec<f32> = self.judgements.iter().map(|judgement| judgement.log_odds).collect();
        best(&log_odds, log_odds.len()).into_iter().map(|index| &self.table.rows[index])
    }

    /// The attested words to show in a prompt, and the next `count` wanted ones, shared evenly among the quotas.
    pub(super) fn to_probe(&self, count: usize, wanted: Wanted) -> (Vec<&Row>, Vec<&Row>) {
        let mut rows = self.best_first().filter(|row| row.attested.is_some());
        let shown = rows.by_ref().take(SHOWN).collect();
        // The very surest will make a quota whatever the probe says. Only a count of the best needs their order.
        let sure = self.judgements.iter().filter(|judgement| judgement.log_odds > SURE).count();
        let rows = rows.skip(if wanted.quotas() > 1 { sure.saturating_sub(SHOWN) } else { 0 });
        let mut room = vec![count / wanted.quotas(); wanted.quotas()];
        let mut has_room = |quota: usize| room[quota].checked_sub(1).inspect(|&left| room[quota] = left).is_some();
        let mut probed: Vec<&Row> = rows.filter(|row| wanted.quota_of(row.word).is_some_and(&mut has_room)).collect();
        // Words that begin alike then share their first positions.
        probed.sort_by_cached_key(|row| row.written());
        (shown, probed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_probe_may_reorder_freely_but_not_make_filler_of_most_good_words() {
        let judged = |values: [f32; 4]| values.map(|log_odds| Judgement { log_odds, wrong: 0.0 }).to_vec();
        let (before, mild) = (judged([2.0; 4]), judged([1.0, -3.0, 4.0, -1.0]));
        assert_eq!(tempered(mild.clone(), &before), mild);
        let harsh = tempered(judged([-1.0, -3.0, 0.0, -2.0]), &before);
        assert!(harsh.iter().map(|judgement| sigmoid(judgement.log_odds) >= WEAK_BELOW).eq([true, false, true, false]));
    }
}
