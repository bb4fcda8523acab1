//! Asks the model outright whether each borderline word belongs, all in one batch.

use super::prompts::{self, VERDICTS};
use super::spellings::Spellings;
use crate::error::{Error, Result};
use crate::model::{Tree, Vocabulary};
use crate::source::ranker::best;
use crate::topic::Topic;
use crate::word::LENGTHS;
use crate::{lexicon, watch::Watch};

/// Words are asked about from this rank within their length. Those ahead of it would make the list whatever the verdict.
const FIRST_RANK: usize = 15;
/// Words in one pass. Cancellation is noticed between passes.
const BATCH: usize = 36;
/// Plain words, of which the least relevant is shown as an example of an unrelated one.
const FOILS: [&str; 4] = ["SOFA", "HURRY", "ELBOW", "TAXI"];

pub(super) struct Jury<'a> {
    pub vocabulary: &'a Vocabulary,
    pub spellings: &'a [Spellings],
    pub watch: &'a dyn Watch,
}

impl Jury<'_> {
    /// Lexicon rows, each with the model's log-odds that the word is related. `per_length` words of each length are asked.
    pub(super) fn ask(
        &self,
        tree: &mut Tree,
        topic: &Topic,
        scores: &[f32],
        per_length: usize,
    ) -> Result<Vec<(usize, f32)>> {
        let entries = lexicon::entries();
        let ranking = best(scores, scores.len());
        let of_length = |length| ranking.iter().copied().filter(move |&row| entries[row].word.len() == length);
        let asked: Vec<usize> =
            LENGTHS.into_iter().flat_map(|n| of_length(n).skip(FIRST_RANK).take(per_length)).collect();

        let text = |row: &usize| entries[*row].word.as_str().to_ascii_lowercase();
        let good =
            ranking.iter().filter(|&&row| !entries[row].is_name).map(text).find(|word| !topic.key().contains(word));
        let bad = ranking.iter().rfind(|&&row| FOILS.contains(&entries[row].word.as_str())).map(text);
        let prompt =
            prompts::verdict(self.vocabulary, topic.key(), [&good.unwrap_or_default(), &bad.unwrap_or_default()])?;
        let start = tree.push_path(None, &prompt).pop();

        let (yes, no) =
            (self.vocabulary.encode_continuation(VERDICTS[0])?, self.vocabulary.encode_continuation(VERDICTS[1])?);
        let fork = yes.iter().zip(&no).position(|(a, b)| a != b);
        let fork = fork.ok_or_else(|| Error::Model("the tokenizer cannot tell plain words apart".into()))?;
        let mut verdicts = Vec::new();
        for batch in asked.chunks(BATCH) {
            if self.watch.is_cancelled() {
                return Err(Error::Cancelled);
            }
            let kept = tree.len();
            let question =
                |&row: &usize| [&self.spellings[row][usize::from(entries[row].is_name)], &yes[..fork]].concat();
            let ends: Vec<_> = batch.iter().filter_map(|row| tree.push_path(start, &question(row)).pop()).collect();
            let margin = |prediction: &Vec<f32>| prediction[yes[fork] as usize] - prediction[no[fork] as usize];
            verdicts.extend(batch.iter().copied().zip(tree.predict(&ends)?.iter().map(margin)));
            tree.truncate(kept);
        }
        Ok(verdicts)
    }
}
