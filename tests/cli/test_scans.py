"""Scans, sorts, segmented reductions and sparse products through `weft eval`, beside NumPy."""

from typing import Any

import numpy as np
import pytest
from conftest import Weft, assert_agrees

RANDOM = np.random.default_rng(5)
SPECIAL = [np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0]
VALUES: dict[str, Any] = {
    "a": RANDOM.uniform(-1, 1, 4999).astype("f4"),
    "cube": RANDOM.uniform(0.5, 1.5, (3, 70, 5)),
    "half": RANDOM.integers(-3, 4, 300).astype("f2"),
    "mask": RANDOM.random(2500) < 0.3,
    "small": RANDOM.integers(-128, 128, (7, 150)).astype("i1"),
    "large": RANDOM.integers(-(2**62), 2**62, 1500),
    "odd": RANDOM.choice([*SPECIAL, 1.5, -2.0, 1e-42], 1200).astype("f4"),
    "z": np.exp(1j * RANDOM.uniform(0, 6, (90, 2))),
    "pairs": RANDOM.choice([np.nan, -1.0, 0.0, 2.0], (2, 80)).astype("f4").view("c8"),
    "none": np.zeros((2, 0), "f4"),
}


def evaluate(weft: Weft, expression: str, **values: Any) -> np.ndarray:
    used = {name: value for name, value in VALUES.items() if f"({name}" in expression}
    return weft.evaluate(expression, **used, **values)


@pytest.mark.parametrize(
    "expression",
    [
        "cumsum(a)",
        "cumsum(a[::-3])",
        "cumsum(cube.T)",
        "cumsum(cube, axis=1)",
        "cumsum(half)",
        "cumsum(mask)",
        "cumsum(mask, dtype=bool)",
        "cumsum(small, -1, 'int8')",
        "cumsum(z, axis=0)",
        "cumsum(none, axis=0)",
        "cumsum(3)",
        "cumprod(z)",
        "cumprod(cube, axis=2)",
        "cumprod(small, axis=0)",
        "cumprod(arange(400.0))",
        "cumulative_sum(small, axis=1, include_initial=True)",
        "cumulative_prod(cube, axis=0, include_initial=True)",
        "cumulative_prod(none, axis=1, include_initial=True)",
    ],
)
def test_scans_agree_with_numpy(weft: Weft, expression: str) -> None:
    expected = eval(expression, vars(np) | VALUES)
    actual = evaluate(weft, expression)
    if expected.dtype.kind == "c":
        assert actual.dtype == expected.dtype
        actual, expected = actual.view("f8"), expected.view("f8")
    assert_agrees(actual, expected, ulps=1 if "half" in expression else 32)


@pytest.mark.parametrize(
    "arguments",
    [
        "odd",
        "large",
        "half",
        "mask",
        "small",
        "small, 0",
        "cube, 1",
        "cube.T, None",
        "none",
        "pairs",
    ],
)
def test_sorts_keep_the_bits_and_the_order_of_equal_keys(weft: Weft, arguments: str) -> None:
    for function in ("sort", "argsort"):
        expected = eval(f"{function}({arguments}, kind='stable')", vars(np) | VALUES)
        actual = evaluate(weft, f"{function}({arguments})")
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
        assert actual.tobytes() == expected.tobytes()


def test_a_descending_sort_is_stable_and_starts_with_nan(weft: Weft) -> None:
    odd = VALUES["odd"]
    expected = (len(odd) - 1 - np.argsort(odd[::-1], kind="stable"))[::-1]
    assert_agrees(evaluate(weft, "argsort(odd, descending=True)"), expected)


@pytest.mark.parametrize(
    "expression",
    [
        "searchsorted(sort(odd), odd)",
        "searchsorted(sort(odd)[::2], cube, side='right')",
        "searchsorted(sort(small[0]), 300)",
        "searchsorted(sort(small[0]), -2.5)",
        "searchsorted(half, 1, sorter=argsort(half))",
        "searchsorted(none[0], [1, 2])",
    ],
)
def test_searchsorted_agrees_with_numpy(weft: Weft, expression: str) -> None:
    cube = {"cube": VALUES["cube"]} if "cube" in expression else {}
    assert_agrees(evaluate(weft, expression, **cube), eval(expression, vars(np) | VALUES))


@pytest.mark.parametrize(
    ("op", "reduce", "nothing"),
    [
        ("sum", np.sum, 0),
        ("prod", np.prod, 1),
        ("mean", np.mean, np.nan),
        ("min", np.min, np.inf),
        ("max", np.max, -np.inf),
        ("logsumexp", np.logaddexp.reduce, -np.inf),
    ],
)
def test_segments_are_reduced_along_an_axis(weft: Weft, op: str, reduce: Any, nothing: Any) -> None:
    cube, offsets = VALUES["cube"], np.array([2, 2, 3, 40, 40, 69], "u1")
    parts = [
        reduce(cube[:, start:end], axis=1) if start < end else np.full((3, 5), float(nothing))
        for start, end in zip(offsets[:-1], offsets[1:], strict=True)
    ]
    actual = evaluate(weft, f"segment_reduce(cube, offsets, op='{op}', axis=1)", offsets=offsets)
    assert_agrees(actual, np.stack(parts, axis=1))


SPARSE = "[1.0, 2, 5, 3], [2, 0, 1, 0], [0, 2, 2, 4]"
BOTTLENECK = "(0, inf, 'max(a, b)', 'min(a, b)')"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("segment_reduce([3, 1, 1, 7], [0, 3, 3, 4], op='argmin')", [1, -1, 3]),
        ("segment_reduce([3, nan, 9, nan], [0, 4], op='argmax')", [1]),
        ("segment_reduce([3, 1], [0, 0, 2], op='min')", [2**63 - 1, 1]),
        ("segment_reduce(arange(3) + 1j, [0, 2, 3])", [1 + 2j, 2 + 1j]),
        ("segment_reduce(zeros(0), [0, 0], semiring='negated_log')", [np.inf]),
        ("segment_reduce([1.0], [1])", np.zeros(0)),
        (f"csr_matvec({SPARSE}, [10, 20, 30])", [50.0, 0, 130]),
        (f"csr_matvec({SPARSE}, [[10, 1], [20, 2], [30, 0]])", [[50.0, 2], [0, 0], [130, 13]]),
        (f"csr_matvec({SPARSE}, [10, 20, 30], 'tropical')", [12, np.inf, 13]),
        (f"csr_matvec({SPARSE}, [10, 4, 0], {BOTTLENECK})", [2.0, 0, 4]),
        (f"csr_matvec_winner({SPARSE}, [10, 20, 30], 'max_plus')", [0, -1, 2]),
        ("semiring_plus([0, inf], [0, inf], 'negated_log')", [-np.log(2), np.inf]),
        ("semiring_times([1, 9223372036854775807], 2, 'tropical')", [3, 2**63 - 1]),
        (f"semiring_times([1.0, 5], 2, {BOTTLENECK})", [1.0, 2]),
        ("semiring_reduce([[0, 0], [1, inf]], 'negated_log', axis=1)", [-np.log(2), 1]),
        ("semiring_reduce(zeros(0), 'tropical')", np.inf),
        (f"semiring_reduce([[1.0, 5], [7, 2]], {BOTTLENECK}, 0, keepdims=True)", [[7.0, 5]]),
        ("semiring_winner([[4, 2, 2], [0, 5, 0]], 'tropical', axis=1)", [1, 0]),
        ("semiring_winner(zeros(0), 'max_plus')", -1),
        ("semiring_scan([-inf, 0, 0, inf], 'log')", [-np.inf, 0, np.log(2), np.inf]),
        ("cumulative_min([2, 3, 1, nan, 0])", [2, 2, 1, np.nan, np.nan]),
        ("cumulative_max([-2, -3, 1], include_initial=True)", [-(2**63), -2, -2, 1]),
    ],
)
def test_small_examples_give_the_expected_values(
    weft: Weft, expression: str, expected: Any
) -> None:
    assert_agrees(weft.evaluate(expression), expected)


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("cumsum(zeros((2, 3)), axis=2)", "cumsum: axis 2 is out of range for shape (2, 3)"),
        ("cumulative_sum(zeros((2, 3)))", "shape (2, 3) has several axes"),
        ("cumulative_min(ones(1) * 1j)", "not defined for type c128"),
        ("sort(3)", "sort: axis -1 is out of range for shape ()"),
        ("searchsorted(ones(1) * 1j, 1)", "searchsorted: not defined for type c128"),
        ("searchsorted([1, 2], 1, sorter=[0])", "'sorter' has shape (1,), but 'a' has (2,)"),
        ("sort([1], kind='best')", "'best'"),
        ("searchsorted(zeros((2, 3)), 1)", "not shape (2, 3)"),
        ("searchsorted([1], 1, side='up')", "not 'up'"),
        ("segment_reduce(zeros(5), [0, 3, 2])", "offsets[2] is 2, which is less than the 3"),
        ("segment_reduce(zeros(5), 3 - arange(2))", "offsets[1] is 2, which is less than the 3"),
        ("segment_reduce(zeros(5), arange(3) - 1)", "offsets[0] is -1"),
        ("segment_reduce(zeros(5), [0, 6])", "offsets[1] is 6, which is past the end of axis 0"),
        ("segment_reduce(zeros(5), arange(7))", "offsets[6] is 6"),
        ("segment_reduce(zeros(5), [0.0, 1.0])", "must be integers, not f64"),
        ("segment_reduce(zeros(5), [[0, 1]])", "not shape (1, 2)"),
        ("segment_reduce(zeros(5), arange(0))", "shape (0,)"),
        ("segment_reduce(zeros(5), [0, 1], op='mode')", "no operation is called 'mode'"),
        (f"csr_matvec({SPARSE}, [1, 2])", "indices[0] is 2, which is out of range for 2 columns"),
        ("csr_matvec([1, 2], arange(2) - 1, [0, 2], [1])", "indices[0] is -1"),
        ("csr_matvec([1], [0], [0, 2], [1])", "indptr[1] is 2, which is past the 1 entries"),
        ("csr_matvec([1, 2], [0], [0, 1], [1])", "the data have shape (2,), but the indices (1,)"),
        (f"csr_matvec({SPARSE}, zeros((3, 1, 1)))", "cannot multiply shape (3, 1, 1)"),
        ("semiring_winner([1], 'log')", "no term wins in semiring 'log'"),
        ("semiring_plus(1j, 1, 'log')", "not defined for type c128"),
        ("semiring_scan([1], (0, 1, 'a +', 'a'))", "the plus of semiring 'custom' is wrong"),
    ],
)
def test_a_wrong_argument_is_quoted(weft: Weft, expression: str, words: str) -> None:
    assert words in weft.refusal("eval", expression)
