"""The example `shortest_distance`, beside OpenFst's own programs.

The lexicon is made from the CMU Pronouncing Dictionary, as Debian's pocketsphinx-en-us has it.
That package's documentation has its licence and credits.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import DEVICE, PROGRAM, ROOT

EXAMPLE = PROGRAM.parent / "examples" / "shortest_distance"
DICTIONARY = Path("/usr/share/pocketsphinx/model/en-us/cmudict-en-us.dict")
LATTICE = ROOT / "examples" / "data" / "lattice.txt"

pytestmark = pytest.mark.skipif(not EXAMPLE.exists(), reason="the examples are not built")


def example(*words: str | Path, status: int = 0) -> str:
    environment = {**os.environ, "WEFT_DEVICE": DEVICE}
    result = subprocess.run([EXAMPLE, *words], capture_output=True, text=True, env=environment)
    assert result.returncode == status, result.stderr
    return result.stderr if status else result.stdout


def openfst(path: Path, arc_type: str, *commands: list[str]) -> str:
    data = b""
    for command in [
        ["fstcompile", "--keep_state_numbering", f"--arc_type={arc_type}", str(path)],
        *commands,
    ]:
        data = subprocess.run(command, input=data, capture_output=True, check=True).stdout
    return data.decode()


def last_fields(text: str) -> np.ndarray:
    return np.array([float(line.split()[-1]) for line in text.splitlines() if line[0] != "#"])


def written(folder: Path, text: str) -> Path:
    path = folder / "fst.txt"
    path.write_text(text)
    return path


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory: pytest.TempPathFactory) -> Path:
    if not DICTIONARY.exists() or not shutil.which("fstcompile"):
        pytest.skip("libfst-tools or pocketsphinx-en-us is not installed")
    words = "0" if os.environ.get("WEFT_FULL_TESTS") and DEVICE != "check" else "400"
    script = ROOT / "examples" / "data" / "lexicon.py"
    text = subprocess.check_output([sys.executable, script, DICTIONARY, words], text=True)
    return written(tmp_path_factory.mktemp("lexicon"), text)


@pytest.mark.parametrize("direction", [[], ["--reverse"]])
@pytest.mark.parametrize(("semiring", "arc_type"), [([], "standard"), (["--log"], "log64")])
def test_a_lexicons_distances_agree_with_openfst(
    lexicon: Path, semiring: list[str], arc_type: str, direction: list[str]
) -> None:
    expected = openfst(lexicon, arc_type, ["fstshortestdistance", "--delta=1e-14", *direction])
    actual = example(*semiring, *direction, lexicon)
    np.testing.assert_allclose(last_fields(actual), last_fields(expected), rtol=1e-6, atol=1e-6)


def test_a_lexicons_best_path_costs_what_openfsts_does(lexicon: Path, tmp_path: Path) -> None:
    path = example("--best-path", lexicon)
    best = openfst(lexicon, "standard", ["fstshortestpath"], ["fsttopsort"], ["fstprint"])
    assert len(path.splitlines()) == len(best.splitlines())
    costs = [
        last_fields(openfst(each, "standard", ["fstshortestdistance", "--reverse"]))[0]
        for each in (lexicon, written(tmp_path, path))
    ]
    assert costs[0] == costs[1]


def test_posteriors_over_a_batch_follow_from_openfsts_distances(lexicon: Path) -> None:
    alpha, beta = (
        last_fields(openfst(lexicon, "log64", ["fstshortestdistance", "--delta=1e-14", *flags]))
        for flags in ([], ["--reverse"])
    )
    arcs = np.loadtxt(lexicon.read_text().splitlines()[:-1])
    through = alpha[arcs[:, 0].astype(int)] + arcs[:, 4] + beta[arcs[:, 1].astype(int)]
    three, speech = 1 / (1 + np.exp(2.5 - 0.7)), 1 / (1 + np.exp(0.6 - 1.1))
    lattice = [three, 1 - three, three, three, speech, 1 - speech]
    expected = [*lattice, *np.exp(beta[0] - through), *lattice]
    actual = last_fields(example("--posteriors", LATTICE, lexicon, LATTICE))
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-37)


def test_a_best_path_leaves_cycles_that_cost_nothing(tmp_path: Path) -> None:
    path = written(tmp_path, "2 2 a\r\n2 0 b\n0 2 c\n\n0 1 d 3\n1 0.5")
    assert example("--acceptor", "--best-path", path) == "0\t1\tb\t0\n1\t2\td\t3\n2\t0.5\n"


def test_states_out_of_reach_are_infinitely_far(tmp_path: Path) -> None:
    assert example(written(tmp_path, "1 2\n")) == "0\tInfinity\n1\t0\n"
    assert example("--best-path", written(tmp_path, "0 1 a a\n2\n")) == ""
    assert example("--posteriors", written(tmp_path, "0 1 a a\n2\n")) == "0\t1\ta a\t0\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0 1 a a 1\n1 0 a a -2\n", "do not converge"),
        ("0 1 a a\n0 1 a\n", "fst.txt:2: '0 1 a' is neither"),
        ("0 -1 a a\n", "'-1' is not a state's number"),
        ("0 1 a a nan\n", "'nan' is not a weight"),
        ("\n", "has no states"),
    ],
)
def test_a_wrong_transducer_is_refused(tmp_path: Path, text: str, words: str) -> None:
    assert words in example(written(tmp_path, text), status=1)
