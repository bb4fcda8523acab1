//! Turns published weights into a prepared file, once.

use std::io::Write;
use std::path::Path;

use candle_core::quantized::GgmlDType;
use rayon::prelude::*;
use tokenizers::Tokenizer;

use super::checkpoint::{Checkpoint, Rows};
use super::decoder::Token;
use super::prepared::{Prepared, Writer};
use super::quant::{Quant, decode};
use super::shape::{Architecture, Part, Role, Shape};
use super::vocabulary::{infer_template, pieces};
use super::{Model, ModelFiles, checksum, head};
use crate::base::error::{Error, Result};
use crate::base::progress::{Observer, Stage};

/// Rows that one thread quantizes at a time.
const TASK_ROWS: usize = 64;

/// Plain English that any working model finds unsurprising.
const SAMPLE: &str = "The days of the week are Monday, Tuesday, Wednesday, Thursday, Friday, Saturday and Sunday. \
    The little girl went to the store to buy a loaf of bread, and then the little girl went back home.";
/// The most surprise, in nats a token, that [`SAMPLE`] may cause. Working models stay near 2, and guessing scores 10.
const MAX_SURPRISE: f32 = 3.5;

/// Quantizes the weights into one self-contained file, checks that the model predicts sensible text, and only then
/// renames the file to `target`. The caller holds the lock that keeps other processes from doing the same.
pub(crate) fn prepare(
    name: &str,
    files: &ModelFiles,
    template: Option<&str>,
    architecture: Option<&str>,
    target: &Path,
    observer: &dyn Observer,
) -> Result<()> {
    let mut checkpoint = Checkpoint::open(&files.weights)?;
    if let Some(declared) = architecture
        && Architecture::named(declared)? != checkpoint.architecture
    {
        let found = checkpoint.architecture;
        return Err(Error::Model(format!("the catalog says {declared}, but the weights are {found:?}")));
    }
    let tokenizer = match &files.tokenizer {
        Some(path) => Tokenizer::from_file(path)
            .map_err(|cause| Error::Model(format!("cannot read the tokenizer {}: {cause}", path.display())))?,
        None => checkpoint.tokenizer.take().ok_or_else(|| {
            Error::Model("the model has no usable tokenizer; put its tokenizer.json beside the weights".into())
        })?,
    };
    let template = template.map_or_else(|| infer_template(&tokenizer), Ok)?;

    // A fixed name, so that the next attempt overwrites whatever a killed one left.
    let partial = target.with_added_extension("partial");
    let write_error = |cause| Error::storage("write", &partial, cause);
    let file = std::fs::File::create(&partial).map_err(write_error)?;
    let partial_guard = tempfile::TempPath::try_from_path(&partial).map_err(write_error)?;
    let report = |done, total| observer.step(Stage::Preparing, name, done, total);
    write(&checkpoint, &tokenizer, template, &file, &partial, &report)?;
    file.sync_all().map_err(write_error)?;
    drop(file);
    let (model, checksum) = Model::with_checksum(&Prepared::open(&partial)?);
    check_predictions(&model?)?;
    checksum::write(target, &checksum)?;
    partial_guard.persist(target).map_err(|cause| Error::storage("write", target, cause))
}

pub(super) fn write(
    checkpoint: &Checkpoint,
    tokenizer: &Tokenizer,
    template: &str,
    out: impl Write,
    path: &Path,
    report: &dyn Fn(u64, u64) -> Result<()>,
) -> Result<()> {
    let shape = &checkpoint.shape;
    let write_error = |cause| Error::storage("write", path, cause);
    let size = |part| {
        let (rows, width) = shape.dimensions(part);
        (rows * Quant::Q4K.row_bytes(width)) as u64
    };
    let total = shape.parts().into_iter().map(size).sum();
    let skipped = head::skippable(&pieces(tokenizer, shape.vocabulary));
    let mut done = 0;
    let mut writer = Writer::new(out);
    for part in shape.parts() {
        report(done, total)?;
        let rows = checkpoint.read(part)?;
        let quant = quant_for(part, rows.dtype, shape);
        let mut bytes = convert(rows, shape.dimensions(part).1, quant)?;
        if part == shape.head() {
            let row_bytes = bytes.len() / shape.vocabulary;
            let row = |token: Token| &bytes[token as usize * row_bytes..][..row_bytes];
            bytes = head::row_order(shape.vocabulary, &skipped).map(row).collect::<Vec<_>>().concat();
        }
        writer.push(quant, &bytes).map_err(write_error)?;
        done += size(part);
    }
    let tokenizer = tokenizer.to_string(false).map_err(|cause| Error::Model(cause.to_string()))?;
    writer.finish(shape.clone(), &tokenizer, template.to_owned(), skipped).map_err(write_error)?;
    report(total, total)
}

/// Blocks that have a fast kernel are kept, and other quantized ones move up to the next type that has one, so as not
/// to compound their error. Full-precision weights get llama.cpp's Q4_K_M mix: six bits for the tensors that suffer most.
fn quant_for(part: Part, stored: GgmlDType, shape: &Shape) -> Option<Quant> {
    let sensitive = match part {
        _ if part.is_norm() => return None,
        Part::Embedding => shape.tied,
        Part::Layer(index, Role::Value | Role::Down) => {
            let eighth = shape.layers / 8;
            index < eighth || index >= 7 * shape.layers / 8 || (index - eighth) % 3 == 2
        }
        other => other == Part::Head,
    };
    Some(match stored {
        GgmlDType::Q2K | GgmlDType::Q3K | GgmlDType::Q4K => Quant::Q4K,
        GgmlDType::F32 | GgmlDType::F16 | GgmlDType::BF16 | GgmlDType::Q8_0 if !sensitive => Quant::Q4K,
        _ => Quant::Q6K,
    })
}

fn convert(Rows { dtype, bytes }: Rows, width: usize, quant: Option<Quant>) -> Result<Vec<u8>> {
    let Some(quant) = quant else {
        return Ok(decode(dtype, &bytes)?.into_iter().flat_map(f32::to_le_bytes).collect());
    };
    if quant.dtype() == dtype {
        return Ok(bytes);
    }
    let tasks = bytes.par_chunks(TASK_ROWS * width / dtype.block_size() * dtype.type_size());
    let pieces = tasks.map(|rows| {
        let values = decode(dtype, rows)?;
        if !values.iter().all(|value| value.is_finite()) {
            return Err(Error::Model("the weights are damaged: some are not finite numbers".into()));
        }
        quant.encode(&values, width)
    });
    Ok(pieces.collect::<Result<Vec<_>>>()?.concat())
}

/// A wrong tokenizer, tensor order or rotary layout still gives numbers, and from them a list of arbitrary words.
pub(super) fn check_predictions(model: &Model) -> Result<()> {
    let tokens: Vec<_> = model.vocabulary.beginning()?.into_iter().chain(model.vocabulary.encode(SAMPLE)?).collect();
    let mut tree = model.decoder.tree();
    let path = tree.push_path(None, &tokens);
    let predictions = tree.predict(&path)?;
    let surprises = predictions.iter().zip(tokens.iter().skip(1)).map(|(prediction, &next)| -prediction[next as usize]);
    let surprise = surprises.sum::<f32>() / tokens.len().saturating_sub(1) as f32;
    tracing::debug!("surprise at plain English: {surprise} nats a token");
    let benchmarking = cfg!(feature = "lab") && std::env::var_os("WRDLER_LAB_RANDOM_WEIGHTS").is_some();
    if surprise <= MAX_SURPRISE || benchmarking {
        return Ok(());
    }
    Err(Error::Model(format!(
        "the model does not predict sensible text (a surprise of {surprise:.1} nats a token on plain English, where \
         the limit is {MAX_SURPRISE}); its weights are damaged or its tokenizer belongs to another model"
    )))
}
