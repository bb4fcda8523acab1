"""Writes a full-size Phi-3 mini of random weights, with the official GGUF's tensor types and missing keys."""

import shutil
from pathlib import Path

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Type

HIDDEN, FEED_FORWARD, LAYERS, HEADS, VOCABULARY = 3072, 8192, 32, 32, 32064


def write(folder: Path, tokenizer: Path) -> Path:
    path = folder / "random-phi3.gguf"
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
    rng = np.random.default_rng(0)
    writer = gguf.GGUFWriter(path.with_suffix(".part"), "phi3")
    writer.add_context_length(4096)
    writer.add_embedding_length(HIDDEN)
    writer.add_feed_forward_length(FEED_FORWARD)
    writer.add_block_count(LAYERS)
    writer.add_head_count(HEADS)
    writer.add_head_count_kv(HEADS)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_rope_dimension_count(HIDDEN // HEADS)

    def matrix(name: str, rows: int, width: int, kind: Type) -> None:
        block, size = gguf.GGML_QUANT_SIZES[kind]
        blocks = rng.integers(0, 256, (rows, width // block, size), np.uint8)
        # Random bytes, but for scales that give small weights centred on zero.
        if kind == Type.Q6_K:
            blocks[..., -2:] = np.array([2e-5], np.float16).view(np.uint8)
        else:
            blocks[..., :4] = np.array([1e-4, 7.5e-4 if kind == Type.Q4_K else 15.5e-4], np.float16).view(np.uint8)
        writer.add_tensor(f"{name}.weight", blocks.reshape(rows, -1), raw_dtype=kind)

    def norm(name: str) -> None:
        writer.add_tensor(f"{name}.weight", np.ones(HIDDEN, np.float32))

    matrix("token_embd", VOCABULARY, HIDDEN, Type.Q4_K)
    matrix("output", VOCABULARY, HIDDEN, Type.Q6_K)
    norm("output_norm")
    for layer in range(LAYERS):
        norm(f"blk.{layer}.attn_norm")
        norm(f"blk.{layer}.ffn_norm")
        matrix(f"blk.{layer}.attn_qkv", 3 * HIDDEN, HIDDEN, Type.Q5_K)
        matrix(f"blk.{layer}.attn_output", HIDDEN, HIDDEN, Type.Q4_K)
        matrix(f"blk.{layer}.ffn_up", 2 * FEED_FORWARD, HIDDEN, Type.Q4_K)
        matrix(f"blk.{layer}.ffn_down", HIDDEN, FEED_FORWARD, Type.Q6_K if layer % 2 else Type.Q4_K)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path.with_suffix(".part").rename(path)
