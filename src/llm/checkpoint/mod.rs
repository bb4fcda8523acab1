//! Published weights, as safetensors or GGUF, read one tensor at a time in a common layout.

mod gguf;
mod safetensors;

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use candle_core::quantized::GgmlDType;
use tokenizers::Tokenizer;

pub(super) use self::safetensors::read_config;
use super::Weights;
use super::shape::{Architecture, Part, Role, Shape, unsupported};
use crate::base::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Safetensors,
    Gguf,
}

/// Where a tensor lies. The readers have checked that it is inside its file.
struct Location {
    path: PathBuf,
    offset: u64,
    dtype: GgmlDType,
    dimensions: Vec<usize>,
}

pub(super) struct Rows {
    pub dtype: GgmlDType,
    pub bytes: Vec<u8>,
}

pub(super) struct Checkpoint {
    pub architecture: Architecture,
    pub shape: Shape,
    /// A GGUF's own tokenizer, if it has one of a kind that candle can rebuild.
    pub tokenizer: Option<Tokenizer>,
    format: Format,
    tensors: HashMap<String, Location>,
}

impl Checkpoint {
    pub(super) fn open(weights: &Weights) -> Result<Self> {
        let checkpoint = match weights {
            Weights::Gguf(path) => gguf::open(path)?,
            Weights::Safetensors { config, shards } => safetensors::open(config, shards)?,
        };
        if let Some(name) = checkpoint.tensors.keys().filter(|name| name.ends_with(".bias")).min() {
            return Err(unsupported(format!("bias tensors, such as {name:?}")));
        }
        // Find a missing or misshapen tensor now, not minutes into quantizing.
        for part in checkpoint.shape.parts() {
            checkpoint.locate(part)?;
        }
        Ok(checkpoint)
    }

    /// A part's rows, with rotary pairs half a head apart.
    pub(super) fn read(&self, part: Part) -> Result<Rows> {
        let (location, first_row) = self.locate(part)?;
        let (rows, width) = self.shape.dimensions(part);
        let row_bytes = width / location.dtype.block_size() * location.dtype.type_size();
        let mut bytes = location.read(first_row * row_bytes, rows * row_bytes)?;
        // llama.cpp's converter reorders Llama's q and k rows so that each rotary pair is adjacent.
        let converted = self.format == Format::Gguf && self.architecture != Architecture::Phi3;
        if converted && matches!(part, Part::Layer(_, Role::Query | Role::Key)) {
            let heads = bytes.chunks(self.shape.head_size() * row_bytes);
            let rows = heads.flat_map(|head| [0, 1].map(|half| head.chunks(row_bytes).skip(half).step_by(2))).flatten();
            bytes = rows.collect::<Vec<_>>().concat();
        }
        Ok(Rows { dtype: location.dtype, bytes })
    }

    /// The tensor that holds a part, and the part's first row in it.
    fn locate(&self, part: Part) -> Result<(&Location, usize)> {
        let name = self.tensor_name(part);
        let location = self.tensors.get(&name).ok_or_else(|| Error::Model(format!("the weights lack {name}")))?;
        let (rows, width) = self.shape.dimensions(part);
        let (hidden, kv) = (self.shape.hidden, self.shape.kv_width());
        let (first_row, all_rows) = match (self.architecture, part) {
            (Architecture::Phi3, Part::Layer(_, Role::Query)) => (0, hidden + 2 * kv),
            (Architecture::Phi3, Part::Layer(_, Role::Key)) => (hidden, hidden + 2 * kv),
            (Architecture::Phi3, Part::Layer(_, Role::Value)) => (hidden + kv, hidden + 2 * kv),
            (Architecture::Phi3, Part::Layer(_, Role::Gate)) => (0, 2 * rows),
            (Architecture::Phi3, Part::Layer(_, Role::Up)) => (rows, 2 * rows),
            _ => (0, rows),
        };
        let expected = if part.is_norm() { vec![width] } else { vec![all_rows, width] };
        if location.dimensions != expected || !width.is_multiple_of(location.dtype.block_size()) {
            let found = &location.dimensions;
            return Err(Error::Model(format!("{name} has the shape {found:?}, but the model calls for {expected:?}")));
        }
        Ok((location, first_row))
    }

    fn tensor_name(&self, part: Part) -> String {
        let fused = self.architecture == Architecture::Phi3;
        let (safetensors, gguf) = match part {
            Part::Embedding => ("model.embed_tokens", "token_embd"),
            Part::FinalNorm => ("model.norm", "output_norm"),
            Part::Head => ("lm_head", "output"),
            Part::Layer(_, role) => match role {
                Role::Query | Role::Key | Role::Value if fused => ("self_attn.qkv_proj", "attn_qkv"),
                Role::Gate | Role::Up if fused => ("mlp.gate_up_proj", "ffn_up"),
                Role::AttentionNorm => ("input_layernorm", "attn_norm"),
                Role::Query => ("self_attn.q_proj", "attn_q"),
                Role::Key => ("self_attn.k_proj", "attn_k"),
                Role::Value => ("self_attn.v_proj", "attn_v"),
                Role::Output => ("self_attn.o_proj", "attn_output"),
                Role::FeedForwardNorm => ("post_attention_layernorm", "ffn_norm"),
                Role::Gate => ("mlp.gate_proj", "ffn_gate"),
                Role::Up => ("mlp.up_proj", "ffn_up"),
                Role::Down => ("mlp.down_proj", "ffn_down"),
            },
        };
        match (self.format, part) {
            (Format::Safetensors, Part::Layer(index, _)) => format!("model.layers.{index}.{safetensors}.weight"),
            (Format::Safetensors, _) => format!("{safetensors}.weight"),
            (Format::Gguf, Part::Layer(index, _)) => format!("blk.{index}.{gguf}.weight"),
            (Format::Gguf, _) => format!("{gguf}.weight"),
        }
    }
}

impl Location {
    /// Plain reads, since the pages of a mapped file would count against our memory until the end.
    fn read(&self, start: usize, length: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        let mut read = || {
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(self.offset + start as u64))?;
            file.read_exact(&mut bytes)
        };
        read().map_err(|cause| Error::storage("read", &self.path, cause))?;
        Ok(bytes)
    }
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Model(format!("{} is damaged or of an unsupported kind: {}", path.display(), super::first_line(cause)))
}
