"""Writes the output of `weft bench --json` as a Markdown table: table.py BENCH.json > OUT

Every row is there, with Weft's speed as a share of its fastest peer's, and with its target.
"""

import json
import sys
from pathlib import Path
from typing import Any

HEAD = (
    "| Work | Weft, ms | Fastest peer, ms | Speed | Target | Reached |\n|---|--:|---|--:|---|---|"
)


def target_of(row: dict[str, Any]) -> list[str]:
    if "target" not in row:
        return ["", ""]
    verdict = {True: "", False: " (**missed**)", None: " (not judged)"}[row.get("met")]
    return [row["target"], row["reached"] + verdict]


def line(row: dict[str, Any]) -> str:
    own, peer, speed = "failed", "", ""
    if row["ms"] is not None:
        own = f"{row['ms']:.4g}"
        if row.get("peer_ms"):
            peer = f"{row['peer']} {row['peer_ms']:.4g}"
            speed = f"{row['peer_ms'] / row['ms']:.0%}"
    return "| " + " | ".join([f"`{row['name']}`", own, peer, speed, *target_of(row)]) + " |"


def table(rows: list[dict[str, Any]]) -> str:
    return "\n".join([HEAD, *map(line, rows)])


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(table(json.loads(Path(sys.argv[1]).read_text())))


if __name__ == "__main__":
    main()
