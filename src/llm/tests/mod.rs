mod damage;
mod oracles;
mod real;
mod writer;

use std::fs::File;
use std::path::Path;

use tokenizers::Tokenizer;
use tokenizers::models::bpe::BPE;

use super::checkpoint::Checkpoint;
use super::prepared::Prepared;
use super::{Decoder, Kernel, Token, Weights, prepare};
use crate::base::error::Result;

const TOKENS: [Token; 12] = [1, 17, 42, 5, 88, 3, 61, 29, 74, 11, 50, 95];

/// Prepares generated weights, without the check for sensible text that they would fail.
fn prepare_unchecked(weights: &Weights, tokenizer: &Tokenizer, template: &str, path: &Path) -> Result<()> {
    prepare::write(&Checkpoint::open(weights)?, tokenizer, template, File::create(path).unwrap(), path, &|_, _| Ok(()))
}

fn decoder_of(weights: &Weights, dir: &Path) -> Result<Decoder> {
    let path = tempfile::NamedTempFile::new_in(dir).unwrap().keep().unwrap().1;
    prepare_unchecked(weights, &Tokenizer::new(BPE::default()), "{user}", &path)?;
    Ok(Decoder::new(&Prepared::open(&path)?, Kernel::chosen()?))
}

fn predict_after(decoder: &Decoder, tokens: &[Token]) -> Vec<f32> {
    let mut tree = decoder.tree();
    let path = tree.push_path(None, tokens);
    tree.predict(&path[path.len() - 1..]).unwrap().remove(0)
}

/// The size of the difference, relative to the spread of `theirs`. A constant shift, as from a softmax, does not count.
fn relative_error(ours: &[f32], theirs: &[f32]) -> f32 {
    assert_eq!(ours.len(), theirs.len());
    let spread = |values: &[f32]| {
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        values.iter().map(|value| (value - mean).powi(2)).sum::<f32>().sqrt()
    };
    assert_eq!(ours.len(), theirs.len());
    spread(&ours.iter().zip(theirs).map(|(a, b)| a - b).collect::<Vec<_>>()) / spread(theirs)
}
