"""The public word lists, and the project's own label files."""

import math
import re
from functools import cache
from pathlib import Path

from wordfreq import get_frequency_dict

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "words" / "lexicon"
SCOWL = Path("/usr/share/dict/scowl")
DALE_CHALL = ROOT / "target" / "lexicon" / "package" / "index.js"
LENGTHS = range(4, 7)
UNLISTED = 100
"""The SCOWL level of a word that SCOWL lacks; its own levels run from 10, the most common, to 95."""


@cache
def scowl(spellings: str, kinds: str) -> dict[str, int]:
    """Give the lowest level of each A-Z word, lowercased, in the lists whose names match the two patterns."""
    levels: dict[str, int] = {}
    for path in sorted(SCOWL.iterdir()):
        if match := re.fullmatch(rf"(?:{spellings})-(?:{kinds})\.(\d+)", path.name):
            for word in path.read_text(errors="replace").lower().split():
                if word.isascii() and word.isalpha():
                    levels[word] = min(levels.get(word, UNLISTED), int(match[1]))
    return levels


def american() -> dict[str, int]:
    """Give the level of each ordinary word in American spelling."""
    return scowl("english|american", "words")


def zipf(word: str) -> float:
    """Give log10 of a word's uses per billion words, or 0 for a word too rare to be counted."""
    share = get_frequency_dict("en").get(word)
    return round(math.log10(share) + 9, 2) if share else 0.0


def dale_chall() -> set[str]:
    """Give the words that four in five American fourth-graders knew."""
    return set(re.findall(r"'([a-z]+)'", DALE_CHALL.read_text(encoding="utf-8")))


def labelled(name: str) -> list[str]:
    """Give the items of a label file, which are parted by white space; `#` starts a comment."""
    return re.sub(r"#.*", "", (DATA / name).read_text(encoding="utf-8")).split()
