"""The examples of everyday array work, against NumPy."""

import numpy as np
from conftest import Weft


def run(weft: Weft, name: str, *words: str, status: int = 0) -> dict[str, str]:
    """The lines `label: text` that an example prints."""
    result = weft.example(name, *words, status=status)
    return dict(line.split(": ") for line in result.stdout.splitlines() if ": " in line)


def test_basic_ops_agrees_with_numpy(weft: Weft) -> None:
    a = np.arange(6.0).reshape(2, 3)
    b = np.where([0, 1, 0], -1, a)
    noise = weft.evaluate("standard_normal(10_000, f32, seed=42)")
    expected = {
        "a": a,
        "broadcast": a * [1, 10, 100] + 1,
        "column sums": a.sum(0),
        "variance": a.var(),
        "softmax of rows": np.exp(a) / np.exp(a).sum(1, keepdims=True),
        "argmax of sin": np.sin(a).argmax(),
        "assigned": b,
        "joined": [a[0], b[1]],
        "columns 2 and 0": a[:, [2, 0]],
        "positive": b[b > 0],
        "scatter-add": np.bincount([2, 0, 2], a[1]),
        "sorted": np.sort(b, None),
        "magnitudes": abs(a[1] + 4j),
        "histogram": np.histogram(noise, 6, (-3, 3))[0],
        "loss": 1.5 + 4.5,
    }
    printed = run(weft, "basic_ops")
    assert list(printed) == list(expected)
    for label, text in printed.items():
        assert text.split() == [f"{value:.4g}" for value in np.ravel(np.array(expected[label]))]


def test_vec_add_is_right_and_refuses_a_negative_count(weft: Weft) -> None:
    for count in ("0", "1001"):
        assert run(weft, "vec_add", count) == {"arrays": "right", "kernel": "right"}
    run(weft, "vec_add", "-1", status=2)


def test_op_graph_lower_fuses_its_graph_into_one_kernel(weft: Weft) -> None:
    x = np.array([[1, -2, 3], [0, 4, -1]])
    sums = ((np.maximum(x * [2, 1, -1] + 0.5, 0) - x) ** 2).sum(1)
    result = " ".join(f"{value:g}" for value in sums)
    assert run(weft, "op_graph_lower") == {"result": result, "nodes": "9", "kernels": "1"}
