//! The model's own list, written as parallel streams that each start from a different word.
//!
//! A pass costs about the same for one position as for eight, and the streams wander into different sub-themes.

use std::collections::HashSet;

use super::Primer;
use crate::generate::source::ranker::best;
use crate::llm::{Node, Token, Tree, Vocabulary};

/// How far down the ranking to look for a word that no stream has begun.
const OPENING_CHOICES: usize = 200;

struct Stream {
    node: Node,
    /// The entry being written. It is empty just after a comma.
    entry: String,
}

pub(super) struct Draft<'a> {
    vocabulary: &'a Vocabulary,
    primer: &'a Primer,
    comma: Token,
    streams: Vec<Stream>,
    begun: HashSet<String>,
    /// The finished entries.
    pub entries: Vec<String>,
}

impl<'a> Draft<'a> {
    /// `count` streams that all wait at `start`, the end of the prompt.
    pub(super) fn new(vocabulary: &'a Vocabulary, primer: &'a Primer, comma: Token, start: Node, count: usize) -> Self {
        let streams = (0..count).map(|_| Stream { node: start, entry: String::new() }).collect();
        Self { vocabulary, primer, comma, streams, begun: HashSet::new(), entries: Vec::new() }
    }

    /// Where each stream is, and whether a new entry begins there.
    pub(super) fn tips(&self) -> Vec<(Node, bool)> {
        self.streams.iter().map(|stream| (stream.node, stream.entry.is_empty())).collect()
    }

    /// Writes one more token in each stream, given the prediction at each tip.
    pub(super) fn advance<'p>(&mut self, tree: &mut Tree, predictions: impl Iterator<Item = &'p Vec<f32>>) {
        for (index, prediction) in (0..self.streams.len()).zip(predictions) {
            let token = if self.streams[index].entry.is_empty() {
                self.opening(prediction)
            } else {
                let likeliest = best(prediction, 1)[0];
                let goes_on = prediction[likeliest] > self.vocabulary.log_chance_of_end(prediction);
                if goes_on && self.is_text(likeliest as Token) { likeliest as Token } else { self.comma }
            };
            let stream = &mut self.streams[index];
            stream.node = tree.push(Some(stream.node), token);
            if token != self.comma {
                stream.entry.push_str(self.vocabulary.piece(token));
            } else if !stream.entry.is_empty() {
                self.entries.push(std::mem::take(&mut stream.entry).trim().to_owned());
            }
        }
    }

    /// The first token of the most topical word not yet begun.
    fn opening(&mut self, prediction: &[f32]) -> Token {
        let mut choices =
            best(&self.primer.topicality(prediction), OPENING_CHOICES).into_iter().map(|token| token as Token);
        let fresh = choices.find(|&token| {
            let piece = self.vocabulary.piece(token);
            let stem = piece.to_ascii_lowercase().trim_end_matches('s').to_owned();
            piece.len() > 1 && piece.starts_with(' ') && self.is_text(token) && self.begun.insert(stem)
        });
        fresh.unwrap_or(self.comma)
    }

    fn is_text(&self, token: Token) -> bool {
        let piece = self.vocabulary.piece(token);
        !piece.is_empty() && piece.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b' ' || byte == b'-')
    }
}
