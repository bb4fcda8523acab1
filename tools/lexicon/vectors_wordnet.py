"""The parts of WordNet that the vectors are made from: senses, their glosses and their links."""

import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path("/usr/share/wordnet")
PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
SENSE_KEY_PARTS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
COARSE = re.compile(r"offensive|obscene|vulgar|slur|disparag|derogatory|slang|street name|sexual")


@dataclass(frozen=True)
class Synset:
    """One meaning, shared by its lemmas."""

    lemmas: tuple[str, ...]
    gloss: str
    links: tuple[tuple[str, str], ...]
    lexfile: int
    examples: tuple[str, ...]


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="latin-1").splitlines() if not line.startswith(" ")]


class WordNet:
    """Synsets by key, and each lowercase lemma's keys with the likeliest first."""

    def __init__(self, folder: Path = FOLDER) -> None:
        """Read the database files."""
        self.synsets: dict[str, Synset] = {}
        self.senses: dict[str, list[str]] = {}
        counts: dict[tuple[str, str, int], int] = {}
        for line in _lines(folder / "cntlist.rev"):
            key, rank, count = line.split()
            lemma, code = key.split("%")
            counts[lemma, SENSE_KEY_PARTS[code[0]], int(rank)] = int(count)
        ranked: dict[str, list[tuple[float, str]]] = {}
        for name, part in PARTS.items():
            for line in _lines(folder / f"data.{name}"):
                self._add(part, line)
            for line in _lines(folder / f"index.{name}"):
                fields = line.split()
                for number, offset in enumerate(fields[-int(fields[2]) :], 1):
                    # Topics are mostly about things, so a noun's sense counts for more.
                    weight = (1 + counts.get((fields[0], part, number), 0)) ** 0.4 / number**0.7
                    weight *= 1.6 if part == "n" else 1
                    ranked.setdefault(fields[0].replace("_", " "), []).append((-weight, part + offset))
        self.senses = {lemma: [key for _, key in sorted(keys)] for lemma, keys in ranked.items()}

    def _add(self, part: str, line: str) -> None:
        head, _, gloss = line.partition(" | ")
        fields = head.split()
        end = 4 + 2 * int(fields[3], 16)
        lemmas = tuple(re.sub(r"\(.*", "", lemma).replace("_", " ") for lemma in fields[4:end:2])
        starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
        links = tuple((fields[at], fields[at + 2].replace("s", "a") + fields[at + 1]) for at in starts)
        definition, *quoted = gloss.split('"')
        examples = tuple(quoted[::2])
        self.synsets[part + fields[0]] = Synset(lemmas, definition.strip(" ;:"), links, int(fields[1]), examples)

    def plain_senses(self, word: str) -> list[str]:
        """List a word's senses without the coarse ones, and without people and places if it has others."""
        keys = [key for key in self.senses.get(word, []) if not COARSE.search(self.synsets[key].gloss)]
        return [key for key in keys if word in self.synsets[key].lemmas or not self._is_instance(key)] or keys

    def _is_instance(self, key: str) -> bool:
        return any(symbol == "@i" for symbol, _ in self.synsets[key].links)

    def text(self, word: str, key: str) -> str:
        """Spell a sense out for the encoder."""
        return f"{word}: {self.synsets[key].gloss}"
