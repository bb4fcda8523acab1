"""Write attested.tsv (words and names beyond the lexicon) and spellings.tsv (American and British spellings)."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from forms import Forms, before, stems
from sources import DATA, SCOWL, UNLISTED, labelled, zipf
from wordfreq import get_frequency_dict

AMERICAN = "english|american"
VARIANT = "variant_1|variant_2"
BRITISH = "british|british_variant_1"
WORD = re.compile(r"[a-z]{3,15}")
SHORT = 6
COMMON_LEVEL = 50
SURE_LEVEL = 70
"""A word up to this SCOWL level needs no frequency to get in."""
WORD_LEVEL = 80
MIN_ZIPF = {"n": (1.3, 1.5), "u": (1.3, 2.0)}
"""The least Zipf frequency of each kind, for a short word and for a long one."""
THREE_LETTER_ZIPF = 3.0
COMMONER_BY = 1.5
"""A word is taken for a misspelling only of one whose Zipf frequency is this much higher."""
RARE_ZIPF = 2.0
EVERYDAY_ZIPF = 4.5
GLUED_ZIPF = 6.0
"""Two words as common as this are often typed with no space between: OFTHE."""
PEOPLES = re.compile(r".{4,}(ian|can|ite|ist|lander)s")
NOISE = re.compile(r"[^aeiouy]+|[aeiou]+|.*(.)\1\1.*|m{0,3}(cm|cd|d?c{0,3})(xc|xl|l?x{0,3})(ix|iv|v?i{0,3})")
"""No vowel, no consonant, a drawn-out letter, or a Roman numeral."""
SOUNDS = (("ph", "f"), ("ck|c(?![eihy])|q", "k"), ("c(?=[eiy])|z", "s"), ("(?<=.)y", "i"), (r"(.)\1", r"\1"))
RESPELLINGS = (
    *(("our", "or"), ("re(s?)$", r"er\1"), ("red$", "ered"), ("ring$", "ering"), ("(?<=[tb])re", "er")),
    *(("is(?=[eai])", "iz"), ("ys(?=[eai])", "yz"), ("enc(?=e)", "ens"), ("[ao]e(?=.)", "e"), ("ogue", "og")),
    *(("ll", "l"), ("(?<!l)l(?!l)", "ll"), ("sulph", "sulf"), ("oul", "ol"), ("grey", "gray"), ("plough", "plow")),
    *(("scep", "skep"), ("oeuvr(?:e(?=s?$))?", "euver"), ("dgement", "dgment"), ("gramme", "gram")),
)
"""What a British spelling has, and what the American one has in its place."""


def plain(word: str) -> str:
    """Lowercase a word and take off its accents."""
    return word.lower() if word.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.lower()))


@cache
def listed(spellings: str, kinds: str, shape: str = "[^']+") -> dict[str, int]:
    """Give the lowest level of each entry of a shape in SCOWL's lists, without its capitals and accents."""
    levels: dict[str, int] = {}
    fits = re.compile(shape).fullmatch
    for path in sorted(SCOWL.iterdir()):
        if match := re.fullmatch(rf"(?:{spellings})-(?:{kinds})\.(\d+)", path.name):
            for word in map(plain, filter(fits, path.read_text(encoding="utf-8").split())):
                levels[word] = min(levels.get(word, UNLISTED), int(match[1]))
    return levels


def up_to(level: int, levels: dict[str, int]) -> set[str]:
    """Give the words of a level and those below it."""
    return {word for word in levels if levels[word] <= level}


def americanized(word: str) -> set[str]:
    """Give what one or two changes of spelling make of a British word, real or not."""

    def changed(text: str) -> set[str]:
        matches = ((match, new) for old, new in RESPELLINGS for match in re.finditer(old, text))
        return {text[: match.start()] + match.expand(new) + text[match.end() :] for match, new in matches}

    once = changed(word)
    return once.union(*map(changed, once)) - {word}


def sound(word: str) -> str:
    """Give a key that is equal for ZODIAC and ZODIAK."""
    for old, new in SOUNDS:
        word = re.sub(old, new, word)
    return word


def slips(word: str) -> Iterator[str]:
    """Give the words that this could be a slip of the pen for: two letters swapped, or one added, lost or misheard."""
    for at in range(1, len(word)):
        start, rest = word[:at], word[at + 1 :]
        if rest:
            yield start + rest[0] + word[at] + rest[1:]
            yield start + rest
            yield from (start + letter + word[at:] for letter in "abcdefghilmnoprstuy")
            yield from (start + vowel + rest for vowel in "aeiou" if word[at] in "aeiou")


class Unsafe:
    """The words that are blocked for families."""

    def __init__(self) -> None:
        """Read the lists."""
        items = labelled("safety/never.txt") + labelled("safety/family.txt")
        self.words = {item for item in items if "*" not in item}
        self.patterns = re.compile("|".join(item.replace("*", ".*") for item in items if "*" in item))
        self.milder = {*labelled("safety/ordinary.txt"), *labelled("safety/kids.txt")}

    def __contains__(self, word: str) -> bool:
        """Say whether a list names the word, or a pattern catches it."""
        return word not in self.milder and (word in self.words or bool(self.patterns.fullmatch(word)))


class Table:
    """The rules that choose the words of attested.tsv."""

    def __init__(self) -> None:
        """Read the sources."""
        self.forms = Forms()
        lemmas = {lemma for synset in self.forms.wordnet.synsets.values() for lemma in synset.lemmas}
        self.lemmas = {lemma for lemma in lemmas if WORD.fullmatch(lemma)}
        self.levels = listed(VARIANT, "words") | listed(AMERICAN, "words")
        self.name_levels = listed(AMERICAN, "upper|proper-names", "[^']*[a-z][^']*")
        self.names = up_to(WORD_LEVEL, self.name_levels) | {lemma.lower() for lemma in lemmas if lemma.istitle()}
        self.words = up_to(WORD_LEVEL, self.levels) | self.lemmas
        self.common = up_to(COMMON_LEVEL, self.levels)
        self.sure = up_to(SURE_LEVEL, listed(AMERICAN, "words"))
        self.british = listed(BRITISH, "words|upper").keys() - up_to(WORD_LEVEL, listed(AMERICAN, "words|upper"))
        self.abbreviations = up_to(WORD_LEVEL, listed(AMERICAN, "abbreviations"))
        self.everyday = {word for word in self.common if zipf(word) >= EVERYDAY_ZIPF}
        self.cut_off = {word[:-lost] for word in self.everyday for lost in (1, 2, 3)}
        self.sounds: dict[str, float] = {}
        for word in self.sure | up_to(COMMON_LEVEL, self.name_levels):
            if frequency := zipf(word):
                key = sound(word)
                self.sounds[key] = max(self.sounds.get(key, 0), frequency)

    def kind(self, word: str) -> str:
        """Give w for a dictionary word, n for a name and u for neither. PARIS, a herb to few, is a name."""
        obscure = word not in self.sure and word not in self.lemmas
        if word in self.names and (obscure or word not in self.words):
            return "n"
        return "w" if word in self.words else "u"

    def frequent(self, word: str, kind: str) -> bool:
        """Say whether people write the word often enough for its kind and length."""
        if len(word) == 3:
            if kind == "w":
                return word in self.sure and (word in self.common or word in self.lemmas) and zipf(word) > 0
            return kind == "n" and word not in self.abbreviations and zipf(word) >= THREE_LETTER_ZIPF
        if kind == "w":
            return zipf(word) > 0 or word in self.sure and (len(word) <= SHORT or word in self.lemmas)
        return round(zipf(word), 1) >= MIN_ZIPF[kind][len(word) > SHORT]

    def inflected(self, word: str, kind: str) -> bool:
        """Say whether the word is a plural or another inflection."""
        if kind == "w":
            return self._inflected_word(word)
        if kind == "n":
            bases = stems(word) if word.endswith("s") else []
            if PEOPLES.fullmatch(word) and word[:-1] in self.names:
                return True
            if word in self.forms.wordnet.senses or word.endswith(("us", "is")):
                return word in self.common and not self.common.isdisjoint(bases)
            return any(zipf(base) > zipf(word) and (base in self.names or base in self.words) for base in bases)
        if word.endswith("s"):
            margin = 1 if word.endswith(("us", "is", "os")) else -0.7 * (len(word) > SHORT)
            return any(base in self.sure or zipf(base) >= zipf(word) + margin for base in stems(word))
        bases = [*stems(word), *before(word, "est"), *(word[:-1],) * word.endswith("z")]
        return any(len(base) > 3 and zipf(base) > zipf(word) or base in self.common for base in bases)

    def _inflected_word(self, word: str) -> bool:
        parts = self.forms.parts(word) if word in self.lemmas else set()
        bases = [base for base in stems(word) if base in self.words or base in self.british]
        if word.endswith("s"):
            if parts and word.endswith(("us", "is", "ics")):
                return any(base in self.common and not base.endswith("ic") for base in bases)
            bases += [base for base in stems(word) if base in self.names and not parts]
            if any(not parts or zipf(base) > zipf(word) - 1 for base in bases):
                return True
        elif bases and "n" not in parts:
            return not parts or any("v" in self.forms.parts(base) for base in bases)
        if word in self.forms.irregular and ("n" not in parts or word in self.forms.bases):
            return not parts or not word.endswith("y")
        if word.endswith("men") and word[:-3] + "man" in self.words:
            return not parts
        compared = (*before(word, "er"), *before(word, "est"))
        return not parts & {"n", "v"} and any("a" in self.forms.parts(base) for base in compared)

    def misspelled(self, word: str) -> bool:
        """Say whether a word that no dictionary has is a near miss of a far commoner one that they do have."""
        least = zipf(word) + COMMONER_BY
        if len(word) > 4 and self.sounds.get(sound(word), 0) >= least:
            return True
        meant = [word.replace("ie", "ei"), word.replace("ei", "ie"), re.sub("in$", "ing", word)]
        if len(word) > SHORT:
            meant += slips(word)
        if any(other in self.sure and zipf(other) >= least for other in meant):
            return True
        # Short names lie close to words, so only a rare one is suspected, and only beside an everyday word.
        if 4 < len(word) <= SHORT and zipf(word) < RARE_ZIPF:
            halves = ((word[:at], word[at:]) for at in range(2, len(word) - 1))
            if word in self.cut_off or any(min(map(zipf, pair)) >= GLUED_ZIPF for pair in halves):
                return True
            return not self.everyday.isdisjoint(slips(word))
        return len(word) > SHORT and not self.sure.isdisjoint(americanized(word))

    def admits(self, word: str, kind: str) -> bool:
        """Say whether the rules let the word in."""
        if not self.frequent(word, kind) or self.inflected(word, kind):
            return False
        if word in self.british and word not in self.sure:
            return False
        if word in self.common:
            return True
        if NOISE.fullmatch(word) or word in self.abbreviations and kind == "u":
            return False
        return kind != "u" or not self.misspelled(word)


def contractions() -> set[str]:
    """Give contractions as they are typed without the apostrophe, but for those that are then words: WELL."""
    typed = {word.replace("'", "") for word in listed(AMERICAN, "contractions", ".*")}
    return typed - up_to(COMMON_LEVEL, listed(AMERICAN, "words"))


def attested(british: Iterable[str]) -> dict[str, str]:
    """Give each word's kind."""
    table, unsafe = Table(), Unsafe()
    lexicon = {row.split("\t")[0].lower() for row in (DATA / "lexicon.tsv").read_text(encoding="ascii").splitlines()}
    dropped = {*labelled("labels/attested_drop.txt"), *british, *contractions()}
    candidates = filter(WORD.fullmatch, {*table.words, *table.names, *get_frequency_dict("en")} - dropped)
    kinds = {word: kind for word in candidates if table.admits(word, kind := table.kind(word))}
    kinds |= {word: table.kind(word) for word in labelled("labels/attested_add.txt")}
    return {word: kinds[word] for word in sorted(kinds.keys() - lexicon) if word not in unsafe}


def spellings() -> dict[str, str]:
    """Give the British spelling of each word that the British never spell the American way, in any sense."""
    american = up_to(SURE_LEVEL, listed("american", "words")) - listed("english|british", "words").keys()
    british = listed("british", "words")
    pairs: dict[str, str] = {}
    for word in sorted(up_to(SURE_LEVEL, british), key=lambda word: (british[word], -zipf(word), word)):
        if word.isalpha():
            for other in sorted(americanized(word) & american):
                if british[word] <= COMMON_LEVEL or zipf(other):
                    pairs.setdefault(other, word)
    pairs |= dict(item.split("=") for item in labelled("labels/spellings.txt"))
    unsafe = Unsafe()
    return {word: pairs[word] for word in sorted(pairs) if pairs[word] and word not in unsafe}


def write(name: str, header: str, rows: Iterable[Iterable[str]]) -> None:
    """Write a table."""
    lines = [header.split(), *rows]
    (DATA / name).write_text("".join("\t".join(row) + "\n" for row in lines), encoding="ascii", newline="\n")


def main() -> None:
    """Rebuild both tables."""
    pairs = spellings()
    write("spellings.tsv", "us uk", ((us.upper(), uk.upper()) for us, uk in pairs.items()))
    kinds = attested(pairs.values())
    write("attested.tsv", "word kind zipf", ((word.upper(), kind, f"{zipf(word):.1f}") for word, kind in kinds.items()))


if __name__ == "__main__":
    main()
