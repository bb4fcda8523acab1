"""Builds words/lexicon/vectors.bin for words/lexicon/lexicon.tsv. See VECTORS.md beside them."""

import logging
import struct
from pathlib import Path

import numpy as np
import vectors_prior
import vectors_space
import vectors_terms
from vectors_math import Matrix
from vectors_wordnet import WordNet

ROOT = Path(__file__).resolve().parents[2]
MAGIC = b"WRDLVEC1"
# The crate's archive must stay under 10 MB.
MAX_BYTES = 7_000_000
# The step between codes, in standard deviations, that loses least of a normal variable at four bits.
STEP = 0.335
MIDPOINT = 7.5
PRIOR_UNITS = 256

log = logging.getLogger(__name__)


def _pack_rows(rows: Matrix) -> bytes:
    size = rows.shape[1]
    # Any rotation keeps the cosines, and a random one spreads the variance evenly over the codes.
    rotation, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(size, size)))
    codes = np.clip(np.rint(rows @ rotation * size**0.5 / STEP + MIDPOINT), 0, 15).astype(np.uint8)
    scales = (1 / np.linalg.norm(codes - MIDPOINT, axis=1, keepdims=True)).astype("<f4")
    return np.hstack([scales.view(np.uint8), codes[:, : size // 2] | codes[:, size // 2 :] << 4]).tobytes()


def _pack(space: vectors_space.Space, prior: Matrix, terms: vectors_terms.Terms) -> bytes:
    rows = terms.rows()
    index, text = bytearray(), bytearray()
    for term, row in sorted(rows.items()):
        index += struct.pack("<IBBH", len(text), len(term), round(255 * vectors_terms.weight(terms.texts[row])), row)
        text += term.encode("ascii")
    counts = (vectors_space.DIMENSIONS, len(prior), len(space.words), len(space.senses), len(rows))
    return b"".join(
        [
            MAGIC,
            struct.pack("<5I", *counts),
            _pack_rows(space.words),
            _pack_rows(space.senses),
            space.owners.astype("<u2").tobytes(),
            np.clip(np.rint(prior * PRIOR_UNITS), -127, 127).astype(np.int8).tobytes(),
            index,
            text,
        ],
    )


def main() -> None:
    """Write the file, and log how well it ranks the labelled topics."""
    logging.basicConfig(format="%(message)s")
    for logger in (log, vectors_prior.log):
        logger.setLevel(logging.INFO)
    folder = ROOT / "words/lexicon"
    lines = (folder / "lexicon.tsv").read_text(encoding="utf-8").splitlines()[1:]
    lexicon = [line.partition("\t")[0].lower() for line in lines]
    wordnet = WordNet()
    terms = vectors_terms.choose(lexicon, wordnet)
    space = vectors_space.build(terms, len(lexicon), wordnet)
    prior = vectors_prior.fit(space, terms, lexicon, wordnet, ROOT / "tools/lexicon/prior_topics.tsv")
    packed = _pack(space, prior, terms)
    if len(packed) > MAX_BYTES:
        message = f"the vectors take {len(packed)} bytes, over the limit of {MAX_BYTES}: lower vectors_terms.WORDS"
        raise SystemExit(message)
    (folder / "vectors.bin").write_bytes(packed)
    log.info("%d terms and %d senses in %d bytes", len(space.words), len(space.senses), len(packed))


if __name__ == "__main__":
    main()
