//! A best-first search of the model's token tree, for the words that it would list under a topic.
//!
//! One prediction holds a chance for every first token, so a few contexts name hundreds of words. The passes go to the
//! beginnings that are both likely and unclear, and to a list of the best words so far, after each of which the
//! model offers more of their kind and length.

use std::collections::{HashMap, HashSet};

use super::prefix::{Ending, Prefix, Reading};
use super::prompts;
use super::starts::{Context, Mixture, Starts};
use crate::base::error::Result;
use crate::base::topic::Topic;
use crate::generate::ranking::best;
use crate::generate::source::Wanted;
use crate::lexicon;
use crate::lexicon::vectors::{Query, Vector};
use crate::llm::{Node, Token, Tree, Vocabulary};

/// How many of the best first tokens are read as word beginnings.
const ROOTS: usize = 1500;
/// The least chance at which a next token is kept, within a word and after it.
const LEAST_CONTINUATION: f32 = 0.003;
const LEAST_NEXT_WORD: f32 = 0.04;

/// What one pass runs.
#[derive(Clone, Copy)]
pub(super) struct Round {
    /// Facets that the model proposes.
    pub facets: usize,
    /// Words added to the recited list, each with a context after it.
    pub recited: usize,
    /// Word beginnings.
    pub branches: usize,
}

/// What a position's prediction tells.
enum Question {
    Facets,
    Words(Context),
    /// How the prefix at this index goes on.
    Branch(usize),
}

pub(super) struct Search<'a> {
    vocabulary: &'a Vocabulary,
    pub starts: &'a Starts,
    wanted: Wanted,
    meaning: Option<Query>,
    /// The position after which a facet goes, and the facets not yet tried, best first.
    heading: Node,
    facets: std::vec::IntoIter<&'a str>,
    comma: Vec<Token>,
    pub mixture: Mixture<'a>,
    pub prefixes: Vec<Prefix>,
    /// The starts that have a prefix.
    rooted: HashSet<usize>,
    /// By uppercase letters, since a word is as whole in one case as in another.
    endings: HashMap<String, Ending>,
    /// The list of best words that we write for the model: where it ends, and its words' families.
    tip: Node,
    recited: HashSet<String>,
    pending: Vec<(Node, Question)>,
}

impl<'a> Search<'a> {
    /// Adds the topic to `tree`, with the facets that every topic has.
    pub(super) fn begin(
        tree: &mut Tree<'_>,
        vocabulary: &'a Vocabulary,
        starts: &'a Starts,
        topic: &Topic,
        wanted: Wanted,
        meaning: Option<&Vector>,
    ) -> Result<Self> {
        let heading =
            tree.push_path(None, &prompts::list(vocabulary, topic.key())?).pop().expect("a prompt has tokens");
        let mut search = Self {
            vocabulary,
            starts,
            wanted,
            meaning: meaning.map(Vector::query),
            heading,
            facets: Vec::new().into_iter(),
            comma: vocabulary.encode_continuation(",")?,
            mixture: Mixture::new(starts),
            prefixes: Vec::new(),
            rooted: HashSet::new(),
            endings: HashMap::new(),
            tip: heading,
            recited: HashSet::new(),
            pending: vec![(heading, Question::Facets)],
        };
        for facet in prompts::FACETS.into_iter().rev() {
            search.tip = search.ask_facet(tree, facet, Context::Fixed)?;
        }
        Ok(search)
    }

    /// Adds a round's positions to `tree`. `best` has the best words so far, as running text has them.
    pub(super) fn advance(
        &mut self,
        tree: &mut Tree<'_>,
        round: Round,
        best: impl Iterator<Item = String>,
    ) -> Result<()> {
        for facet in self.facets.by_ref().take(round.facets).collect::<Vec<_>>() {
            self.ask_facet(tree, facet, Context::Proposed)?;
        }
        for index in self.most_doubtful(round.branches) {
            let prefix = &mut self.prefixes[index];
            let node = tree.push(prefix.parent.or_else(|| self.mixture.best_context(prefix.start)), prefix.token);
            prefix.node = Some(node);
            self.pending.push((node, Question::Branch(index)));
        }
        let is_new = |word: &String| self.recited.insert(lexicon::family(&word.to_ascii_uppercase()));
        for tokens in self.vocabulary.encode_words(&best.filter(is_new).take(round.recited).collect::<Vec<_>>())? {
            self.tip = self.ask_after(tree, self.tip, &[tokens, self.comma.clone()].concat(), Context::Later);
        }
        Ok(())
    }

    /// The positions whose predictions [`Self::learn`] waits for. Searches that share a tree can then share a pass.
    pub(super) fn pending(&self) -> impl Iterator<Item = Node> {
        self.pending.iter().map(|&(node, _)| node)
    }

    /// Takes as many predictions as there are pending positions.
    pub(super) fn learn(&mut self, predictions: &mut impl Iterator<Item = Vec<f32>>) {
        let contexts = self.mixture.contexts();
        for ((node, question), prediction) in std::mem::take(&mut self.pending).into_iter().zip(predictions) {
            match question {
                Question::Facets => {
                    self.facets = proposed_facets(self.vocabulary, self.starts, &prediction).into_iter()
                }
                Question::Words(kind) => self.mixture.add(kind, node, &prediction),
                Question::Branch(index) => self.branch(index, &prediction),
            }
        }
        if self.mixture.contexts() > contexts {
            self.add_roots();
        }
    }

    fn ask_facet(&mut self, tree: &mut Tree<'_>, facet: &str, kind: Context) -> Result<Node> {
        Ok(self.ask_after(tree, self.heading, &prompts::facet(self.vocabulary, facet)?, kind))
    }

    fn ask_after(&mut self, tree: &mut Tree<'_>, parent: Node, tokens: &[Token], kind: Context) -> Node {
        let node = tree.push_path(Some(parent), tokens).pop().unwrap_or(parent);
        self.pending.push((node, Question::Words(kind)));
        node
    }

    /// What the model said of these letters' end, if it has been asked.
    pub(super) fn ending(&self, prefix: &Prefix) -> Option<Ending> {
        self.endings.get(&prefix.text.to_ascii_uppercase()).copied()
    }

    fn topicality(&self, prefix: &Prefix) -> f32 {
        self.mixture.topicality(prefix.start) + prefix.onward.ln()
    }

    fn add_roots(&mut self) {
        let topicality: Vec<f32> = (0..self.starts.all.len()).map(|start| self.mixture.topicality(start)).collect();
        for start in best(&topicality, ROOTS) {
            if self.rooted.insert(start) {
                let token = self.starts.all[start].token;
                let text = self.vocabulary.piece(token)[1..].to_owned();
                let reading = Reading::of(&text, self.wanted, self.meaning.as_ref());
                let (parent, node) = (None, None);
                self.prefixes.push(Prefix { start, token, parent, text, onward: 1.0, is_later: false, reading, node });
            }
        }
    }

    /// Notes whether a prefix that has been run ends here, and adds the likely ways in which it goes on.
    fn branch(&mut self, index: usize, prediction: &[f32]) {
        let Prefix { start, ref text, onward, is_later, node, .. } = self.prefixes[index];
        let text = text.clone();
        let chance = |token: Token| prediction[token as usize].exp();
        let goes_on: f32 = self.starts.continuations.iter().map(|&token| chance(token)).sum();
        let ending =
            Ending { whole: (1.0 - goes_on).max(0.0), entry: self.vocabulary.log_chance_of_end(prediction).exp() };
        self.endings.entry(text.to_ascii_uppercase()).or_insert(ending);

        let is_likely = |token: Token, least: f32| prediction[token as usize] > least.ln();
        let is_plain = |token: Token| self.vocabulary.piece(token).bytes().all(|byte| byte.is_ascii_alphabetic());
        let within = self
            .starts
            .continuations
            .iter()
            .copied()
            .filter(|&token| is_likely(token, LEAST_CONTINUATION) && is_plain(token));
        let after = self.starts.all.iter().map(|start| start.token);
        for token in within.chain(after.filter(|&token| !is_later && is_likely(token, LEAST_NEXT_WORD))) {
            let piece = self.vocabulary.piece(token);
            let (text, is_later) =
                piece.strip_prefix(' ').map_or((format!("{text}{piece}"), is_later), |word| (word.into(), true));
            let reading = Reading::of(&text, self.wanted, self.meaning.as_ref());
            let onward = onward * chance(token);
            self.prefixes.push(Prefix { start, token, parent: node, text, onward, is_later, reading, node: None });
        }
    }

    fn most_doubtful(&self, count: usize) -> Vec<usize> {
        let worth = |prefix: &Prefix| self.topicality(prefix) + prefix.reading.doubt.ln();
        let mut chosen = HashSet::new();
        let is_new = |&index: &usize| {
            let prefix = &self.prefixes[index];
            // " Mar" and " mar" lead to different words, but " Shark" and " shark" do not.
            let is_twin = |chosen: &mut HashSet<_>| {
                self.ending(prefix).is_some() || !chosen.insert(prefix.text.to_ascii_uppercase())
            };
            prefix.node.is_none() && !(prefix.reading.whole > 0.5 && is_twin(&mut chosen))
        };
        let worths: Vec<f32> = self.prefixes.iter().map(worth).collect();
        best(&worths, worths.len()).into_iter().filter(is_new).take(count).collect()
    }
}

/// The whole words that the model expects as a facet, best first, but for the fixed ones and each other's forms.
fn proposed_facets<'a>(vocabulary: &'a Vocabulary, starts: &Starts, prediction: &[f32]) -> Vec<&'a str> {
    const LOOKED_AT: usize = 80;
    let family = |text: &str| lexicon::family(&text.to_ascii_uppercase());
    let mut seen: HashSet<String> =
        prompts::FACETS.into_iter().chain(["word", "noun", "adjective", "phrase"]).map(family).collect();
    let chances: Vec<f32> = starts.all.iter().map(|start| prediction[start.token as usize]).collect();
    let texts = best(&chances, LOOKED_AT).into_iter().map(|start| &vocabulary.piece(starts.all[start].token)[1..]);
    let is_word = |text: &str| text.len() > 3 && lexicon::facts(&family(text)).is_some();
    texts.filter(|text| is_word(text) && seen.insert(family(text))).collect()
}
