"""Which words are inflections, spellings or derivations of which."""

import re
from collections.abc import Container, Iterator

from sources import LENGTHS, UNLISTED, american, labelled, zipf
from vectors_wordnet import FOLDER, PARTS, WordNet

MIN_STEM = 3
MAX_ZIPF_GAP = 1.2
"""A noun in -S that is this much more common than its stem is no plural of it: SPECIES, SPECIE."""
GLOSSES_READ = 2
DERIVATION_LINKS = {"+", "\\"}
SUFFIXES = (
    *("ation", "ness", "less", "ment", "ship", "hood", "ical", "able", "ance", "ence", "ery", "ful", "ish", "ism"),
    *("ist", "ion", "ity", "ous", "ive", "ial", "ian", "age", "ify", "ize", "let", "ly", "er", "or", "ar", "en"),
    *("al", "ic", "ie", "th", "ty", "ry", "an", "y", "n"),
)
RESPELLINGS = (
    *(("our", "or"), ("re$", "er"), ("is(e|ation)", r"iz\1"), ("yse$", "yze"), ("ence$", "ense"), ("[ao]e", "e")),
    *(("ogue$", "og"), ("ll", "l"), ("l$", "ll"), ("ph", "f")),
)
SHORT_SYLLABLE = re.compile(r"(qu|[^aeiou])*[aeiou][^aeiouwxy]")
"""A stem like HOP, which doubles its last letter before an ending: HOPING can only come from HOPE."""


def before(word: str, ending: str) -> Iterator[str]:
    """Give each way to spell what comes before an ending: HOP or HOPE in HOPED, RUN in RUNNER, DRY in DRIED."""
    stem = word.removesuffix(ending)
    if stem == word or len(stem) < MIN_STEM - 1:
        return
    yield from (stem, stem + "e")
    if stem[-1] == stem[-2]:
        yield stem[:-1]
    if stem[-1] == "i":
        yield stem[:-1] + "y"


def stems(word: str) -> list[str]:
    """Give the words that this could be the -S, -ED or -ING form of, as `stems` in src/lexicon/forms.rs does."""
    found = [*before(word, "ed"), *before(word, "ing")]
    if word.endswith("s") and not word.endswith("ss"):
        found.append(word[:-1])
    if re.search(r"([sxzo]|[cs]h)es$", word):
        found.append(word[:-2])
    if word.endswith("ies"):
        found.append(word[:-3] + "y")
    return [stem for stem in found if len(stem) >= MIN_STEM]


class Forms:
    """The rules, with the corrections in labels/forms.txt on top."""

    def __init__(self) -> None:
        """Read WordNet and the corrections."""
        self.wordnet = WordNet()
        self.irregular: dict[str, str] = {}
        for part in PARTS:
            for line in (FOLDER / f"{part}.exc").read_text(encoding="latin-1").splitlines():
                form, base, *_ = line.split()
                if form != base and (form + base).isalpha():
                    self.irregular.setdefault(form, base)
        corrections = labelled("labels/forms.txt")
        self.bases = {item.split("=")[0]: item.split("=")[1] for item in corrections if "=" in item}
        self.parents = {item.split("<")[0]: item.split("<")[1] for item in corrections if "<" in item}

    def parts(self, word: str) -> set[str]:
        """Give a word's parts of speech: n, v, a (adjective) and r (adverb)."""
        return {key[0] for key in self.wordnet.senses.get(word, [])}

    def base(self, word: str, known: Container[str]) -> str | None:
        """Give the known word that this is an inflection or a foreign spelling of."""
        if word in self.bases:
            return self.bases[word]
        options = [stem for stem in stems(word) if stem in known and self._inflects(stem, word)]
        if not self.parts(word) & {"n", "v"}:
            compared = (*before(word, "er"), *before(word, "est"))
            options += [stem for stem in compared if "a" in self.parts(stem) and self._inflects(stem, word)]
        if word in self.irregular and (len(word) in LENGTHS or "v" not in self.parts(word)):
            options.append(self.irregular[word])
        if word not in american():
            respelled = (re.sub(old, new, word) for old, new in RESPELLINGS)
            options += [other for other in respelled if other in american() and len(word) >= min(LENGTHS)]
        options = [option for option in options if option in known]
        return max(options, key=lambda stem: (word.endswith("s") or "v" in self.parts(stem), zipf(stem)), default=None)

    def _inflects(self, stem: str, word: str) -> bool:
        if word.endswith("s"):
            return "n" not in self.parts(word) or zipf(word) - zipf(stem) < MAX_ZIPF_GAP
        if SHORT_SYLLABLE.fullmatch(stem) and word.startswith(stem) and word[len(stem)] in "ei":
            return False
        if word.endswith("ing") and "n" in self.parts(word):
            # EVENING and HERRING are no forms of EVEN and HER.
            return "v" in self.parts(stem) and (len(word) in LENGTHS or self._related(word, stem))
        return american().get(stem, UNLISTED) < UNLISTED or word not in american()

    def parent(self, word: str, known: Container[str]) -> str | None:
        """Give the known word that this is plainly derived from: BAKE for BAKER, but nothing for CORNER."""
        if word in self.parents:
            return self.parents[word] or None
        options = (stem for suffix in SUFFIXES for stem in before(word, suffix))
        related = [s for s in options if MIN_STEM <= len(s) <= len(word) and s != word and s in known]
        return max((s for s in related if self._related(word, s)), key=lambda s: (len(s), zipf(s)), default=None)

    def _related(self, word: str, stem: str) -> bool:
        """Say whether WordNet links one of the word's main senses to the stem, or explains it by the stem."""
        synsets = self.wordnet.synsets
        for key in self.wordnet.senses.get(word, [])[:GLOSSES_READ]:
            linked = (synsets[other] for symbol, other in synsets[key].links if symbol in DERIVATION_LINKS)
            if any(stem in map(str.lower, other.lemmas) for other in linked):
                return True
            if any(stem in (said, *stems(said)) for said in re.findall(r"[a-z]+", synsets[key].gloss.lower())):
                return True
        return False
