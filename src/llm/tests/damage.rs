//! Files that are damaged or unsupported get an error that names the cause.

use candle_core::{Device, Tensor};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use tempfile::tempdir;

use super::writer::{Published, official_type};
use super::{decoder_of, prepare_unchecked};
use crate::llm::checkpoint::Checkpoint;
use crate::llm::{Weights, is_prepared};

#[test]
fn a_cut_gguf_is_refused_and_a_scrambled_header_never_panics() {
    let dir = tempdir().unwrap();
    let path = dir.path().join("m.gguf");
    let weights = Published::random(256, 4).into_phi3().write_gguf(&path, official_type);
    let whole = std::fs::read(&path).unwrap();
    let open = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        Checkpoint::open(&weights).map(drop)
    };
    for length in [0, 3, 20, 500, whole.len() / 2, whole.len() - 100] {
        assert!(open(&whole[..length]).unwrap_err().to_string().contains("m.gguf"), "{length}");
    }
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let refused = (0..300).filter(|_| {
        let mut bytes = whole.clone();
        let start = rng.random_range(0..1200);
        bytes[start..start + rng.random_range(1..9)].fill([0, 0x7f, 0xff][rng.random_range(0..3)]);
        open(&bytes).is_err()
    });
    assert!(refused.count() > 150);
}

#[test]
fn a_gguf_with_an_alignment_of_zero_is_refused() {
    let dir = tempdir().unwrap();
    let path = dir.path().join("m.gguf");
    let counts = [0u64, 1, 17].map(u64::to_le_bytes).concat();
    std::fs::write(&path, [&b"GGUF\x03\0\0\0"[..], &counts, b"general.alignment\x04\0\0\0\0\0\0\0"].concat()).unwrap();
    assert!(Checkpoint::open(&Weights::Gguf(path)).err().unwrap().to_string().contains("alignment"));
}

#[test]
fn what_is_unsupported_or_missing_is_named() {
    let dir = tempdir().unwrap();
    let error = |change: &dyn Fn(&mut Published)| {
        let mut model = Published::random(256, 4);
        change(&mut model);
        decoder_of(&model.write_safetensors(dir.path(), 1), dir.path()).err().unwrap().to_string()
    };
    for (key, value, cause) in [
        ("model_type", json!("qwen2"), "qwen2"),
        ("rope_scaling", json!({"type": "longrope"}), "longrope"),
        ("hidden_act", json!("gelu"), "gelu"),
        ("num_attention_heads", json!(0), "impossible"),
        ("intermediate_size", json!(768), "gate_proj"),
        ("num_hidden_layers", json!(3), "lack model.layers.2"),
    ] {
        let message = error(&|model| model.config[key] = value.clone());
        assert!(message.contains(cause), "{message}");
    }
    let not_numbers = Tensor::full(f32::NAN, (96, 256), &Device::Cpu).unwrap();
    assert!(
        error(&|model| drop(model.tensors.insert("lm_head.weight".into(), not_numbers.clone()))).contains("finite")
    );
    assert!(error(&|model| drop(model.tensors.insert("lm_head.bias".into(), not_numbers.clone()))).contains("bias"));
}

#[test]
fn a_prepared_file_that_lost_any_part_is_not_trusted() {
    let dir = tempdir().unwrap();
    let path = dir.path().join("prepared");
    let tokenizer = tokenizers::Tokenizer::new(tokenizers::models::bpe::BPE::default());
    prepare_unchecked(&Published::random(256, 4).write_safetensors(dir.path(), 1), &tokenizer, "{user}", &path)
        .unwrap();
    assert!(is_prepared(&path));
    let whole = std::fs::read(&path).unwrap();
    for part in [&whole[..0], &whole[..whole.len() - 1], &whole[..whole.len() / 2], &whole[4096..]] {
        std::fs::write(&path, part).unwrap();
        assert!(!is_prepared(&path));
    }
}
