"""Ask which sense of a word each theme calls for, and enter the answers in glossary.tsv and themes.tsv.

`ask` prints the questions in the form that briefs/senses.md takes. `enter FILE...` reads the answers, and must come before any other
change to either table.
"""

import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from forms import stems
from sources import DATA
from themes import Theme, load, rows, save, spelling

GLOSSARY = DATA / "glossary.tsv"
MAX_DEFINITION = 75
MIN_THEMES_OF_NAME = 4


@dataclass
class Sense:
    """A row of the glossary."""

    subjects: str
    definition: str


@dataclass
class Use:
    """Where a word stands in a theme."""

    theme: Theme
    cell: list[str]
    place: int

    @property
    def title(self) -> str:
        """Give the theme's first name."""
        return " ".join(re.findall(r"[a-z0-9]+", self.theme.names.split(";")[0].replace("'", "")))

    @property
    def is_name(self) -> bool:
        """Say whether the word has a capital there."""
        return self.cell[self.place][0].isupper()

    def means(self, number: int) -> None:
        """Note the sense that the word has there."""
        self.cell[self.place] = spelling(self.cell[self.place]) + ("" if number == 1 else str(number))


def holds_itself(word: str, definition: str) -> bool:
    """Say whether a definition gives its word away."""
    return any(
        word in (other, *stems(other)) or other in stems(word) for other in re.findall("[a-z]+", definition.lower())
    )


def ask(glossary: dict[str, list[Sense]], uses: dict[str, list[Use]]) -> None:
    """Leave out an undefined word that few lists would have."""
    for word, its_uses in sorted(uses.items()):
        least = MIN_THEMES_OF_NAME if all(use.is_name for use in its_uses) else 2
        if glossary[word] or len(its_uses) >= least:
            senses = (f"{number}) {sense.definition}" for number, sense in enumerate(glossary[word], 1))
            themes = (f"{number}{'^' * use.is_name} {use.title}" for number, use in enumerate(its_uses, 1))
            print(word, *senses, "@", ", ".join(themes))


def enter(row: list[str], senses: list[Sense], uses: list[Use]) -> None:
    """Enter one line of an answer."""
    word, verdict, numbers, definition = (cell.strip() for cell in [*row, "", ""][:4])
    meant = [uses[int(number) - 1] for number in numbers.split()]
    if verdict.isdigit():
        if int(verdict) > len(senses):
            raise ValueError("there is no such sense")
    elif not definition.isascii() or not 0 < len(definition) <= MAX_DEFINITION or holds_itself(word, definition):
        raise ValueError("the definition breaks a rule")
    elif verdict == "+":
        senses.append(Sense("", definition))
    else:
        senses[int(verdict[1:]) - 1].definition = definition
        return
    for use in meant:
        use.means(len(senses) if verdict == "+" else int(verdict))


def main() -> None:
    """Run a command."""
    themes, glossary, uses = load(), defaultdict[str, list[Sense]](list), defaultdict[str, list[Use]](list)
    for word, subjects, definition in rows(GLOSSARY)[1:]:
        glossary[word.lower()].append(Sense(subjects, definition))
    for theme in themes:
        for cell in (theme.belong, theme.related):
            for place, text in enumerate(cell):
                uses[spelling(text).lower()].append(Use(theme, cell, place))
    if sys.argv[1:] == ["ask"]:
        ask(glossary, uses)
        return
    for row in (row for name in sys.argv[2:] for row in rows(Path(name))):
        try:
            enter(row, glossary[row[0]], uses[row[0]])
        except (ValueError, IndexError) as cause:
            print(*row, f"skipped: {cause}", sep="\t")
    lines = (f"{word.upper()}\t{s.subjects}\t{s.definition}\n" for word in sorted(glossary) for s in glossary[word])
    GLOSSARY.write_text("word\tsubjects\tdefinition (model-written)\n" + "".join(lines), encoding="ascii", newline="\n")
    save(themes)


if __name__ == "__main__":
    main()
