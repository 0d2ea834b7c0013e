"""The chart and the table of docs/performance.md."""

import json
import sys
from xml.etree import ElementTree

from conftest import run
from snippets import ROOT


def test_a_bar_runs_from_parity_by_the_ratio_of_the_times(tmp_path):
    rows = [
        {"name": "a < b", "ms": 1, "peer": "slow", "peer_ms": 4},
        {"name": "sort", "ms": 2, "peer": "quick", "peer_ms": 1},
        {"name": "alone", "ms": 1},
        {"name": "failed", "ms": None, "peer": "quick", "peer_ms": 1},
        {"name": "left out", "ms": 1, "peer": "quick", "peer_ms": 1},
    ]
    (tmp_path / "bench.json").write_text(json.dumps(rows))
    drawn = run(sys.executable, ROOT / "bench" / "chart.py", tmp_path / "bench.json", "T", "left")
    chart = ElementTree.fromstring(drawn)
    bars = chart.findall("{*}rect[@x]")
    faster, slower = [(float(bar.get("x")), float(bar.get("width"))) for bar in bars]
    assert faster[0] == sum(slower) and faster[1] == 2 * slower[1]
    assert {"a < b", "4.00×", "slow", "sort", "0.50×", "quick"} <= set(chart.itertext())


def test_the_table_shows_losses_and_failures(tmp_path):
    lost = {"name": "sort", "ms": 2, "peer": "quick", "peer_ms": 1}
    rows = [
        lost | {"target": "80% of quick", "reached": "50%", "met": False},
        {"name": "broken", "ms": None, "peer": "quick", "peer_ms": 1},
    ]
    (tmp_path / "bench.json").write_text(json.dumps(rows))
    table = run(sys.executable, ROOT / "bench" / "table.py", tmp_path / "bench.json")
    assert table.splitlines()[2:] == [
        "| `sort` | 2 | quick 1 | 50% | 80% of quick | 50% (**missed**) |",
        "| `broken` | failed |  |  |  |  |",
    ]
