"""Tidy themes.tsv, after adding to it any files that were written by briefs/themes.md or briefs/more-words.md."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from attested import WORD, Unsafe, plain
from forms import stems
from sources import DATA, zipf

THEMES = DATA / "themes.tsv"
LONG = 7
"""As in src/lexicon/themes: words from this length on are in one order."""


@dataclass
class Theme:
    """Its words are as written, best first."""

    names: str
    belong: list[str]
    related: list[str]


def rows(path: Path) -> list[list[str]]:
    """Give the cells of each line."""
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def load() -> list[Theme]:
    """Read the table."""
    return [Theme(names, belong.split(), related.split()) for names, belong, related in rows(THEMES)[1:]]


def save(themes: list[Theme]) -> None:
    """Write the table."""
    lines = sorted(f"{theme.names}\t{' '.join(theme.belong)}\t{' '.join(theme.related)}\n" for theme in themes)
    THEMES.write_text("names\tbelong (model-written)\trelated\n" + "".join(lines), encoding="ascii", newline="\n")


def spelling(text: str) -> str:
    """Give a word of the table without the number of its sense."""
    return text.rstrip("0123456789")


class Speller:
    """Turns what was written into the base forms that the tables know."""

    def __init__(self) -> None:
        """Read the tables."""
        self.unsafe = Unsafe()
        self.known = {row[0].lower() for name in ("lexicon", "attested") for row in rows(DATA / f"{name}.tsv")[1:]}
        self.bases = {row[0].lower(): row[3].lower() for row in rows(DATA / "english.tsv")[1:] if row[3:4] > [""]}
        self.bases |= {uk.lower(): us.lower() for us, uk in rows(DATA / "spellings.tsv")[1:]}
        self.unknown: set[str] = set()

    def __call__(self, text: str) -> str | None:
        """Give the word with its capital and its sense, if it has them."""
        word = plain(spelling(text))
        if word not in self.known:
            options = [self.bases.get(word, ""), *sorted(stems(word), key=zipf, reverse=True)]
            word = next((base for base in options if base in self.known), word)
        if not WORD.fullmatch(word) or word in self.unsafe:
            return None
        if word not in self.known:
            self.unknown.add(word)
            return None
        return (word.capitalize() if text[0].isupper() else word) + text.removeprefix(spelling(text))


def tidy(theme: Theme, spell: Speller) -> Theme:
    """Give each word once, in its base form, with those of a length together."""
    seen: set[str] = set()

    def words(texts: list[str]) -> list[str]:
        kept = []
        for word in filter(None, map(spell, texts)):
            if spelling(word).lower() not in seen:
                seen.add(spelling(word).lower())
                kept.append(word)
        return sorted(kept, key=lambda word: min(len(spelling(word)), LONG))

    return Theme(plain(theme.names.strip()), words(theme.belong), words(theme.related))


def main() -> None:
    """Rewrite the table, and print the words that were left out for being in no table."""
    themes = load()
    for names, *cells in (row for name in sys.argv[1:] for row in rows(Path(name))):
        if number := re.match(r"#(\d+)", names):
            theme = themes[int(number[1]) - 1]
            for words, cell in zip((theme.belong, theme.related), cells, strict=False):
                words += cell.split()
        else:
            halves = [cell.partition("/") for cell in cells]
            themes.append(Theme(names, *(" ".join(half[side] for half in halves).split() for side in (0, 2))))
    spell = Speller()
    save([tidy(theme, spell) for theme in themes])
    print(*sorted(spell.unknown), sep="\n")


if __name__ == "__main__":
    main()
