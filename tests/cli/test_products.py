"""Matrix products in `weft eval`, beside NumPy."""

from typing import Any

import numpy as np
import pytest
from conftest import Weft, assert_agrees


def numbers(shape: tuple[int, ...], dtype: Any = np.float32, seed: int = 0) -> np.ndarray:
    """Whole numbers, large enough to overflow the narrow integers."""
    random = np.random.default_rng([seed, *shape])
    values = random.integers(-20, 21, shape)
    if np.dtype(dtype).kind == "c":
        return (values + 1j * random.integers(-20, 21, shape)).astype(dtype)
    return (values > 12 if dtype is np.bool_ else values).astype(dtype)


@pytest.mark.parametrize(
    "dtype",
    [np.bool_, np.int8, np.uint16, np.int32, np.uint64, np.float16, np.float64, np.complex64],
)
@pytest.mark.parametrize("columns", [1, 11])
def test_every_type_is_multiplied_as_in_numpy(weft: Weft, dtype: Any, columns: int) -> None:
    a, b = numbers((9, 14), dtype), numbers((14, columns), dtype)
    assert_agrees(weft.evaluate("a @ b", a=a, b=b), a @ b, ulps=0)


@pytest.mark.parametrize(
    ("expression", "left", "right"),
    [
        ("a @ b", (7,), (7,)),
        ("a @ b", (7,), (2, 7, 12)),
        ("a @ b", (2, 12, 7), (7,)),
        ("a @ b", (10, 1, 7), (7, 12)),
        ("a @ b", (50, 3, 3), (50, 3, 3)),
        ("a @ b", (0, 4, 7), (7, 12)),
        ("matmul(a.T, b[::-1, 1:])", (8, 12), (8, 13)),
        ("maximum(a @ b + b[0], 0) > 9", (12, 7), (7, 12)),
        ("(a @ b) * 1j", (12, 7), (7, 12)),
        ("a @ b @ b + a @ b", (10, 12), (12, 12)),
        ("dot(a, b)", (2, 5, 7), (3, 7, 4)),
        ("dot(a, b)", (), (3, 7)),
        ("outer(a, b)", (2, 3), (4,)),
        ("tensordot(a, b)", (9, 3, 4), (3, 4, 10)),
        ("tensordot(a, b, 0)", (2, 5), (9,)),
        ("tensordot(a, b, axes=([0, -1], [2, 0]))", (3, 9, 4), (4, 10, 3)),
    ],
)
def test_shapes_follow_numpy(
    weft: Weft, expression: str, left: tuple[int, ...], right: tuple[int, ...]
) -> None:
    a, b = numbers(left), numbers(right, seed=1)
    expected = eval(expression, vars(np).copy(), {"a": a, "b": b})
    assert_agrees(weft.evaluate(expression, a=a, b=b), expected, ulps=0)


def test_vecdot_conjugates_and_broadcasts(weft: Weft) -> None:
    a, b = numbers((2, 5, 1), np.complex64), numbers((5, 3), np.int8)
    assert_agrees(weft.evaluate("vecdot(a, b, axis=-2)", a=a, b=b), (a.conj() * b).sum(axis=-2))


def test_integer_weights_keep_their_infinity(weft: Weft) -> None:
    most = np.iinfo(np.int32).max
    a, b = numbers((9, 6), np.int32), numbers((6, 10), np.int32)
    a[0], b[2, 3] = most, most
    terms = a[:, :, None].astype(np.int64) + b
    terms[(a == most)[:, :, None] | (b == most)] = most
    result = weft.evaluate('matmul(a, b, semiring="tropical")', a=a, b=b)
    assert_agrees(result, terms.min(axis=1).astype(np.int32))


def test_the_negated_log_semiring_is_openfsts(weft: Weft) -> None:
    a, b = numbers((9, 6)) * 50, numbers((6, 10))
    expected = -np.logaddexp.reduce(-(a[:, :, None] + b), axis=1)
    assert_agrees(weft.evaluate('matmul(a, b, semiring="negated_log")', a=a, b=b), expected)


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("a @ a", "shapes (2, 3) and (2, 3)"),
        ('matmul(a, a.T, semiring="tropic")', "no semiring is called 'tropic'"),
        ("tensordot(a, a, 3)", "over 3 axes"),
        ("tensordot(a, a, (0, 0, 0))", "a number or a pair"),
        ("vecdot(a, a, axis=2)", "axis 2"),
    ],
)
def test_a_mistake_is_quoted(weft: Weft, expression: str, words: str) -> None:
    assert words in weft.refusal("eval", expression, "a=f32[2,3]")


def test_a_semiring_can_be_spelled_out(weft: Weft) -> None:
    a, b = numbers((9, 6)), numbers((6, 10))
    expression = 'matmul(a, b, semiring=(-inf, inf, "max(a, b)", "min(a, b)"))'
    assert_agrees(weft.evaluate(expression, a=a, b=b), np.minimum(a[:, :, None], b).max(axis=1))


def test_times_are_cached_and_a_damaged_file_is_measured_again(weft: Weft) -> None:
    weft.environment["WEFT_CACHE_DIR"] = str(weft.folder / "cache")
    a = numbers((256, 256))
    words = ["eval", "a @ a", *weft.values(a=a), "-o", "c.npy", "--device", "cpu", "--explain"]
    if "LLVM" not in weft("devices").stdout:
        pytest.skip("the cpu device is an interpreter")
    first = weft(*words, "--no-vendor").stderr
    (times,) = (weft.folder / "cache" / "products").iterdir()
    measured = times.read_text()
    assert "blas" not in first + measured
    weft(*words, "--no-vendor")
    assert times.read_text() == measured
    times.write_text(measured[:-9])
    weft(*words, "--no-vendor")
    assert len(times.read_text().split()) == len(measured.split())
    assert_agrees(weft.load("c.npy"), a @ a, ulps=0)


def test_heavy_compute_comes_back_to_its_start(weft: Weft) -> None:
    output = weft.example("heavy_compute", "--size", "20", "--repeats", "3").stdout
    assert "3 products of 20 x 20" in output
    assert 0 < float(output.split()[-1]) < 1e-5
    assert "'0'" in weft.example("heavy_compute", "--size", "0", status=2).stderr
