"""Write lexicon.tsv (the words that lists are chosen from), english.tsv (words of any length) and general.txt."""

import re
from collections.abc import Iterable

from ages import difficulties
from forms import Forms, stems
from sources import DATA, LENGTHS, american, labelled, scowl, zipf

LEXICON_LEVEL = 50
LEXICON_ZIPF = 2.3
ENGLISH_LEVEL = 60
ENGLISH_ZIPF = 1.8
RARE_LEVEL = 70
"""Words of the game's lengths are known up to this SCOWL level, however rare: users check those most."""
NAME_ZIPF = 3.0
GENERAL_PER_LENGTH = 250
FOREIGN = "british|british_variant_1|variant_1"


def choose_lexicon(forms: Forms) -> dict[str, str]:
    """Give each lexicon word's kind."""
    common = {word for word, level in american().items() if level <= LEXICON_LEVEL}
    words = {
        word
        for word in common
        if len(word) in LENGTHS
        and zipf(word) >= LEXICON_ZIPF
        and word in forms.wordnet.senses
        and not common.intersection(stems(word))
    }
    words = words.difference(labelled("labels/drop.txt")).union(labelled("labels/add.txt"))
    kinds = dict.fromkeys(labelled("labels/names.txt"), "name") | dict.fromkeys(words, "word")
    unsafe = re.compile("|".join(labelled("safety/never.txt") + labelled("safety/family.txt")).replace("*", ".*"))
    return {word: kinds[word] for word in sorted(kinds.keys() - forms.bases.keys()) if not unsafe.fullmatch(word)}


def known_words(lexicon: Iterable[str], forms: Forms) -> set[str]:
    """Give every word that english.tsv has to account for, inflections included."""
    ordinary = scowl(FOREIGN, "words") | american()
    known = {word for word, level in ordinary.items() if level <= ENGLISH_LEVEL and zipf(word) >= ENGLISH_ZIPF}
    known |= {word for word, level in ordinary.items() if level <= RARE_LEVEL and len(word) in LENGTHS}
    known |= {word for word in scowl("english|american", "upper|proper-names") if zipf(word) >= NAME_ZIPF}
    known |= {*lexicon, *forms.bases, *forms.bases.values()}
    slurs = {word.strip("*") for word in labelled("safety/never.txt")}
    return {word for word in known if slurs.isdisjoint((word, *stems(word)))}


def follow(word: str, steps: dict[str, str]) -> str:
    """Take steps from a word until there is none, or they lead in a circle."""
    seen = [word]
    while (step := steps.get(seen[-1])) and step not in seen:
        seen.append(step)
    return min(seen[seen.index(step) :]) if step else seen[-1]


def write(name: str, header: str, rows: Iterable[Iterable[str]]) -> None:
    """Write a table, leaving out the empty cells at the end of each row."""
    lines = [header.split(), *rows]
    (DATA / name).write_text("".join("\t".join(row).rstrip() + "\n" for row in lines), encoding="ascii", newline="\n")


def write_general_list(words: Iterable[str], scores: dict[str, float], parents: dict[str, str]) -> None:
    """Write the easiest words of each length that suit any child, one for each family."""
    unfit = {*labelled("safety/kids.txt"), *labelled("labels/not_general.txt")}
    families: dict[str, str] = {}
    for word in sorted(set(words) - unfit, key=lambda word: (scores[word], word)):
        families.setdefault(follow(word, parents), word.upper())
    lines = ["# Everyday words for any game. From Wrdler's lexicon: see lexicon/README.md for its credits."]
    for length in LENGTHS:
        lines += sorted([word for word in families.values() if len(word) == length][:GENERAL_PER_LENGTH])
    (DATA.parent / "general.txt").write_text("\n".join(lines) + "\n", encoding="ascii", newline="\n")


def main() -> None:
    """Rebuild both tables and the general list."""
    forms = Forms()
    lexicon = choose_lexicon(forms)
    write("lexicon.tsv", "word kind zipf", ((w.upper(), kind, f"{zipf(w):.2f}") for w, kind in lexicon.items()))

    known = known_words(lexicon, forms)
    steps = {word: base for word in known - lexicon.keys() if (base := forms.base(word, known))}
    bases = {word: base for word in steps if (base := follow(word, steps)) != word}
    heads = known - bases.keys()
    parents = {word: parent for word in heads if (parent := forms.parent(word, heads))}
    scores = difficulties(sorted(heads), forms)
    write_general_list((word for word, kind in lexicon.items() if kind == "word"), scores, parents)
    rows = {word: (scores[word], "", follow(word, parents)) for word in heads}
    for word, base in bases.items():
        # The program undoes a regular ending by itself, where only one known word can be meant.
        if [stem for stem in stems(word) if stem in known] != [base]:
            rows[word] = (scores[base], base, word)
    write(
        "english.tsv",
        "word difficulty zipf base family",
        (
            (word.upper(), f"{score:.2f}", f"{zipf(word):.1f}", base.upper(), family.upper() * (family != word))
            for word, (score, base, family) in sorted(rows.items())
        ),
    )


if __name__ == "__main__":
    main()
