//! Writes weights in every published layout. It shares no code with the readers, so that it cannot share a mistake.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::Path;

use candle_core::quantized::gguf_file::{self, Value};
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{DType, Device, Tensor};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::llm::Weights;

/// A model as a Hugging Face folder holds it.
#[derive(Clone)]
pub struct Published {
    pub config: serde_json::Value,
    pub tensors: HashMap<String, Tensor>,
}

pub fn noise(rng: &mut ChaCha8Rng, count: usize) -> Vec<f32> {
    (0..count).map(|_| rng.random_range(-1.0..1.0)).collect()
}

impl Published {
    /// A small random Llama. Each run of 32 weights spans the same 16 levels, which 4 bits hold exactly, so that
    /// quantization does not blur a comparison with full-precision models.
    pub fn random(hidden: usize, kv_heads: usize) -> Self {
        Self::with_layers(hidden, kv_heads, 2)
    }

    pub fn with_layers(hidden: usize, kv_heads: usize, layers: usize) -> Self {
        let (vocabulary, feed_forward, heads) = (96, 512, 4);
        let mut rng = ChaCha8Rng::seed_from_u64(7);
        let mut tensors = HashMap::new();
        let mut add = |name: String, shape: &[usize]| {
            let step = 0.2 / (shape[shape.len() - 1] as f32).sqrt();
            let value = |x: f32| if shape.len() == 1 { 1.0 + 0.3 * x } else { ((x * 8.0).floor() + 0.5) * step };
            let mut values = noise(&mut rng, shape.iter().product());
            for run in values.chunks_mut(32) {
                run[rng.random_range(0..31)..][..2].copy_from_slice(&[-1.0, 0.99]);
            }
            let values: Vec<_> = values.into_iter().map(value).collect();
            tensors.insert(name + ".weight", Tensor::from_vec(values, shape, &Device::Cpu).unwrap());
        };
        add("model.embed_tokens".into(), &[vocabulary, hidden]);
        add("lm_head".into(), &[vocabulary, hidden]);
        add("model.norm".into(), &[hidden]);
        let kv = hidden / heads * kv_heads;
        for layer in 0..layers {
            for (name, shape) in [
                ("input_layernorm", &[hidden][..]),
                ("post_attention_layernorm", &[hidden]),
                ("self_attn.q_proj", &[hidden, hidden]),
                ("self_attn.k_proj", &[kv, hidden]),
                ("self_attn.v_proj", &[kv, hidden]),
                ("self_attn.o_proj", &[hidden, hidden]),
                ("mlp.gate_proj", &[feed_forward, hidden]),
                ("mlp.up_proj", &[feed_forward, hidden]),
                ("mlp.down_proj", &[hidden, feed_forward]),
            ] {
                add(format!("model.layers.{layer}.{name}"), shape);
            }
        }
        let config = json!({
            "model_type": "llama", "hidden_act": "silu", "vocab_size": vocabulary, "hidden_size": hidden,
            "intermediate_size": feed_forward, "num_hidden_layers": layers, "num_attention_heads": heads,
            "num_key_value_heads": kv_heads, "rms_norm_eps": 1e-5, "rope_theta": 10000.0, "max_position_embeddings": 128,
        });
        Self { config, tensors }
    }

    pub fn read(config: &Path, weights: &Path) -> Self {
        let config = serde_json::from_slice(&std::fs::read(config).unwrap()).unwrap();
        Self { config, tensors: candle_core::safetensors::load(weights, &Device::Cpu).unwrap() }
    }

    fn size(&self, key: &str) -> usize {
        self.config[key].as_u64().unwrap() as usize
    }

    /// The same model with fused qkv and gate/up, and a head of its own.
    pub fn into_phi3(mut self) -> Self {
        for layer in 0..self.size("num_hidden_layers") {
            for (fused, parts) in [
                ("self_attn.qkv_proj", &["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"][..]),
                ("mlp.gate_up_proj", &["mlp.gate_proj", "mlp.up_proj"]),
            ] {
                let name = |part: &str| format!("model.layers.{layer}.{part}.weight");
                let parts: Vec<_> = parts.iter().map(|part| self.tensors.remove(&name(part)).unwrap()).collect();
                self.tensors.insert(name(fused), Tensor::cat(&parts, 0).unwrap());
            }
        }
        self.config["model_type"] = "phi3".into();
        self
    }

    pub fn write_safetensors(&self, dir: &Path, shard_count: usize) -> Weights {
        let config = dir.join("config.json");
        std::fs::write(&config, self.config.to_string()).unwrap();
        let tensors: Vec<_> = self.tensors.clone().into_iter().collect();
        let shards = tensors.chunks(tensors.len().div_ceil(shard_count)).enumerate().map(|(index, shard)| {
            let path = dir.join(format!("model-{index}.safetensors"));
            candle_core::safetensors::save(&shard.iter().cloned().collect(), &path).unwrap();
            path
        });
        Weights::Safetensors { config, shards: shards.collect() }
    }

    /// As in the official Phi-3 file, there is no `rope.freq_base` key if the value is the default.
    pub fn write_gguf(&self, path: &Path, dtype_of: impl Fn(&str) -> GgmlDType) -> Weights {
        let architecture = self.config["model_type"].as_str().unwrap();
        let head_size = self.size("hidden_size") / self.size("num_attention_heads");
        let mut metadata = vec![("general.architecture".to_owned(), Value::String(architecture.into()))];
        let mut set = |key: &str, value| metadata.push((format!("{architecture}.{key}"), value));
        for (key, source) in [
            ("embedding_length", "hidden_size"),
            ("feed_forward_length", "intermediate_size"),
            ("block_count", "num_hidden_layers"),
            ("context_length", "max_position_embeddings"),
            ("attention.head_count", "num_attention_heads"),
            ("attention.head_count_kv", "num_key_value_heads"),
        ] {
            set(key, Value::U32(self.size(source) as u32));
        }
        set("rope.dimension_count", Value::U32(head_size as u32));
        set("attention.layer_norm_rms_epsilon", Value::F32(1e-5));
        if let Some(theta) = self.config["rope_theta"].as_f64().filter(|&theta| theta != 10000.0) {
            set("rope.freq_base", Value::F32(theta as f32));
        }

        let mut tensors = BTreeMap::new();
        for (name, tensor) in &self.tensors {
            let name = gguf_name(name);
            let mut tensor = tensor.to_dtype(DType::F32).unwrap();
            if name.contains("attn_q.") || name.contains("attn_k.") {
                let (rows, width) = tensor.dims2().unwrap();
                let halves = tensor.reshape((rows / head_size, 2, head_size / 2, width)).unwrap();
                tensor = halves.transpose(1, 2).unwrap().reshape((rows, width)).unwrap();
            }
            let dtype = if tensor.rank() == 1 { GgmlDType::F32 } else { dtype_of(&name) };
            tensors.insert(name, QTensor::quantize(&tensor, dtype).unwrap());
        }
        let metadata: Vec<_> = metadata.iter().map(|(key, value)| (key.as_str(), value)).collect();
        let tensors: Vec<_> = tensors.iter().map(|(name, tensor)| (name.as_str(), tensor)).collect();
        gguf_file::write(&mut File::create(path).unwrap(), &metadata, &tensors).unwrap();
        Weights::Gguf(path.to_owned())
    }
}

fn gguf_name(name: &str) -> String {
    let renames = [
        ("model.embed_tokens", "token_embd"),
        ("model.norm", "output_norm"),
        ("lm_head", "output"),
        ("model.layers", "blk"),
        ("input_layernorm", "attn_norm"),
        ("post_attention_layernorm", "ffn_norm"),
        ("self_attn.o_proj", "attn_output"),
        ("self_attn.", "attn_"),
        ("mlp.gate_up", "ffn_up"),
        ("mlp.", "ffn_"),
        ("_proj", ""),
    ];
    renames.iter().fold(name.to_owned(), |name, (from, to)| name.replace(from, to))
}

/// The types in the official Phi-3 file.
pub fn official_type(name: &str) -> GgmlDType {
    match name {
        _ if name.contains("attn_qkv") => GgmlDType::Q5K,
        "output.weight" | "blk.0.ffn_down.weight" => GgmlDType::Q6K,
        _ => GgmlDType::Q4K,
    }
}
