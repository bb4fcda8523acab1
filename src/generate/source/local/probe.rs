//! Reads from the model's hidden states how well each contender fits a list of the topic's best words.
//!
//! A small model knows more than it can say. Asked whether a word belongs, it answers poorly, but its state on reading
//! the word tells much, along one direction. Each model finds its own direction, once, from a few rated lists.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::{Primer, prompts, ridge};
use crate::base::error::Result;
use crate::generate::ranking::fitted;
use crate::generate::source::cache::{read_sealed_floats, write_sealed};
use crate::llm::{Model, Token, dot};

/// Each row has a topic, its words to show, and then the words rated 2, 1 and 0.
const CALIBRATION: &str = include_str!("../../../../words/lexicon/rankers/calibration.tsv");
/// The reading that each of those ratings should give.
const TARGETS: [f32; 3] = [1.0, 0.0, -0.5];
/// The release that last changed the probe's prompt, depth or arithmetic. An upgrade that keeps it need not calibrate.
const METHOD: &str = "0.3.0";
/// How many of the best words the prompt shows. They make the list anyway, and are not probed.
pub(super) const SHOWN: usize = 10;

/// A prompt, and the words to read after it.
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
    /// The states for the rated lists read so far. They outlast a cancelled call, so that a server on a slow machine gets
    /// further with each.
    states: Vec<Vec<Vec<f32>>>,
}

impl Probe {
    pub(super) fn new(prepared: &Path) -> Self {
        Self { path: prepared.with_extension("probe"), direction: Vec::new(), states: Vec::new() }
    }

    pub(super) fn stored(&self) -> Option<Vec<f32>> {
        read_sealed_floats(&self.path, &key())
    }

    /// Finds the direction, unless it is known or lies beside the prepared weights. `report` is told the rated lists done,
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
        if let Some(direction) = self.stored() {
            self.direction = direction;
            return Ok(());
        }
        let (questions, ratings) = rated_lists(model)?;
        while let Some(question) = questions.get(self.states.len()) {
            let done = self.states.len() as u64;
            self.states.push(question.states(model, primer, &|_| report(done, questions.len() as u64))?);
        }
        self.direction = ridge::fit(std::mem::take(&mut self.states).into_iter().flatten().collect(), &ratings);
        write_sealed(&self.path, &key(), bytemuck::cast_slice(&self.direction));
        Ok(())
    }

    /// For a topic, the words to show and the words to probe: by how much each of the last is thought to be rated above
    /// their mean. A model that learned little in calibration gives small differences, and so has less say.
    pub(super) fn read(
        &self,
        model: &Model,
        primer: &Primer,
        (topic, shown, words): (&str, &[String], &[String]),
        report: &dyn Fn(usize) -> Result<()>,
    ) -> Result<Vec<f32>> {
        let states = Question::new(model, topic, shown, words)?.states(model, primer, report)?;
        Ok(states.iter().map(|state| dot(&self.direction, state)).collect())
    }
}

fn key() -> Sha256 {
    Sha256::new().chain_update(METHOD).chain_update(&*fitted("calibration", CALIBRATION))
}

/// The questions of the calibration, and the targets for all their words in order.
fn rated_lists(model: &Model) -> Result<(Vec<Question>, Vec<f32>)> {
    let (mut questions, mut targets) = (Vec::new(), Vec::new());
    for row in fitted("calibration", CALIBRATION).lines().skip(1) {
        let (topic, cells) = row.split_once('\t').expect("the embedded calibration is well formed");
        let cells: Vec<Vec<String>> =
            cells.split('\t').map(|cell| cell.split_whitespace().map(String::from).collect()).collect();
        let (shown, by_rating) = (&cells[0], &cells[1..]);
        questions.push(Question::new(model, &topic.to_lowercase(), shown, &by_rating.concat())?);
        targets.extend(by_rating.iter().zip(TARGETS).flat_map(|(words, target)| vec![target; words.len()]));
    }
    Ok((questions, targets))
}
