//! Language models: reading, quantizing and running them. This is the only code that knows candle.

mod checkpoint;
mod decoder;
mod kernel;
#[cfg(feature = "lab")]
pub(crate) mod lab;
mod math;
mod matrix;
mod prepare;
mod prepared;
mod quant;
mod shape;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::fs::File;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use tokenizers::Tokenizer;

pub(crate) use self::decoder::{Decoder, Memory, Node, Token, Tree};
pub(crate) use self::kernel::Kernel;
pub(crate) use self::math::{add_scaled, dot};
pub(crate) use self::prepare::prepare;
use self::prepared::Prepared;
pub(crate) use self::vocabulary::Vocabulary;
use crate::base::error::{Error, Result};

/// Part of a prepared file's name, so that a new layout never meets an old file.
pub(crate) const PREPARED_VERSION: u32 = 1;

/// A model's files as published.
#[derive(Debug, Clone)]
pub(crate) struct ModelFiles {
    pub weights: Weights,
    /// `tokenizer.json`. A GGUF may do without, if it embeds a BPE tokenizer.
    pub tokenizer: Option<PathBuf>,
}

#[derive(Debug, Clone)]
pub(crate) enum Weights {
    Gguf(PathBuf),
    Safetensors { config: PathBuf, shards: Vec<PathBuf> },
}

pub(crate) struct Model {
    pub decoder: Decoder,
    pub vocabulary: Vocabulary,
}

impl Model {
    /// Maps a prepared file. Its weights are read from disk as the first pass reaches them.
    pub(crate) fn load(prepared: &Path) -> Result<Self> {
        let file = Prepared::open(prepared)?;
        let tokenizer = Tokenizer::from_bytes(file.tokenizer_json()).map_err(vocabulary::failed)?;
        let vocabulary = Vocabulary::new(tokenizer, file.template.clone(), file.shape.vocabulary)?;
        Ok(Self { decoder: Decoder::new(&file, Kernel::chosen()?), vocabulary })
    }
}

/// Fails, naming what is unsupported, unless `config.json` describes a model that we can run.
pub(crate) fn check_config(config_json: &Path) -> Result<()> {
    checkpoint::read_config(config_json).map(drop)
}

/// Whether a prepared file is there and whole.
pub(crate) fn is_prepared(target: &Path) -> bool {
    Prepared::open(target).is_ok()
}

fn map(path: &Path) -> Result<Mmap> {
    // SAFETY: a mapping is sound while nobody rewrites the file. We and the Hub's tools replace files only by renaming.
    File::open(path).and_then(|file| unsafe { Mmap::map(&file) }).map_err(|cause| Error::storage("read", path, cause))
}

/// A function and not a `From`, which would make candle's version part of the public interface.
fn candle_failed(cause: candle_core::Error) -> Error {
    Error::Model(format!("the model failed: {}", first_line(cause)))
}

/// With `RUST_BACKTRACE` set, candle's messages go on with a backtrace, which is no part of the cause.
fn first_line(cause: impl std::fmt::Display) -> String {
    cause.to_string().lines().next().unwrap_or_default().to_owned()
}
