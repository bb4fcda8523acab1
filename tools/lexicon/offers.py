"""Print each theme with the dictionary's best words that it lacks, in the form that briefs/more-words.md takes.

The argument is a wrdler binary.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from sources import LENGTHS
from themes import load, spelling

PER_LENGTH = 36


def main() -> None:
    """Run one batch for all the themes."""
    themes = load()
    titles = [theme.names.split(";")[0] for theme in themes]
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "topics.txt")
        listing.write_text("\n".join(dict.fromkeys(titles)) + "\n")
        options = ["--model", "dictionary", "--seed", "1", "--per-length", str(PER_LENGTH)]
        subprocess.run(
            [sys.argv[1], "batch", listing, "--out", f"{folder}/out", *options], check=True, stdout=sys.stderr
        )
        results = dict(
            zip(
                dict.fromkeys(titles),
                map(json.loads, Path(folder, "out/results.jsonl").read_text().splitlines()),
                strict=True,
            )
        )
    for number, (theme, title) in enumerate(zip(themes, titles, strict=True), 1):
        own = [word for word in map(spelling, theme.belong + theme.related) if len(word) in LENGTHS]
        offers = [word.lower() for word in results[title]["words"] if word not in map(str.upper, own)]
        print(f"#{number} {theme.names}\nhas: {' '.join(own)}\noffers: {' '.join(offers)}")


if __name__ == "__main__":
    main()
