//! A GGUF file.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use candle_core::quantized::gguf_file::{Content, TensorInfo};
use candle_core::quantized::tokenizer::TokenizerFromGguf;
use tokenizers::{PreTokenizerWrapper, Tokenizer};

use super::{Checkpoint, Format, Location, damaged};
use crate::base::error::Result;
use crate::llm::quant::decode;
use crate::llm::shape::{Architecture, Shape, UNROTATED_INTERVAL, unsupported};

/// Real headers, tokenizer included, are under 10 MB. The parser trusts any length that fits in what it is shown,
/// so showing it no more than this bounds what a damaged length can make it allocate.
const MAX_HEADER_BYTES: usize = 16 << 20;
/// What llama.cpp assumes where the key is missing, as it is in the official Phi-3 file.
const DEFAULT_ROPE_THETA: f32 = 10_000.0;

pub(super) fn open(path: &Path) -> Result<Checkpoint> {
    let (file, _) = crate::llm::map(path)?;
    let header = &file[..file.len().min(MAX_HEADER_BYTES)];
    if declares_zero_alignment(header) {
        return Err(damaged(path, "its alignment is zero"));
    }
    let content = Content::read(&mut Cursor::new(header)).map_err(|cause| damaged(path, cause))?;

    let mut tensors = HashMap::new();
    for (name, info) in &content.tensor_infos {
        let offset = content.tensor_data_offset.saturating_add(info.offset);
        if byte_length(info).is_none_or(|length| offset.saturating_add(length) > file.len() as u64) {
            return Err(damaged(path, format!("the tensor {name:?} runs past the end of the file")));
        }
        let dimensions = info.shape.dims().to_vec();
        tensors.insert(name.clone(), Location { path: path.to_owned(), offset, dtype: info.ggml_dtype, dimensions });
    }

    let name = content.metadata.get("general.architecture").and_then(|value| value.to_string().ok());
    let name = name.ok_or_else(|| damaged(path, "it names no architecture"))?;
    let architecture = Architecture::named(name)?;
    let value = |key: &str| content.metadata.get(&format!("{name}.{key}"));
    let optional = |key: &str| value(key).and_then(|value| usize::try_from(value.to_u64().ok()?).ok());
    let size = |key: &str| optional(key).ok_or_else(|| damaged(path, format!("it lacks {name}.{key}")));
    let float = |key: &str| value(key).and_then(|value| value.to_f32().ok());

    let embedding = tensors.get("token_embd.weight").and_then(|tensor| tensor.dimensions.first());
    let heads = size("attention.head_count")?;
    let mut shape = Shape {
        vocabulary: *embedding.ok_or_else(|| damaged(path, "it lacks token_embd.weight"))?,
        hidden: size("embedding_length")?,
        feed_forward: size("feed_forward_length")?,
        layers: size("block_count")?,
        heads,
        kv_heads: optional("attention.head_count_kv").unwrap_or(heads),
        norm_epsilon: float("attention.layer_norm_rms_epsilon").unwrap_or(1e-5),
        frequencies: Vec::new(),
        unrotated: Vec::new(),
        tied: !tensors.contains_key("output.weight"),
    }
    .with_rope(float("rope.freq_base").unwrap_or(DEFAULT_ROPE_THETA))?;

    if architecture == Architecture::SmolLm3 {
        shape.unrotated = shape.every(UNROTATED_INTERVAL);
    }
    if optional("expert_count").is_some_and(|count| count > 1) {
        return Err(unsupported("a mixture of experts"));
    }
    if optional("rope.dimension_count").is_some_and(|count| count != shape.head_size()) {
        return Err(unsupported("a partial rotary embedding"));
    }
    if tensors.contains_key("rope_factors_long.weight") {
        return Err(unsupported("\"longrope\" rope scaling"));
    }
    if let Some(kind) = value("rope.scaling.type").and_then(|kind| kind.to_string().ok()).filter(|kind| *kind != "none")
    {
        return Err(unsupported(format!("{kind:?} rope scaling")));
    }
    // Llama 3.1's rope scaling arrives as one divisor for each frequency.
    if let Some(divisors) = tensors.get("rope_freqs.weight") {
        if divisors.dimensions != [shape.frequencies.len()] || divisors.dtype.block_size() != 1 {
            return Err(damaged(path, "rope_freqs.weight has the wrong shape"));
        }
        let bytes = divisors.read(0, shape.frequencies.len() * divisors.dtype.type_size())?;
        for (frequency, divisor) in shape.frequencies.iter_mut().zip(decode(divisors.dtype, &bytes)?) {
            *frequency /= divisor;
        }
    }
    Ok(Checkpoint { architecture, shape, tokenizer: embedded_tokenizer(&content), format: Format::Gguf, tensors })
}

/// candle's default pre-tokenizer puts a space after every control token, which no model was trained with.
fn embedded_tokenizer(content: &Content) -> Option<Tokenizer> {
    let mut tokenizer = Tokenizer::from_gguf(content).ok()?;
    if let Some(&PreTokenizerWrapper::ByteLevel(default)) = tokenizer.get_pre_tokenizer() {
        tokenizer.with_pre_tokenizer(Some(default.add_prefix_space(false)));
    }
    Some(tokenizer)
}

fn byte_length(info: &TensorInfo) -> Option<u64> {
    let count = info.shape.dims().iter().try_fold(1u64, |count, &size| count.checked_mul(size as u64))?;
    count.div_ceil(info.ggml_dtype.block_size() as u64).checked_mul(info.ggml_dtype.type_size() as u64)
}

/// candle divides by the alignment without looking at it.
fn declares_zero_alignment(header: &[u8]) -> bool {
    let zero = r"(?-u)general\.alignment(?:[\x00\x01]\x00{4}|[\x02\x03]\x00{5}|[\x04\x05]\x00{7})";
    regex::bytes::Regex::new(zero).expect("the pattern is valid").is_match(header)
}
