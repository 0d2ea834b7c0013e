"""Fourier transforms and convolution in `weft eval`, beside NumPy and SciPy."""

from typing import Any

import numpy as np
import pytest
from conftest import Weft

signal = pytest.importorskip("scipy.signal")
RANDOM = np.random.default_rng(5)
VALUES = {
    "r": RANDOM.standard_normal((3, 6, 5)).astype(np.float32),
    "z": RANDOM.standard_normal((4, 7)) + 1j * RANDOM.standard_normal((4, 7)),
    "n": RANDOM.integers(-100, 100, (9, 10)),
    "line": RANDOM.standard_normal(700),
}
NAMES: dict[str, Any] = {
    **vars(np),
    **vars(np.fft),
    **{name: getattr(signal, name) for name in ("convolve2d", "correlate2d", "fftconvolve")},
    **VALUES,
}
MODES = ("full", "same", "valid")


def compare(weft: Weft, expression: str, **names: Any) -> None:
    expected = eval(expression, {**NAMES, **names})
    actual = weft.evaluate(expression, **VALUES)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), expression
    if expected.dtype.kind in "fc":
        tolerance = 8 * np.finfo(expected.dtype).eps * np.abs(expected).max(initial=0)
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance, err_msg=expression)
    else:
        np.testing.assert_array_equal(actual, expected, err_msg=expression)


@pytest.mark.parametrize(
    "expression",
    [
        "fft(r)",
        "fft(n, 7, 0)",
        "fft(n > 0)",
        "fft(astype(r, float16))",
        "fft(astype(n, int8))",
        "fft(r[:0])",
        "fft(r[:, :0], n=4, axis=1)",
        "fft(broadcast_to(z[:, :1], (3, 4, 8)))",
        'ifft(z, n=11, norm="forward")',
        'rfft(r, axis=1, norm="forward")',
        "irfft(z)",
        "irfft(r, 7)",
        "irfft(astype(r, float16))",
        'hfft(z, norm="ortho")',
        "ihfft(r)",
        "fft2(r)",
        "ifft2(z, s=(3, -1))",
        "rfft2(r, axes=(2, 0))",
        "irfft2(z)",
        "fftn(r)",
        "fftn(z, axes=(0, 0))",
        "fftn(z, axes=())",
        'ifftn(r, s=(4, 8), axes=(0, 2), norm="ortho")',
        "rfftn(r)",
        "irfftn(rfftn(r), (3, 6, 5), (0, 1, 2))",
        "fftfreq(7, 0.1)",
        "fftfreq(8)",
        "rfftfreq(9, d=2)",
        "fftshift(r)",
        "fftshift(z, axes=1)",
        "ifftshift(n, (0, -1))",
        "fftshift(r[:0])",
        "convolve(line, [1, 2, 3])",
        "correlate(line, line[:690])",
        "correlate(z[0], z[1, :3])",
        "convolve(2, n[0])",
        "convolve(n[0] > 50, n[1] > 50)",
        "convolve(astype(n[0], int8), astype(n[1], int8))",
        "convolve(astype(n[0], uint8), r[0, 0])",
        "convolve(astype(n[0] // 10, float16), astype(n[1] // 10, float16))",
        "convolve(n[0] << 40, n[1] << 10)",
        "fftconvolve(n, n[:3, :2])",
    ],
)
def test_results_and_types_are_numpys(weft: Weft, expression: str) -> None:
    compare(weft, expression)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("function", ["convolve", "correlate", "fftconvolve"])
def test_lines_of_either_order_and_parity_are_centred_alike(
    weft: Weft, function: str, mode: str
) -> None:
    for m, k in [(7, 3), (7, 4), (6, 4), (3, 7), (4, 7), (4, 6), (3, 6), (4, 4)]:
        compare(weft, f'{function}(z[0, :{m}], z[1, :{k}], "{mode}")')


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("function", ["convolve", "correlate", "convolve2d", "correlate2d"])
def test_planes_are_centred_as_in_scipy(weft: Weft, function: str, mode: str) -> None:
    for a, v in [("n", "n[:3, :4]"), ("n[1:5, :3]", "n"), ("z", "z[:2, 1:6]")]:
        expression = f'{function}({a}, {v}, mode="{mode}")'
        compare(weft, expression, convolve=signal.convolve, correlate=signal.correlate)


@pytest.mark.parametrize("method", ["auto", "direct", "fft"])
def test_every_method_is_exact_for_small_integers(weft: Weft, method: str) -> None:
    compare(weft, f'convolve(n, n[::2], method="{method}")', convolve=signal.convolve)


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("fft(r, axis=3)", ["fft", "3", "(3, 6, 5)"]),
        ("fft(3)", ["fft", "()"]),
        ("ifft(r, n=0)", ["ifft", "at least 1", "is 0"]),
        ("fft(r[:, :, :0])", ["at least 1", "(3, 6, 0)"]),
        ("irfft(z[:, :1])", ["irfft", "at least 1", "(4, 1)"]),
        ("fft(r, n=2**62)", ["fft", str(2**62)]),
        ("rfft(z)", ["rfft", "real", "c128"]),
        ("rfftn(r, axes=())", ["rfftn", "no axis"]),
        ("fft2(line)", ["fft2", "-2", "(700,)"]),
        ("fftn(r, s=(2, 2), axes=(0,))", ["(2, 2)", "(0,)"]),
        ('fft(r, norm="unit")', ['"unit"', '"ortho"']),
        ("fftfreq(0)", ["fftfreq", "at least 1"]),
        ("rfftfreq(4, dtype=int32)", ["rfftfreq", "i32"]),
        ("fftshift(z, axes=2)", ["fftshift", "2", "(4, 7)"]),
        ("convolve(line, z)", ["convolve", "(700,)", "(4, 7)"]),
        ("convolve(r, r)", ["one axis or both have two", "(3, 6, 5)"]),
        ("correlate(line, line[:0])", ["correlate", "empty", "(0,)"]),
        ("convolve2d(line, line)", ["convolve2d", "two axes", "(700,)"]),
        ('convolve(z, z.T, "valid")', ["valid", "(4, 7)", "(7, 4)"]),
        ('convolve(z, z, mode="wrap")', ['"wrap"', '"same"']),
    ],
)
def test_a_wrong_argument_is_quoted(weft: Weft, expression: str, words: list[str]) -> None:
    message = weft.refusal("eval", expression, *weft.values(**VALUES))
    assert all(word in message for word in words), message
