"""Chooses the words and phrases, beyond the lexicon's, that a topic can be read with."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from sources import DATA
from vectors_wordnet import FOLDER, WordNet
from wordfreq import top_n_list, zipf_frequency

# With the lexicon, and as many as the size limit allows.
WORDS = 27000
PHRASES = 2500
SEARCH_DEPTH = 90000
MAX_PHRASE_WORDS = 4
MIN_STEM = 3
PERSON_FILE = 18
# A word this short that WordNet lacks is mostly a surname or an abbreviation.
SHORT_NAME = 7
# WordNet's files of animals, artifacts, the body, foods, natural objects, phenomena, plants, substances and times.
CONCRETE_FILES = {5, 6, 8, 13, 17, 19, 20, 27, 28}
SUBJECT = re.compile(r"mytholog|festival|sport|game|the branch of|study of")
ENDINGS = [("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ing", "e"), ("ing", ""), ("ed", "e"), ("ed", "")]
FUNCTION_WORDS = {"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "the", "to", "up", "with"}


@dataclass(frozen=True)
class Terms:
    """Texts with a vector each, the lexicon's first, and other spellings that share one."""

    texts: list[str]
    aliases: dict[str, str]

    def rows(self) -> dict[str, int]:
        """Map every spelling to the row of its vector."""
        rows = {text: row for row, text in enumerate(self.texts)}
        return rows | {form: rows[base] for form, base in self.aliases.items()}


def bases(word: str) -> list[str]:
    """List what a word could be an inflection of, in the order that src/lexicon/vectors/mod.rs tries."""
    found = [word.removesuffix(ending) + base for ending, base in ENDINGS if word.endswith(ending)]
    return [base for base in found if len(base) >= MIN_STEM]


def weight(text: str) -> float:
    """Say how much a term tells about a topic: rare words more, and a phrase as much as any."""
    return 1.0 if " " in text else min(1.0, max(0.15, (7.0 - zipf_frequency(text, "en")) / 3.5))


def _worth(word: str, wordnet: WordNet) -> float:
    """Guess how likely a word is in a topic: its frequency, raised for things and lowered for adverbs and surnames."""
    zipf: float = zipf_frequency(word, "en")
    keys = wordnet.senses.get(word)
    if not keys:
        return zipf - (0.3 if len(word) > SHORT_NAME else 0.9)
    first = wordnet.synsets[keys[0]]
    if keys[0][0] != "n":
        return zipf - (1.2 if keys[0][0] == "r" else 0.3)
    if first.lexfile in CONCRETE_FILES or SUBJECT.search(first.gloss):
        return zipf + 0.7
    return zipf + (-0.4 if first.lexfile == PERSON_FILE and word not in first.lemmas else 0.25)


def _phrases(wordnet: WordNet) -> list[str]:
    """Rank WordNet's noun phrases by how much the rest of WordNet refers to them and how plain their words are."""
    mentions: Counter[str] = Counter()
    for synset in wordnet.synsets.values():
        words = re.findall(r"[a-z]+", synset.gloss.lower())
        spans = (" ".join(words[at : at + size]) for size in (2, 3, 4) for at in range(len(words) - size + 1))
        mentions.update({base for span in spans for base in (span, span.removesuffix("s")) if base in wordnet.senses})
    worth = {}
    for phrase, keys in wordnet.senses.items():
        words = phrase.split()
        if not re.fullmatch(r"[a-z]+( [a-z]+){1,3}", phrase) or keys[0][0] != "n":
            continue
        if {words[0], words[-1]} & FUNCTION_WORDS or words[0] in {"genus", "family", "order"} or "genus" in words:
            continue
        synset = wordnet.synsets[keys[0]]
        rarest = min(4.3, *(zipf_frequency(word, "en") for word in words))
        lead = synset.lemmas[0].lower() == phrase
        worth[phrase] = (min(mentions[phrase], 12) ** 0.5 + min(len(synset.links), 9) ** 0.5 / 2) + 1.3 * rarest + lead
    return sorted(worth, key=lambda phrase: (-worth[phrase], phrase))[:PHRASES]


def _subject_words() -> set[str]:
    """Give the words that the lexicon's subjects are named with, since a subject is found by its vector."""
    rows = (DATA / "subjects.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return {word for row in rows for word in re.findall(r"\b[a-z]{3,}\b", row.partition("\t")[2])}


def choose(lexicon: list[str], wordnet: WordNet) -> Terms:
    """Pick the table's terms."""
    irregular: dict[str, str] = {}
    for name in ("verb.exc", "noun.exc"):
        lines = (FOLDER / name).read_text(encoding="latin-1").splitlines()
        irregular |= {form: base for form, base, *_ in map(str.split, lines)}
    common = [word for word in top_n_list("en", SEARCH_DEPTH) if re.fullmatch(r"[a-z]{2,}", word)]

    def is_inflection(word: str) -> bool:
        return word not in wordnet.senses and (word in irregular or any(b in wordnet.senses for b in bases(word)))

    taken = set(lexicon)
    wanted = Path(__file__).with_name("vectors_topics.txt").read_text(encoding="utf-8").splitlines()
    named = [line for line in wanted if not line.startswith("#")]
    pool = [word for word in common if word not in taken and not is_inflection(word)]
    words = sorted(pool, key=lambda word: -_worth(word, wordnet))[: WORDS - len(lexicon)]
    others = {*words, *_phrases(wordnet), *named} - taken
    readable = taken | others | irregular.keys()
    others |= {word for word in _subject_words() if readable.isdisjoint([word, *bases(word)])}
    texts = lexicon + sorted(others)
    taken = set(texts)
    listed = set(common) - taken
    aliases = {form: base for form, base in irregular.items() if form in listed and base in taken}
    return Terms(texts, aliases)
