"""Draws the output of `weft bench --json` as SVG: chart.py BENCH.json TITLE [PREFIX]... > OUT

Every row that has a peer gets a bar: the fastest peer's time over Weft's, on a scale of ratios.
Rows whose names start with a PREFIX are left out.
"""

import json
import math
import sys
from html import escape
from pathlib import Path
from typing import Any

WIDTH, TOP, PITCH = 980, 72, 16
NAMES_END, PARITY, OCTAVE, PEERS_START = 330, 520, 60, 790
OCTAVES = range(-3, 5)
FASTER, SLOWER = "#2a6fb0", "#c8641e"


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def bar(row: dict[str, Any], y: int) -> list[str]:
    ratio = row["peer_ms"] / row["ms"]
    # A bar stops at the end of the scale, and its label has the whole ratio.
    length = OCTAVE * min(max(math.log2(ratio), OCTAVES[0]), OCTAVES[-1] - 0.5)
    end = PARITY + max(length, 0)
    return [
        text(NAMES_END, y, row["name"], "end"),
        f'<rect x="{PARITY + min(length, 0):.1f}" y="{y - 9}" width="{max(abs(length), 1):.1f}"'
        f' height="11" fill="{FASTER if ratio >= 1 else SLOWER}"/>',
        text(end + 5, y, f"{ratio:.2f}×"),
        text(PEERS_START, y, row["peer"]),
    ]


def chart(rows: list[dict[str, Any]], title: str) -> str:
    height = TOP + PITCH * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}"'
        ' font-family="sans-serif" font-size="11" fill="#222">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="12" y="24" font-size="15">{escape(title)}: the fastest peer\'s time over'
        " Weft's. To the right, Weft is faster.</text>",
        text(PEERS_START, TOP - 22, "Fastest peer"),
    ]
    for octave in OCTAVES:
        x = PARITY + OCTAVE * octave
        colour = "#222" if octave == 0 else "#e4e4e4"
        parts.append(f'<path d="M{x} {TOP - 16}V{height - 8}" stroke="{colour}"/>')
        parts.append(
            text(x, TOP - 22, f"{2**octave}×" if octave >= 0 else f"1/{2**-octave}", "middle")
        )
    for index, row in enumerate(rows):
        parts += bar(row, TOP + PITCH * index)
    return "\n".join([*parts, "</svg>"])


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    rows = json.loads(Path(sys.argv[1]).read_text())
    kept = [row for row in rows if not row["name"].startswith(tuple(sys.argv[3:]))]
    compared = [row for row in kept if row["ms"] and row.get("peer_ms")]
    if not compared:
        sys.exit(f"chart: no row of {sys.argv[1]} has a peer")
    print(chart(compared, sys.argv[2]))


if __name__ == "__main__":
    main()
