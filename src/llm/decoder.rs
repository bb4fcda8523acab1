//! One decoder for Llama, SmolLM3 and Phi-3 that runs a whole tree of continuations in a single pass.
//!
//! The stock models in candle-transformers take one sequence and return its last position. Scoring words needs many
//! short branches off one prompt, and a prediction at each of them.

use std::sync::Arc;

use rayon::prelude::*;

use super::attention::{attend, rotate};
use super::head::Head;
use super::kernel::Kernel;
use super::math::{add_scaled, rms_norm, sin_cos, swiglu};
use super::matrix::Matrix;
use super::prepared::{Prepared, Stamp};
use super::shape::{Part, Role, Shape};
use crate::base::error::{Error, Result};

/// The most positions in one pass. More would spill the activations from the processor's cache.
const MAX_PASS: usize = 64;
/// How deep a position says the most of how it fits its context: so far through the layers, and at most so many. Later
/// ones turn to the next token.
const MIDWAY: f32 = 0.625;
const MAX_MIDWAY_LAYERS: usize = 17;
/// Endings run together and then forgotten, which bounds the memory that they take and the wait for a cancellation.
const ENDINGS_AT_ONCE: usize = 80;

pub(crate) type Token = u32;

struct Layer {
    attention_norm: Vec<f32>,
    query: Matrix,
    key: Matrix,
    value: Matrix,
    output: Matrix,
    feed_forward_norm: Vec<f32>,
    gate: Matrix,
    up: Matrix,
    down: Matrix,
}

pub(crate) struct Decoder {
    shape: Shape,
    kernel: Kernel,
    embedding: Matrix,
    layers: Vec<Layer>,
    final_norm: Vec<f32>,
    head: Head,
    stamp: Arc<Stamp>,
}

impl Decoder {
    pub(super) fn new(file: &Prepared, kernel: Kernel) -> Self {
        let layer = |index| {
            let matrix = |role| file.matrix(Part::Layer(index, role));
            Layer {
                attention_norm: file.norm(Part::Layer(index, Role::AttentionNorm)),
                query: matrix(Role::Query),
                key: matrix(Role::Key),
                value: matrix(Role::Value),
                output: matrix(Role::Output),
                feed_forward_norm: file.norm(Part::Layer(index, Role::FeedForwardNorm)),
                gate: matrix(Role::Gate),
                up: matrix(Role::Up),
                down: matrix(Role::Down),
            }
        };
        Self {
            shape: file.shape.clone(),
            kernel,
            embedding: file.matrix(Part::Embedding),
            layers: (0..file.shape.layers).map(layer).collect(),
            final_norm: file.norm(Part::FinalNorm),
            head: Head::new(file.matrix(file.shape.head()), file.shape.vocabulary, &file.skipped),
            stamp: Arc::clone(&file.stamp),
        }
    }

    pub(crate) fn tree(&self) -> Tree<'_> {
        self.resume(Memory::default())
    }

    /// A tree that starts with positions which this decoder ran earlier.
    pub(crate) fn resume(&self, memory: Memory) -> Tree<'_> {
        Tree { decoder: self, layers: &self.layers, memory }
    }

    /// The normalized hidden state near the middle layer, at the end of each of `endings` after `prompt`. The
    /// later layers are not run. `memory` must end before the endings begin, and `report` is told how many are done.
    pub(crate) fn read_midway(
        &self,
        memory: Memory,
        prompt: &[Token],
        endings: &[Vec<Token>],
        report: &dyn Fn(usize) -> Result<()>,
    ) -> Result<Vec<Vec<f32>>> {
        let depth = MAX_MIDWAY_LAYERS.min((self.layers.len() as f32 * MIDWAY).round() as usize);
        let mut tree = Tree { decoder: self, layers: &self.layers[..depth], memory };
        let start = tree.push_path(None, prompt).pop();
        let (kept, unweighted) = (tree.len(), vec![1.0; self.shape.hidden]);
        let mut states = Vec::new();
        for batch in endings.chunks(ENDINGS_AT_ONCE) {
            report(states.len())?;
            let ends: Vec<_> = batch.iter().filter_map(|ending| tree.push_path(start, ending).pop()).collect();
            tree.run()?;
            let hidden = ends.iter().map(|end| &tree.memory.states[end.0].hidden);
            states.extend(hidden.map(|hidden| rms_norm(hidden, &unweighted, self.shape.norm_epsilon)));
            tree.truncate(kept);
        }
        Ok(states)
    }
}

/// A position in a [`Tree`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Node(usize);

/// What a tree remembers of its positions.
#[derive(Clone, Default)]
pub(crate) struct Memory {
    /// Each position's token and parent.
    links: Vec<(Token, Option<Node>)>,
    /// One for each position that has been run. Parents come first, so these are the first of `links`.
    states: Vec<Arc<State>>,
}

#[derive(Clone, Default)]
struct State {
    /// For each layer, the position's key and then its value.
    keys_values: Vec<Vec<f32>>,
    /// The last layer's output.
    hidden: Vec<f32>,
}

/// Token sequences that share their beginnings. Each position attends to its ancestors alone.
pub(crate) struct Tree<'a> {
    decoder: &'a Decoder,
    /// Those that new positions go through.
    layers: &'a [Layer],
    memory: Memory,
}

impl Tree<'_> {
    /// Adds a position, or finds the same one. Nothing is computed until a prediction is asked for.
    pub(crate) fn push(&mut self, parent: Option<Node>, token: Token) -> Node {
        let links = &mut self.memory.links;
        Node(links.iter().position(|&link| link == (token, parent)).unwrap_or_else(|| {
            links.push((token, parent));
            links.len() - 1
        }))
    }

    /// Adds `tokens` one after another, and returns their positions.
    pub(crate) fn push_path(&mut self, mut parent: Option<Node>, tokens: &[Token]) -> Vec<Node> {
        tokens.iter().map(|&token| *parent.insert(self.push(parent, token))).collect()
    }

    pub(crate) fn len(&self) -> usize {
        self.memory.links.len()
    }

    /// Forgets all but the first `len` positions.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.memory.links.truncate(len);
        self.memory.states.truncate(len);
    }

    pub(crate) fn into_memory(self) -> Memory {
        self.memory
    }

    /// All that has been computed, for [`Self::restore`].
    pub(crate) fn dump(&self) -> Vec<f32> {
        let vectors = self.memory.states.iter().flat_map(|state| state.keys_values.iter().chain([&state.hidden]));
        vectors.flatten().copied().collect()
    }

    /// Takes the dump of a tree with these same positions in place of running them. Returns false if it does not fit.
    pub(crate) fn restore(&mut self, dump: &[f32]) -> bool {
        let shape = &self.decoder.shape;
        let layer_size = 2 * shape.kv_width();
        let size = shape.layers * layer_size + shape.hidden;
        let state = |values: &[f32]| {
            let (layers, hidden) = values.split_at(size - shape.hidden);
            Arc::new(State {
                keys_values: layers.chunks(layer_size).map(<[f32]>::to_vec).collect(),
                hidden: hidden.to_vec(),
            })
        };
        let fits = dump.len() == size * self.len();
        if fits {
            self.memory.states = dump.chunks(size).map(state).collect();
        }
        fits
    }

    /// Runs the positions added since the last time. Fails if the weights' file has been written to since it was checked.
    pub(crate) fn run(&mut self) -> Result<()> {
        // From inside the pool, the hundreds of small parallel steps need not each wake it up.
        rayon::scope(|_| {
            while self.memory.states.len() < self.len() {
                self.pass()?;
            }
            self.decoder.stamp.must_hold()
        })
    }

    /// The log-probability of every next token, at each of `nodes`.
    pub(crate) fn predict(&mut self, nodes: &[Node]) -> Result<Vec<Vec<f32>>> {
        self.run()?;
        if nodes.is_empty() {
            return Ok(Vec::new());
        }
        let Decoder { shape, kernel, final_norm, head, .. } = self.decoder;
        let hidden: Vec<f32> = nodes.iter().flat_map(|node| &self.memory.states[node.0].hidden).copied().collect();
        let normed = rms_norm(&hidden, final_norm, shape.norm_epsilon);
        Ok(rayon::scope(|_| head.predict(&kernel.quantize(shape.hidden, &normed))))
    }

    fn pass(&mut self) -> Result<()> {
        let Decoder { shape, kernel, embedding, head, .. } = self.decoder;
        let Memory { links, states } = &mut self.memory;
        let first = states.len();
        let nodes = first..links.len().min(first + MAX_PASS);
        let lineages: Vec<Vec<usize>> = (nodes.clone())
            .map(|node| std::iter::successors(Some(node), |&node| links[node].1.map(|parent| parent.0)).collect())
            .collect();
        let rotations: Vec<Vec<(f32, f32)>> = (lineages.iter())
            .map(|lineage| shape.frequencies.iter().map(|step| sin_cos(step * (lineage.len() - 1) as f32)).collect())
            .collect();
        let row_of = |token| if shape.tied { head.row_of(token) } else { token as usize };
        let rows = links[nodes.clone()].iter().map(|&(token, _)| embedding.row(row_of(token)));
        let mut hidden = rows.collect::<Result<Vec<_>>>()?.concat();
        let mut fresh = vec![State::default(); nodes.len()];

        for (index, layer) in self.layers.iter().enumerate() {
            let input = kernel.quantize(shape.hidden, &rms_norm(&hidden, &layer.attention_norm, shape.norm_epsilon));
            // Side by side, since with grouped heads the keys alone are too few rows to occupy many threads.
            let (mut mixed, (keys, values)) = rayon::join(
                || layer.query.apply(&input),
                || rayon::join(|| layer.key.apply(&input), || layer.value.apply(&input)),
            );
            let width = shape.kv_width();
            let positions = (
                &mut fresh,
                mixed.par_chunks_mut(shape.hidden),
                keys.par_chunks(width),
                values.par_chunks(width),
                &rotations,
            );
            positions.into_par_iter().for_each(|(state, query, key, value, rotation)| {
                let mut key_value = [key, value].concat();
                if !shape.unrotated.contains(&index) {
                    rotate(query, rotation);
                    rotate(&mut key_value[..width], rotation);
                }
                state.keys_values.push(key_value);
            });
            let state = |node: usize| node.checked_sub(first).map_or_else(|| &*states[node], |index| &fresh[index]);
            let seen = |lineage: &Vec<usize>| lineage.iter().map(|&node| &state(node).keys_values[index][..]).collect();
            attend(shape, &mut mixed, &lineages.iter().map(seen).collect::<Vec<_>>());
            add_scaled(&mut hidden, &layer.output.apply(&kernel.quantize(shape.hidden, &mixed)), 1.0);

            let input = kernel.quantize(shape.hidden, &rms_norm(&hidden, &layer.feed_forward_norm, shape.norm_epsilon));
            let (mut gate, up) = rayon::join(|| layer.gate.apply(&input), || layer.up.apply(&input));
            let width = shape.feed_forward;
            gate.par_chunks_mut(width).zip(up.par_chunks(width)).for_each(|(gate, up)| swiglu(gate, up));
            add_scaled(&mut hidden, &layer.down.apply(&kernel.quantize(width, &gate)), 1.0);
        }
        if !hidden.iter().all(|value| value.is_finite()) {
            return Err(Error::Model("the weights are damaged: they give numbers that are not finite".into()));
        }
        for (state, hidden) in fresh.into_iter().zip(hidden.chunks(shape.hidden)) {
            states.push(Arc::new(State { hidden: hidden.to_vec(), ..state }));
        }
        Ok(())
    }
}
