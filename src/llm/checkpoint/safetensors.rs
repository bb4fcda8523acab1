//! A Hugging Face folder: `config.json` and one or more safetensors files.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use candle_core::DType;
use candle_core::quantized::GgmlDType;
use candle_core::safetensors::SliceSafetensors;
use candle_transformers::models::llama::{Llama3RopeConfig, LlamaConfig};
use serde::Deserialize;
use serde_json::Value;

use super::{Checkpoint, Format, Location, damaged};
use crate::base::error::Result;
use crate::llm::shape::{Architecture, Shape, UNROTATED_INTERVAL, unsupported};

const MAX_CONFIG_BYTES: u64 = 1 << 20;

pub(super) fn open(config: &Path, shards: &[PathBuf]) -> Result<Checkpoint> {
    let (architecture, mut shape) = read_config(config)?;
    let mut tensors = HashMap::new();
    for path in shards {
        let (file, _) = crate::llm::map(path)?;
        for (name, view) in SliceSafetensors::new(&file).map_err(|cause| damaged(path, cause))?.tensors() {
            let dtype = match DType::try_from(view.dtype()) {
                Ok(DType::F32) => GgmlDType::F32,
                Ok(DType::F16) => GgmlDType::F16,
                Ok(DType::BF16) => GgmlDType::BF16,
                _ => return Err(unsupported(format!("{:?} tensors, such as {name:?}", view.dtype()))),
            };
            let offset = (view.data().as_ptr().addr() - file.as_ptr().addr()) as u64;
            tensors.insert(name, Location { path: path.clone(), offset, dtype, dimensions: view.shape().to_vec() });
        }
    }
    shape.tied |= !tensors.contains_key("lm_head.weight");
    Ok(Checkpoint { architecture, shape, tokenizer: None, format: Format::Safetensors, tensors })
}

pub(in crate::llm) fn read_config(path: &Path) -> Result<(Architecture, Shape)> {
    let text = crate::base::text::read(path, MAX_CONFIG_BYTES)?;
    let mut json: Value = serde_json::from_str(&text).map_err(|cause| damaged(path, cause))?;
    let model_type = json["model_type"].as_str().ok_or_else(|| damaged(path, "it has no model_type"))?;
    let architecture = Architecture::named(model_type)?;

    // Newer configs gather the rotary settings under one key.
    let rope = json["rope_parameters"].take();
    if rope["rope_theta"].is_number() {
        json["rope_theta"] = rope["rope_theta"].clone();
        json["rope_scaling"] = rope;
    }
    match json["rope_scaling"]["rope_type"].as_str().or(json["rope_scaling"]["type"].as_str()) {
        None | Some("default") => json["rope_scaling"] = Value::Null,
        Some("llama3") => {}
        Some(other) => return Err(unsupported(format!("{other:?} rope scaling"))),
    }
    if json["hidden_act"].as_str().is_some_and(|name| name != "silu") {
        return Err(unsupported(format!("the activation {}", json["hidden_act"])));
    }
    if json["partial_rotary_factor"].as_f64().is_some_and(|factor| factor != 1.0) {
        return Err(unsupported("a partial rotary embedding"));
    }
    if !json["quantization_config"].is_null() {
        return Err(unsupported("safetensors that are already quantized; use the original weights or a GGUF"));
    }

    // The other architectures' configs have all of Llama's keys.
    let head_size = json["head_dim"].as_u64();
    let config = LlamaConfig::deserialize(&json).map_err(|cause| damaged(path, cause))?;
    let mut shape = Shape {
        vocabulary: config.vocab_size,
        hidden: config.hidden_size,
        feed_forward: config.intermediate_size,
        layers: config.num_hidden_layers,
        heads: config.num_attention_heads,
        kv_heads: config.num_key_value_heads(),
        norm_epsilon: config.rms_norm_eps as f32,
        frequencies: Vec::new(),
        unrotated: Vec::new(),
        tied: config.tie_word_embeddings.unwrap_or(false),
    }
    .with_rope(config.rope_theta)?;
    if head_size.is_some_and(|size| size != shape.head_size() as u64) {
        return Err(unsupported("a head_dim other than hidden_size / num_attention_heads"));
    }
    if architecture == Architecture::SmolLm3 {
        let interval = json["no_rope_layer_interval"].as_u64().map_or(UNROTATED_INTERVAL, |interval| interval as usize);
        shape.unrotated = match json["no_rope_layers"].as_array() {
            // Despite the key's name, a 1 is a layer that rotates.
            Some(flags) => (0..flags.len()).filter(|&layer| flags[layer] == 0).collect(),
            None => shape.every(interval),
        };
    }
    if let Some(scaling) = &config.rope_scaling {
        shape.frequencies.iter_mut().for_each(|frequency| *frequency = scaled(*frequency, scaling));
    }
    Ok((architecture, shape))
}

/// Llama 3.1 slows the rotations that turn little within the original context, keeps the fast ones, and blends between.
fn scaled(frequency: f32, scaling: &Llama3RopeConfig) -> f32 {
    let turns = scaling.original_max_position_embeddings as f32 * frequency / TAU;
    let kept =
        ((turns - scaling.low_freq_factor) / (scaling.high_freq_factor - scaling.low_freq_factor)).clamp(0.0, 1.0);
    frequency * (kept + (1.0 - kept) / scaling.factor)
}
