//! Replacing one word of a finished batch, and moving nothing else.
//!
//! A swap is written to the manifest first, with all that it needs. The topic files and then the results follow from
//! that, so a run that is killed half way, or that makes the results again, ends the same.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::journal::{self, Outcome, Record};
use super::maker::Maker;
use super::topic_file::TopicFile;
use super::{Job, topic_of};
use crate::base::error::{Error, Result};
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::base::word_list::WordList;
use crate::lexicon::difficulty::difficulty;
use crate::lexicon::{self, clues};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Swap {
    pub word: Word,
    pub with: Word,
    pub topic: String,
    /// In the topics file.
    pub line: usize,
    /// The line of `results.jsonl`, from 1.
    result: usize,
    relevance: f64,
    pub weak: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clue: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old_clue: Option<String>,
}

impl Swap {
    /// Says whether the list had the word.
    fn apply(&self, list: &mut WordList) -> bool {
        let has_new = list.words.contains(&self.with);
        let Some(place) = list.words.iter_mut().find(|word| **word == self.word && !has_new) else { return false };
        *place = self.with;
        list.difficulties.remove(&self.word);
        list.difficulties.insert(self.with, difficulty(self.with.as_str()));
        list.relevance.remove(&self.word);
        list.relevance.insert(self.with, self.relevance);
        let is_weak = |word: &&Word| if **word == self.with { self.weak } else { list.weak.contains(word) };
        list.weak = list.words.iter().filter(is_weak).copied().collect();
        if let Some(clues) = &mut list.clues {
            clues.remove(&self.word);
            clues.extend(self.clue.clone().map(|clue| (self.with, clue)));
        }
        true
    }
}

/// The words that result `index` had before any swap. Later topics were made around those.
pub(super) fn undone(swaps: &[Swap], index: usize, mut words: Vec<Word>) -> Vec<Word> {
    for swap in swaps.iter().rev().filter(|swap| swap.result == index + 1) {
        words.iter_mut().filter(|word| **word == swap.with).for_each(|word| *word = swap.word);
    }
    words
}

/// Chooses a word for each place where one of the job's stands in `results`, to which the `earlier` swaps were made.
pub(super) fn choose(job: &Job, maker: &mut Maker, results: &Path, earlier: &[Swap]) -> Result<Vec<Swap>> {
    let (mut lists, mut used) = (Vec::new(), HashSet::new());
    journal::scan(results, |index, record| {
        let Outcome::Listed(list) = record.outcome else { return Ok(()) };
        if job.no_repeats {
            used.extend(list.words.iter().copied());
        }
        lists.extend(list.words.iter().any(|word| job.swap.contains(word)).then_some((index, list)));
        Ok(())
    })?;
    let is_known = |word: &&Word| {
        lists.iter().any(|(_, list)| list.words.contains(word)) || earlier.iter().any(|swap| swap.word == **word)
    };
    if let Some(word) = job.swap.iter().find(|word| !is_known(word)) {
        return Err(Error::Invalid(format!("{word} is in none of the batch's lists, so nothing was swapped")));
    }
    // A word that a person added by hand is used too.
    let topics = job.rows.iter().filter(|_| job.no_repeats).filter_map(|row| Topic::new(row.topic()).ok());
    for file in topics
        .map(|topic| (topic.key().to_owned(), TopicFile::new(&job.out, topic)))
        .collect::<BTreeMap<_, _>>()
        .values()
    {
        used.extend(file.words()?);
    }

    let unwanted: HashSet<Word> = earlier.iter().map(|swap| swap.word).chain(job.swap.iter().copied()).collect();
    let mut swaps = Vec::new();
    for (index, mut list) in lists {
        let row = &job.rows[index];
        let request = maker.request(row)?;
        // The list's other words stay allowed, so that those of `include` still steer.
        let taken = used.iter().filter(|word| !list.words.contains(word)).chain(&unwanted).copied().collect();
        let mut generated = maker.make(&request, &taken)?;
        generated.picks.append(&mut generated.spares);
        generated.picks.sort_by_key(|pick| pick.is_weak());
        let next = WordList::from(generated);
        for word in list.words.clone().into_iter().filter(|word| job.swap.contains(word)) {
            let families: HashSet<String> =
                list.words.iter().chain(&unwanted).map(|word| lexicon::family(word.as_str())).collect();
            let fits = |other: &&Word| {
                (request.count.is_some() || other.len() == word.len())
                    && !families.contains(&lexicon::family(other.as_str()))
            };
            let &with = next.words.iter().find(fits).ok_or_else(|| {
                Error::Invalid(format!(
                    "no word is left to replace {word} on line {}, so nothing was swapped",
                    row.line()
                ))
            })?;
            let company = [&list.words[..], &[with]].concat();
            let clue = list
                .clues
                .as_ref()
                .and_then(|_| clues::for_words(&request.topic, &company, request.spelling).remove(&with));
            let swap = Swap {
                word,
                with,
                topic: request.topic.to_string(),
                line: row.line(),
                result: index + 1,
                relevance: next.relevance[&with],
                weak: next.weak.contains(&with),
                clue,
                old_clue: list.clues.as_ref().and_then(|clues| clues.get(&word).cloned()),
            };
            swap.apply(&mut list);
            used.extend(job.no_repeats.then_some(with));
            swaps.push(swap);
        }
    }
    Ok(swaps)
}

/// Makes those of the swaps that the `results` in `dir` do not have yet.
pub(super) fn apply(swaps: &[Swap], dir: &Path, results: &Path) -> Result<()> {
    if swaps.is_empty() {
        return Ok(());
    }
    let mut by_result = BTreeMap::<usize, Vec<&Swap>>::new();
    swaps.iter().for_each(|swap| by_result.entry(swap.result).or_default().push(swap));
    let (mut changed, mut by_topic) =
        (BTreeMap::<usize, Record>::new(), BTreeMap::<String, (Topic, Vec<&Swap>)>::new());
    journal::scan(results, |index, mut record| {
        let (Outcome::Listed(list), Some(swaps)) = (&mut record.outcome, by_result.get(&(index + 1))) else {
            return Ok(());
        };
        let made: Vec<&Swap> = swaps.iter().copied().filter(|swap| swap.apply(list)).collect();
        if !made.is_empty() {
            let topic = topic_of(list)?;
            by_topic.entry(topic.key().to_owned()).or_insert((topic, Vec::new())).1.extend(made);
            changed.insert(index, record);
        }
        Ok(())
    })?;
    for (topic, swaps) in by_topic.into_values() {
        TopicFile::new(dir, topic).swap(&swaps)?;
    }
    if changed.is_empty() { Ok(()) } else { journal::replace(results, &changed) }
}
