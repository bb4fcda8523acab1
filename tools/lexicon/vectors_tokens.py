"""Word vectors read straight from language models' token tables, which know usage and are blind to spelling."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from vectors_math import Matrix, principal_axes, ridge, sparse, unit

MIN_PLURAL_STEM = 4


@dataclass(frozen=True)
class Source:
    """A token table, the mark that starts a word in its vocabulary, and how many dimensions to keep."""

    repo: str
    revision: str
    tensor: str
    mark: str
    dimensions: int


SOURCES = (
    Source("openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e", "wte.weight", "Ġ", 384),
    Source("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", "lm_head.weight", "▁", 320),
    Source(
        "sentence-transformers/all-mpnet-base-v2",
        "e8c3b32edf5434bc2275fc9bab85f82640a19130",
        "embeddings.word_embeddings.weight",
        "",
        256,
    ),
)


def _tensor(source: Source) -> Matrix:
    with Path(hf_hub_download(source.repo, "model.safetensors", revision=source.revision)).open("rb") as file:
        entry = json.loads(file.read(int.from_bytes(file.read(8), "little")))[source.tensor]
        start, end = entry["data_offsets"]
        return np.fromfile(file, "<f4", count=(end - start) // 4, offset=start).reshape(entry["shape"])


def _load(source: Source) -> tuple[dict[str, int], Matrix]:
    tokenizer = Path(hf_hub_download(source.repo, "tokenizer.json", revision=source.revision))
    vocabulary = json.loads(tokenizer.read_text(encoding="utf-8"))["model"]["vocab"]
    if isinstance(vocabulary, list):
        vocabulary = {token: row for row, (token, _) in enumerate(vocabulary)}
    whole = {token.removeprefix(source.mark): row for token, row in vocabulary.items() if token.startswith(source.mark)}
    whole = {word: row for word, row in whole.items() if word.isalpha()}
    table = _tensor(source)[list(whole.values())]
    return {word: row for row, word in enumerate(whole)}, unit(table - table.mean(axis=0))


def token_vectors(source: Source, texts: list[str], encoded: Matrix) -> Matrix:
    """Give a row per text. One that is no single token is predicted from its row of `encoded`."""
    rows, table = _load(source)
    cells = []
    for index, text in enumerate(texts):
        forms = {text: 1.0, text.capitalize(): 0.5}
        if len(text) >= MIN_PLURAL_STEM:
            forms |= {f"{text}s": 0.8, f"{text}es": 0.5}
        cells += [(index, rows[form], weight) for form, weight in forms.items() if form in rows]
    spellings = sparse(cells, (len(texts), len(table)))
    found = np.diff(spellings.indptr) > 0
    read = unit(spellings[found] @ table)
    read -= read.mean(axis=0)
    read = unit(read @ principal_axes(read, source.dimensions, whitening=0.5))
    centred = encoded - encoded[found].mean(axis=0)
    guessed = centred[~found] @ ridge(centred[found], read, 3.0)
    result = np.zeros((len(texts), source.dimensions), np.float32)
    result[found], result[~found] = read, guessed - guessed.mean(axis=0)
    return result
