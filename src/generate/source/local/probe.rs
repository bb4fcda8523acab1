//! Reads from the model's hidden states how well each contender fits a list of the topic's best words.
//!
//! A small model knows more than it can say. Asked whether a word belongs, it answers poorly, but its state on reading
//! the word tells much, along one direction. Each model finds its own direction, once, from a few rated lists.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::{Primer, prompts, ridge};
use crate::base::error::Result;
use crate::base::topic::Topic;
use crate::base::word::GAME_LENGTHS;
use crate::generate::source::cache::{read_sealed_floats, write_sealed};
use crate::generate::source::ranker::{Ranker, best};
use crate::lexicon;
use crate::llm::{Model, Token, dot};

/// Each row has a topic, its words to show, and then the words rated 0, 1, 2, 3 and 4.
const LESSONS: &str = include_str!("../../../../words/lexicon/rankers/lessons.tsv");
/// How many of the best words the prompt shows. They make the list anyway, and are not probed.
const SHOWN: usize = 10;

/// A prompt, and the words to read after it.
#[derive(Debug)]
struct Question {
    prompt: Vec<Token>,
    words: Vec<Vec<Token>>,
}

impl Question {
    fn new(model: &Model, topic: &str, shown: &[String], words: &[String]) -> Result<Self> {
        let vocabulary = &model.vocabulary;
        Ok(Self { prompt: prompts::probe(vocabulary, topic, shown)?, words: vocabulary.encode_words(words)? })
    }

    /// Each word's state, less the mean of them all, which is the topic's doing.
    fn states(&self, model: &Model, primer: &Primer, report: &dyn Fn(usize) -> Result<()>) -> Result<Vec<Vec<f32>>> {
        let mut states = model.decoder.read_midway(primer.memory.clone(), &self.prompt, &self.words, report)?;
        ridge::center(&mut states);
        Ok(states)
    }
}

pub(super) struct Probe {
    path: PathBuf,
    /// Empty until calibrated.
    direction: Vec<f32>,
    /// The states for the lessons read so far. They outlast a cancelled call, so that a server on a slow machine gets
    /// further with each.
    studied: Vec<Vec<Vec<f32>>>,
}

impl Probe {
    pub(super) fn new(prepared: &Path) -> Self {
        Self { path: prepared.with_extension("probe"), direction: Vec::new(), studied: Vec::new() }
    }

    /// Finds the direction, unless it is known or lies beside the prepared weights. `report` is told the lessons done,
    /// and their total.
    pub(super) fn calibrate(
        &mut self,
        model: &Model,
        primer: &Primer,
        report: &dyn Fn(u64, u64) -> Result<()>,
    ) -> Result<()> {
        if !self.direction.is_empty() {
            return Ok(());
        }
        let (questions, ratings) = lessons(model)?;
        // As for the scores, the ranker's weights stand for the rest of the recipe.
        let recipe = format!("{} {questions:?} {ratings:?}", std::env::consts::ARCH);
        let key = Sha256::new().chain_update(recipe).chain_update(Ranker::Probe.weights());
        if let Some(direction) = read_sealed_floats(&self.path, &key) {
            self.direction = direction;
            return Ok(());
        }
        while let Some(question) = questions.get(self.studied.len()) {
            let done = self.studied.len() as u64;
            self.studied.push(question.states(model, primer, &|_| report(done, questions.len() as u64))?);
        }
        self.direction = ridge::fit(std::mem::take(&mut self.studied).into_iter().flatten().collect(), &ratings);
        write_sealed(&self.path, &key, bytemuck::cast_slice(&self.direction));
        Ok(())
    }

    /// Three features for each word of the lexicon: whether it was shown, whether it was probed, and by how much its
    /// rating is thought to exceed the mean of those probed. They are the best `per_length` of each length by `scores`.
    /// A model that learned little from the lessons gives small differences, and so has less say.
    pub(super) fn read(
        &self,
        model: &Model,
        primer: &Primer,
        topic: &Topic,
        scores: &[f32],
        per_length: usize,
        report: &dyn Fn(usize, usize) -> Result<()>,
    ) -> Result<[Vec<f32>; 3]> {
        let ranking = best(scores, scores.len());
        let (shown, rest) = ranking.split_at(SHOWN);
        let of_length = |length| rest.iter().copied().filter(move |&row| lexicon::entries()[row].word.len() == length);
        let mut probed: Vec<usize> = GAME_LENGTHS.into_iter().flat_map(|n| of_length(n).take(per_length)).collect();
        // Words that begin alike then share their first positions.
        probed.sort_by_cached_key(|&row| spelled(row));
        let [shown_words, words] = [shown, &probed].map(|rows| rows.iter().copied().map(spelled).collect::<Vec<_>>());
        let question = Question::new(model, topic.key(), &shown_words, &words)?;
        let states = question.states(model, primer, &|done| report(done, words.len()))?;

        let [mut is_shown, mut is_probed, mut readings] = [(); 3].map(|()| vec![0.0; scores.len()]);
        shown.iter().for_each(|&row| is_shown[row] = 1.0);
        for (&row, state) in probed.iter().zip(&states) {
            (is_probed[row], readings[row]) = (1.0, dot(&self.direction, state));
        }
        Ok([is_shown, is_probed, readings])
    }
}

/// A row of the lexicon as running text has it.
fn spelled(row: usize) -> String {
    let entry = &lexicon::entries()[row];
    let lowercase = entry.word.as_str().to_ascii_lowercase();
    if entry.is_name { prompts::title_case(&lowercase) } else { lowercase }
}

/// The lessons' questions, and the ratings of all their words in order.
fn lessons(model: &Model) -> Result<(Vec<Question>, Vec<f32>)> {
    let (mut questions, mut ratings) = (Vec::new(), Vec::new());
    for row in LESSONS.lines().skip(1) {
        let (topic, cells) = row.split_once('\t').expect("the embedded lessons are well formed");
        let cells: Vec<Vec<String>> =
            cells.split('\t').map(|cell| cell.split_whitespace().map(String::from).collect()).collect();
        let (shown, by_rating) = (&cells[0], &cells[1..]);
        questions.push(Question::new(model, topic, shown, &by_rating.concat())?);
        ratings.extend(by_rating.iter().enumerate().flat_map(|(rating, words)| vec![rating as f32; words.len()]));
    }
    Ok((questions, ratings))
}
