//! The output head, which predicts only the tokens that a list of English words can have.
//!
//! A third of a large vocabulary is program code and other scripts. Preparing moves those rows to the end of the head,
//! so that the rest can be multiplied where they lie. The chances are then shared among the rest, which moves them very
//! little wherever English is being written.

use rayon::prelude::*;

use super::decoder::Token;
use super::kernel::Input;
use super::math::{log_softmax, widely};
use super::matrix::Matrix;

/// Tokenizers number their tokens from the commonest, and this many are predicted whatever they hold: punctuation,
/// digits, accents and single bytes.
const COMMON_TOKENS: usize = 32_768;
/// The log-probability given to a token that is not predicted. It is finite, so that sums over all tokens are too.
const UNLIKELY: f32 = -40.0;

/// The tokens to skip, in order, given the text of each. None, unless that saves a tenth of the head.
pub(super) fn skippable(pieces: &[String]) -> Vec<Token> {
    let is_wordlike = |piece: &str| {
        piece.strip_prefix([' ', '-', '\'']).unwrap_or(piece).bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    let rare = (0..).zip(pieces).skip(COMMON_TOKENS);
    let skipped: Vec<Token> = rare.filter(|(_, piece)| !is_wordlike(piece)).map(|(token, _)| token).collect();
    if skipped.len() * 10 < pieces.len() { Vec::new() } else { skipped }
}

/// The token of each of the head's rows.
pub(super) fn row_order(vocabulary: usize, skipped: &[Token]) -> impl Iterator<Item = Token> {
    let mut ahead = skipped.iter().peekable();
    (0..vocabulary as Token).filter(move |token| ahead.next_if_eq(&token).is_none()).chain(skipped.iter().copied())
}

pub(super) struct Head {
    /// The rows of the predicted tokens.
    matrix: Matrix,
    predicted: usize,
    /// Each token's row.
    rows: Vec<u32>,
}

impl Head {
    pub(super) fn new(matrix: Matrix, vocabulary: usize, skipped: &[Token]) -> Self {
        let mut rows = vec![0; vocabulary];
        for (row, token) in (0..).zip(row_order(vocabulary, skipped)) {
            rows[token as usize] = row;
        }
        let predicted = vocabulary - skipped.len();
        Self { matrix: matrix.first_rows(predicted), predicted, rows }
    }

    pub(super) fn row_of(&self, token: Token) -> usize {
        self.rows.get(token as usize).map_or(token, |&row| row) as usize
    }

    /// The log-probability of every next token, at each position of `input`.
    pub(super) fn predict(&self, input: &Input) -> Vec<Vec<f32>> {
        let by_token = |logits: &mut [f32]| {
            widely(
                #[inline(always)]
                || log_softmax(logits),
            );
            self.rows.iter().map(|&row| logits.get(row as usize).copied().unwrap_or(UNLIKELY)).collect()
        };
        self.matrix.apply(input).par_chunks_mut(self.predicted).map(by_token).collect()
    }
}
