//! Language models: reading, quantizing and running them. This is the only code that knows candle.

mod attention;
mod checkpoint;
mod checksum;
mod decoder;
mod head;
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

/// Part of a prepared file's name. A layout that cannot read the older files raises it.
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
    /// Maps a prepared file, and fails if any of it is damaged. A file that has no checksum yet is given one.
    pub(crate) fn load(prepared: &Path) -> Result<Self> {
        let (model, new_checksum) = Self::check(prepared)?;
        if let Some(Err(cause)) = new_checksum.map(|checksum| checksum::write(prepared, &checksum)) {
            tracing::warn!("{cause}, so the model will be tested again at each start");
        }
        Ok(model)
    }

    /// Returns the file's checksum too if it had none, in which case the model has had to predict sensible text.
    fn check(prepared: &Path) -> Result<(Self, Option<String>)> {
        let (file, expected) = (Prepared::open(prepared)?, checksum::read(prepared)?);
        let (model, found) = Self::with_checksum(&file);
        match expected {
            Some(expected) if expected == found.as_bytes() => Ok((model?, None)),
            Some(_) => Err(damaged("they do not match their checksum")),
            None => model.and_then(|model| prepare::check_predictions(&model).map(|()| (model, Some(found)))),
        }
    }

    /// Reading the tokenizer takes one thread, so the others have time to read the weights.
    fn with_checksum(file: &Prepared) -> (Result<Self>, String) {
        let read = || {
            let tokenizer = Tokenizer::from_bytes(file.tokenizer_json()).map_err(vocabulary::failed)?;
            let vocabulary = Vocabulary::new(tokenizer, file.template.clone(), file.shape.vocabulary)?;
            Ok(Self { decoder: Decoder::new(file, Kernel::chosen()?), vocabulary })
        };
        rayon::join(read, || file.checksum())
    }
}

/// Fails as [`Model::load`] would, and writes nothing.
pub(crate) fn verify(prepared: &Path) -> Result<()> {
    Model::check(prepared).map(drop)
}

/// Fails, naming what is unsupported, unless `config.json` describes a model that we can run.
pub(crate) fn check_config(config_json: &Path) -> Result<()> {
    checkpoint::read_config(config_json).map(drop)
}

/// Whether a prepared file is there and whole.
pub(crate) fn is_prepared(target: &Path) -> bool {
    Prepared::open(target).is_ok()
}

fn map(path: &Path) -> Result<(Mmap, File)> {
    // SAFETY: a mapping is sound while nobody rewrites the file. We and the Hub's tools replace files only by renaming.
    let map = |file: File| Ok((unsafe { Mmap::map(&file) }?, file));
    File::open(path).and_then(map).map_err(|cause| Error::storage("read", path, cause))
}

fn damaged(how: &str) -> Error {
    Error::Model(format!("the prepared weights are damaged ({how})"))
}

/// A function and not a `From`, which would make candle's version part of the public interface.
fn candle_failed(cause: candle_core::Error) -> Error {
    Error::Model(format!("the model failed: {}", first_line(cause)))
}

/// With `RUST_BACKTRACE` set, candle's messages go on with a backtrace, which is no part of the cause.
fn first_line(cause: impl std::fmt::Display) -> String {
    cause.to_string().lines().next().unwrap_or_default().to_owned()
}
