//! Our arithmetic against candle's, on small generated models.

use std::fs::File;
use std::sync::Arc;

use candle_core::quantized::{GgmlDType, gguf_file};
use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::{llama, phi3, quantized_llama, quantized_phi3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use tempfile::tempdir;

use super::writer::{Published, noise, official_type};
use super::{TOKENS, decoder_of, predict_after, relative_error};
use crate::llm::matrix::Matrix;
use crate::llm::quant::{Quant, decode};
use crate::llm::{Kernel, Node, Token, Weights};

/// Quantization alone stays under this. The rope test shows that a real mistake is several times larger.
const TOLERANCE: f32 = 0.06;

fn input() -> Tensor {
    Tensor::new(&[TOKENS], &Device::Cpu).unwrap()
}

fn variables(model: &Published) -> VarBuilder<'static> {
    VarBuilder::from_tensors(model.tensors.clone(), DType::F32, &Device::Cpu)
}

fn candle_llama(model: &Published) -> Tensor {
    let config = serde_json::from_value::<llama::LlamaConfig>(model.config.clone()).unwrap().into_config(false);
    let mut cache = llama::Cache::new(false, DType::F32, &config, &Device::Cpu).unwrap();
    llama::Llama::load(variables(model), &config).unwrap().forward(&input(), 0, &mut cache).unwrap()
}

fn error_against(weights: &Weights, theirs: &Tensor) -> f32 {
    let dir = tempdir().unwrap();
    let ours = predict_after(&decoder_of(weights, dir.path()).unwrap(), &TOKENS);
    relative_error(&ours, &theirs.flatten_all().unwrap().to_vec1().unwrap())
}

#[track_caller]
fn assert_matches(weights: &Weights, theirs: &Tensor) {
    let error = error_against(weights, theirs);
    assert!(error < TOLERANCE, "{error}");
}

#[test]
fn a_sharded_llama_with_grouped_heads_and_a_padded_width_matches_candles() {
    let (model, dir) = (Published::random(320, 2), tempdir().unwrap());
    assert_matches(&model.write_safetensors(dir.path(), 3), &candle_llama(&model));
}

#[test]
fn llama_3_rope_scaling_matches_candles_from_a_config_and_from_a_gguf() {
    let (plain, dir) = (Published::random(256, 2), tempdir().unwrap());
    let mut model = plain.clone();
    model.config["rope_scaling"] = json!({
        "rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0,
        "original_max_position_embeddings": 16,
    });
    let theirs = candle_llama(&model);
    assert_matches(&model.write_safetensors(dir.path(), 1), &theirs);
    assert!(error_against(&plain.write_safetensors(dir.path(), 1), &theirs) > 3.0 * TOLERANCE);

    let divisors = (0..32).map(|pair| match std::f32::consts::TAU * 10000f32.powf(pair as f32 / 32.0) {
        wavelength if wavelength > 16.0 => 8.0,
        wavelength => 1.0 / (0.125 + 0.875 * (16.0 / wavelength - 1.0) / 3.0),
    });
    model.tensors.insert("rope_freqs.weight".into(), Tensor::from_iter(divisors, &Device::Cpu).unwrap());
    assert_matches(&model.write_gguf(&dir.path().join("m.gguf"), |_| GgmlDType::F32), &theirs);
}

#[test]
fn phi3_safetensors_match_candles() {
    let (model, dir) = (Published::random(256, 4).into_phi3(), tempdir().unwrap());
    let config = serde_json::from_value(model.config.clone()).unwrap();
    let theirs = phi3::Model::new(&config, variables(&model)).unwrap().forward(&input(), 0).unwrap();
    assert_matches(&model.write_safetensors(dir.path(), 2), &theirs);
}

#[test]
fn a_phi3_gguf_with_the_official_types_matches_candles() {
    let dir = tempdir().unwrap();
    let path = dir.path().join("m.gguf");
    let weights = Published::random(256, 4).into_phi3().write_gguf(&path, official_type);
    let mut file = File::open(path).unwrap();
    let content = gguf_file::Content::read(&mut file).unwrap();
    let mut theirs = quantized_phi3::ModelWeights::from_gguf(false, content, &mut file, &Device::Cpu).unwrap();
    assert_matches(&weights, &theirs.forward(&input(), 0).unwrap());
}

#[test]
fn a_llama_gguf_matches_candles() {
    let dir = tempdir().unwrap();
    let path = dir.path().join("m.gguf");
    let weights = Published::random(256, 2).write_gguf(&path, official_type);
    let mut file = File::open(path).unwrap();
    let content = gguf_file::Content::read(&mut file).unwrap();
    let mut theirs = quantized_llama::ModelWeights::from_gguf(content, &mut file, &Device::Cpu).unwrap();
    assert_matches(&weights, &theirs.forward(&input(), 0).unwrap());
}

#[test]
fn smollm3_is_llama_without_the_rotation_in_every_fourth_layer() {
    let (llama, dir) = (Published::with_layers(256, 2, 4), tempdir().unwrap());
    let predict = |weights: Weights| predict_after(&decoder_of(&weights, dir.path()).unwrap(), &TOKENS);
    let mut model = llama.clone();
    model.config["model_type"] = "smollm3".into();
    let (rotated, implied) =
        (predict(llama.write_safetensors(dir.path(), 1)), predict(model.write_safetensors(dir.path(), 1)));
    assert_ne!(implied, rotated);
    assert_eq!(predict(model.write_gguf(&dir.path().join("m.gguf"), |_| GgmlDType::F32)), implied);
    for (flags, expected) in [([1, 1, 1, 0], implied), ([1, 1, 1, 1], rotated)] {
        model.config["no_rope_layers"] = json!(flags);
        assert_eq!(predict(model.write_safetensors(dir.path(), 1)), expected);
    }
}

#[test]
fn a_tree_in_one_batch_predicts_what_its_paths_do_a_token_at_a_time() {
    let dir = tempdir().unwrap();
    let decoder = decoder_of(&Published::random(256, 2).write_safetensors(dir.path(), 1), dir.path()).unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut tree = decoder.tree();
    let mut paths: Vec<(Node, Vec<Token>)> = vec![(tree.push(None, 1), vec![1])];
    for _ in 0..90 {
        let (parent, mut tokens) = paths[rng.random_range(0..paths.len())].clone();
        tokens.push(rng.random_range(0..96));
        paths.push((tree.push(Some(parent), tokens[tokens.len() - 1]), tokens));
    }
    let batched = tree.predict(&paths.iter().map(|path| path.0).collect::<Vec<_>>()).unwrap();

    assert_eq!(batched.len(), paths.len());
    for ((_, tokens), batched) in paths.iter().zip(batched) {
        tree.truncate(0);
        let mut last = None;
        for &token in tokens {
            last = Some(tree.push(last, token));
            tree.run().unwrap();
        }
        let single = tree.predict(&[last.unwrap()]).unwrap().remove(0);
        assert_eq!(batched, single);
    }
}

#[test]
fn a_state_read_midway_depends_on_its_own_path_and_the_early_layers_alone() {
    let (model, dir) = (Published::random(256, 2), tempdir().unwrap());
    let read = |model: &Published, endings: &[Vec<Token>]| {
        let decoder = decoder_of(&model.write_safetensors(dir.path(), 1), dir.path()).unwrap();
        let mut tree = decoder.tree();
        tree.push_path(None, &TOKENS[..5]);
        tree.run().unwrap();
        decoder.read_midway(tree.into_memory(), &TOKENS, endings, &|_| Ok(())).unwrap()
    };
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let endings: Vec<Vec<Token>> = (0..200).map(|n| (0..=n % 3).map(|_| rng.random_range(0..96)).collect()).collect();
    let together = read(&model, &endings);
    assert_eq!(together.len(), endings.len());
    for index in [0, 100, 199] {
        assert!(relative_error(&read(&model, &endings[index..=index])[0], &together[index]) < 0.02);
    }

    let error_with_flipped = |layer: usize| {
        let mut changed = model.clone();
        let tensor = changed.tensors.get_mut(&format!("model.layers.{layer}.mlp.down_proj.weight")).unwrap();
        *tensor = tensor.neg().unwrap();
        relative_error(&read(&changed, &endings).concat(), &together.concat())
    };
    assert!(error_with_flipped(0) > TOLERANCE);
    assert_eq!(error_with_flipped(1), 0.0);
}

#[test]
fn every_kernel_matches_plain_arithmetic_for_any_shape() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for case in 0..24 {
        let quant = [Quant::Q4K, Quant::Q6K][case % 2];
        let (rows, width, positions) = (rng.random_range(8..80), rng.random_range(1..800), rng.random_range(1..30));
        let mut bytes = quant.encode(&noise(&mut rng, rows * width), width).unwrap();
        let mut input = noise(&mut rng, positions * width);
        if case < 2 {
            // The largest weights against the largest activations, where a 16-bit sum would overflow first.
            let values = if quant == Quant::Q4K { 16..144 } else { 0..192 };
            bytes.chunks_mut(quant.row_bytes(1)).for_each(|block| block[values.clone()].fill(0xff));
            input.fill(1.0);
        }
        let weights = decode(quant.dtype(), &bytes).unwrap();
        let dot = |position: &[f32], row: &[f32]| position.iter().zip(row).map(|(a, b)| a * b).sum::<f32>();
        let products = |position| weights.chunks(weights.len() / rows).map(move |row| dot(position, row));
        let expected: Vec<f32> = input.chunks(width).flat_map(products).collect();

        let mut map = memmap2::MmapMut::map_anon(bytes.len()).unwrap();
        map.copy_from_slice(&bytes);
        let matrix = Matrix::new(Arc::new(map.make_read_only().unwrap()), 0..bytes.len(), quant, width);
        for actual in Kernel::available().iter().map(|kernel| matrix.apply(&kernel.quantize(width, &input))) {
            assert!(relative_error(&actual, &expected) < 0.01, "{quant:?} {rows}x{width}, {positions} positions");
        }
    }
}
