"""Writes a pronouncing dictionary as a transducer from phones to words, in OpenFst's text format.

    python3 lexicon.py DICTIONARY [WORDS] > lexicon.txt

Each line of the dictionary is a word and its phones, as in CMUdict. With WORDS, about that many
are taken, evenly. A phone costs its surprisal in the dictionary, and an arc leads from the end of
each word back to the start.
"""

import math
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

START, END = 0, 1


def lines_of(entries: list[list[str]]) -> Iterator[str]:
    counts = Counter(phone for entry in entries for phone in entry[1:])
    labels = {phone: number for number, phone in enumerate(sorted(counts), 1)}
    costs = {phone: math.log(counts.total() / count) for phone, count in counts.items()}
    last = END
    for word, (_, *phones) in enumerate(entries, 1):
        states = [START, *range(last + 1, last + len(phones)), END]
        last += len(phones) - 1
        for i, phone in enumerate(phones):
            output = word if i == 0 else 0
            yield f"{states[i]} {states[i + 1]} {labels[phone]} {output} {costs[phone]:.4f}\n"
    yield f"{END} {START} 0 0 2\n"
    yield f"{END}\n"


def main(path: str, words: str = "0") -> None:
    entries = [line.split() for line in Path(path).read_text().splitlines()]
    entries = [entry for entry in entries if len(entry) > 1]
    step = max(len(entries) // int(words), 1) if int(words) > 0 else 1
    sys.stdout.writelines(lines_of(entries[::step]))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
