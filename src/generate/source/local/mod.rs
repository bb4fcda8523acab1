//! Scores from a local model: its whole next-token distribution, read along its own short draft.

mod draft;
mod evidence;
mod primer;
mod probe;
mod prompts;
mod ridge;
pub(crate) mod spellings;

use std::path::{Path, PathBuf};

use self::draft::Draft;
use self::evidence::Evidence;
use self::primer::Primer;
use self::probe::Probe;
use self::spellings::Spellings;
use super::meaning::{Meaning, leaders};
use super::ranker::Ranker;
use super::{Candidate, Origin, Query, Scores, Source, cache};
use crate::base::error::{Error, Result};
use crate::base::progress::{Observer, Stage};
use crate::base::request::Effort;
use crate::base::topic::Topic;
use crate::base::word::Word;
use crate::lexicon;
use crate::lexicon::vectors;
use crate::llm::{Model, Node, Token};
use crate::models::ReadyModel;

/// Streams in the draft: one vector's worth of positions.
const STREAMS: usize = 8;
/// Long words that join the draft in showing the vectors what the model takes the topic to be.
const LONG_WORDS: usize = 12;
/// What each of them weighs, where the best word of the lexicon weighs 1.
const LONG_WORD_WEIGHT: f32 = 0.6;

/// The work that an effort buys. Passes come in multiples of 8 positions, since fewer cost as much.
struct Recipe {
    /// For each pass after the prompt, the branches that run beside the draft's streams.
    branches: &'static [usize],
    probed_per_length: usize,
}

impl Recipe {
    fn of(effort: Effort) -> Self {
        match effort {
            Effort::Low => Self { branches: &[8, 0], probed_per_length: 0 },
            Effort::Medium => Self { branches: &[16, 8, 8, 0], probed_per_length: 0 },
            Effort::High => Self { branches: &[24, 16, 8, 8, 8, 0, 0, 0], probed_per_length: 80 },
        }
    }
}

/// A model that is loaded at the first topic whose scores are not cached.
pub(crate) struct LocalModel {
    ready: ReadyModel,
    cache_dir: PathBuf,
    scorer: Option<Scorer>,
}

impl LocalModel {
    pub(crate) fn new(ready: ReadyModel, cache_dir: &Path) -> Self {
        Self { ready, cache_dir: cache_dir.to_owned(), scorer: None }
    }

    pub(crate) fn is(&self, model: &ReadyModel) -> bool {
        self.ready == *model
    }
}

impl Source for LocalModel {
    fn score(&mut self, &Query { request, observer, .. }: &Query<'_>) -> Result<Scores> {
        let entry = cache::Entry::new(&self.cache_dir, &self.ready.fingerprint, &request.topic, request.effort);
        if let Some(scores) = entry.read() {
            return Ok(scores);
        }
        let scorer = self.scorer.take().map_or_else(|| Scorer::load(&self.ready.name, &self.ready.prepared), Ok)?;
        let scores = self.scorer.insert(scorer).score(&request.topic, request.effort, observer)?;
        entry.write(&scores);
        Ok(scores)
    }
}

struct Scorer {
    name: String,
    model: Model,
    primer: Primer,
    probe: Probe,
    spellings: Vec<Spellings>,
    comma: Token,
}

impl Scorer {
    pub(crate) fn load(name: &str, prepared: &Path) -> Result<Self> {
        let model = Model::load(prepared)?;
        let &[comma] = &model.vocabulary.encode_continuation(",")?[..] else {
            return Err(Error::Model("the tokenizer has no token for a comma".into()));
        };
        let (primer, spellings) =
            rayon::join(|| Primer::obtain(&model, prepared), || spellings::of_lexicon(&model.vocabulary));
        Ok(Self {
            name: name.to_owned(),
            primer: primer?,
            probe: Probe::new(prepared),
            spellings: spellings?,
            model,
            comma,
        })
    }

    pub(crate) fn score(&mut self, topic: &Topic, effort: Effort, observer: &dyn Observer) -> Result<Scores> {
        let recipe = Recipe::of(effort);
        let probes = recipe.probed_per_length > 0;
        if probes {
            let report = |done, total| observer.step(Stage::Calibrating, &self.name, done, total);
            self.probe.calibrate(&self.model, &self.primer, &report)?;
        }
        // Probing takes about as long as all the passes before it.
        let passes = 1 + recipe.branches.len();
        let steps = if probes { 2 * passes } else { passes };
        let report = |done: usize| observer.step(Stage::Generating, &self.name, done as u64, steps as u64);
        let blind = cfg!(feature = "lab") && std::env::var_os("WRDLER_LAB_BLIND").is_some();
        let known = vectors::of_topic(&if blind { Vec::new() } else { topic.words() });
        let mut meaning = Meaning::new(known.vector.as_ref(), known.known);

        let (evidence, entries) = self.explore(topic, &meaning.nearness, recipe.branches, &report)?;
        let written: Vec<Word> = entries.iter().filter_map(|entry| as_word(entry)).collect();
        describe(&mut meaning, &evidence, &entries, &written);
        let mut log_odds = Ranker::Model.log_odds(&meaning.features);

        if probes {
            let report = |done: usize, total: usize| report(passes + passes * done / total);
            let count = recipe.probed_per_length;
            meaning.features.extend(self.probe.read(&self.model, &self.primer, topic, &log_odds, count, &report)?);
            meaning.features.push_with_standing(log_odds);
            log_odds = Ranker::Probe.log_odds(&meaning.features);
        }
        report(steps)?;

        let mut scores = Scores::of_lexicon(log_odds, Origin::Model, entries.join(", "));
        add_unlisted(&mut scores, &entries, &written);
        Ok(scores)
    }

    /// Drafts a list and follows word beginnings, in shared passes. Returns the evidence and the draft's entries.
    fn explore(
        &self,
        topic: &Topic,
        nearness: &[f32],
        branches: &[usize],
        report: &dyn Fn(usize) -> Result<()>,
    ) -> Result<(Evidence<'_>, Vec<String>)> {
        report(0)?;
        let vocabulary = &self.model.vocabulary;
        let tree = &mut self.model.decoder.resume(self.primer.memory.clone());
        let start = tree.push_path(None, &prompts::list(vocabulary, topic.key())?).pop().expect("a prompt has tokens");
        let first = tree.predict(&[start])?.remove(0);
        let mut draft = Draft::new(vocabulary, &self.primer, self.comma, start, STREAMS);
        draft.advance(tree, std::iter::repeat(&first));
        let mut evidence = Evidence::new(vocabulary, &self.primer, &self.spellings, first);

        for (pass, &count) in branches.iter().enumerate() {
            report(1 + pass)?;
            let (tips, beginnings) = (draft.tips(), evidence.next_branches(nearness, count));
            let mut nodes: Vec<Node> = tips.iter().map(|&(node, _)| node).collect();
            nodes.extend(beginnings.iter().filter_map(|tokens| tree.push_path(Some(start), tokens).pop()));
            let mut predictions = tree.predict(&nodes)?;
            for (beginning, prediction) in beginnings.into_iter().zip(predictions.split_off(tips.len())) {
                evidence.add_branch(beginning, prediction);
            }
            for (_, prediction) in tips.iter().zip(&predictions).filter(|((_, starts_entry), _)| *starts_entry) {
                evidence.add_entry_start(prediction);
            }
            // The streams' first tokens are word beginnings too.
            for (&(node, _), prediction) in tips.iter().zip(&predictions).filter(|_| pass == 0) {
                evidence.add_branch(&[tree.token(node)], prediction.clone());
            }
            draft.advance(tree, predictions.iter());
        }
        Ok((evidence, draft.entries))
    }
}

/// Adds the model's evidence to the vectors', and the vectors' view of the topic as the model understands it.
fn describe(meaning: &mut Meaning, evidence: &Evidence, entries: &[String], written: &[Word]) {
    evidence.describe(&mut meaning.features);
    meaning.features.push(lexicon::entries().iter().map(|entry| f32::from(written.contains(&entry.word))).collect());

    let unplayable = entries.iter().map(String::as_str).filter(|entry| as_word(entry).is_none());
    let others = unplayable.chain(evidence.long_words(LONG_WORDS));
    let others = others.filter_map(|text| Some((vectors::of_word(&text.to_ascii_lowercase())?, LONG_WORD_WEIGHT)));
    meaning.compare_with(&leaders(&evidence.confirmed_scores()), others);
    meaning.compare_with(&leaders(&evidence.rough_scores(&meaning.nearness)), []);
}

/// Adds the words that the model wrote and the lexicon lacks. They are as likely on topic as the rest of its draft, and
/// those that it capitalized are names.
fn add_unlisted(scores: &mut Scores, entries: &[String], written: &[Word]) {
    let listed = written.iter().filter_map(|&word| lexicon::index_of(word));
    let mut log_odds: Vec<f32> = listed.map(|row| scores.candidates[row].log_odds).collect();
    log_odds.sort_by(f32::total_cmp);
    let typical = log_odds.get(log_odds.len() / 2).copied().unwrap_or(0.0);
    for entry in entries {
        if let Some(word) = as_word(entry).filter(|&word| lexicon::index_of(word).is_none()) {
            let is_name = entry.starts_with(|c: char| c.is_ascii_uppercase());
            *scores.candidate(word) =
                Candidate { word, log_odds: typical, origin: Origin::Model, is_name, wrong: 0.0, may_fill: false };
        }
    }
}

/// A draft's entry as a list would have it, if it is playable.
fn as_word(entry: &str) -> Option<Word> {
    let letters = Some(entry.to_ascii_uppercase()).filter(|text| text.bytes().all(|byte| byte.is_ascii_uppercase()))?;
    Word::playable(&lexicon::base_form(&letters).unwrap_or(letters))
}
