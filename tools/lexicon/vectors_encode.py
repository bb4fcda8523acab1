"""Sentence embeddings from all-MiniLM-L6-v2, cached by text so that a change of lexicon is cheap."""

import tempfile
import uuid
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from vectors_math import Matrix, unit

__all__ = ["Matrix", "encode"]

REPO = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
CACHE = Path(tempfile.gettempdir(), "wrdler-vectors")
MAX_TOKENS = 28
BATCH = 48
SAVE_EVERY = 6000


def _run(texts: list[str]) -> Matrix:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = hf_hub_download(REPO, "onnx/model_quantized.onnx", revision=REVISION)
    session = onnxruntime.InferenceSession(model, options)
    vocabulary = Tokenizer.from_file(hf_hub_download(REPO, "tokenizer.json", revision=REVISION)).compile()
    # Texts of one length share a batch, so no time goes on padding.
    by_length: dict[int, list[tuple[int, list[int]]]] = {}
    for row, text in enumerate(texts):
        *body, end = (token for token in vocabulary.encode(text).ids if token)
        ids = [*body[: MAX_TOKENS - 1], end]
        by_length.setdefault(len(ids), []).append((row, ids))
    result = np.zeros((len(texts), 384), np.float32)
    for group in by_length.values():
        for start in range(0, len(group), BATCH):
            rows, tokens = zip(*group[start : start + BATCH], strict=True)
            batch = np.array(tokens, np.int64)
            feed = {"input_ids": batch, "attention_mask": np.ones_like(batch), "token_type_ids": np.zeros_like(batch)}
            result[list(rows)] = session.run(None, feed)[0].mean(axis=1)
    return unit(result)


def encode(texts: list[str]) -> Matrix:
    """Give one unit row per text."""
    CACHE.mkdir(exist_ok=True)
    known: dict[str, Matrix] = {}
    for path in sorted(CACHE.glob("minilm-*.npz")):
        with np.load(path) as saved:
            known.update(zip(saved["texts"].tobytes().decode().split("\n"), saved["rows"], strict=True))
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    for start in range(0, len(missing), SAVE_EVERY):
        chunk = missing[start : start + SAVE_EVERY]
        rows = _run(chunk).astype(np.float16)
        name = uuid.uuid4().hex
        np.savez(CACHE / name, texts=np.frombuffer("\n".join(chunk).encode(), np.uint8), rows=rows)
        (CACHE / f"{name}.npz").rename(CACHE / f"minilm-{name}.npz")
        known.update(zip(chunk, rows, strict=True))
    return np.array([known[text] for text in texts], np.float32)
