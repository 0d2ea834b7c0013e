"""Complex arrays in `weft eval`, against NumPy in double precision."""

import numpy as np
import pytest
from conftest import Weft, assert_agrees

RANDOM = np.random.default_rng(3)


def normal(*shape: int) -> np.ndarray:
    return RANDOM.normal(size=shape) + 1j * RANDOM.normal(size=shape)


VALUES = {
    "a": normal(5, 14).astype(np.complex64),
    "b": normal(5, 14).astype(np.complex64),
    "d": normal(3, 7),
    "long": normal(20_001).astype(np.complex64),
    "r": RANDOM.normal(size=14).astype(np.float32),
    "i": RANDOM.integers(-9, 9, 14, np.int32),
}

EXPRESSIONS = """
a * b + a / b - r
a.T * conj(b[::-1].T)
a[:, 1::3] * (2 - 0.5j) + 1
r * 1j
i * 1j**2
a + i
a**2 + a**3 + a**-1 + a**b
real(a) + abs(b) * a.imag + angle(a) + imag(r)
abs(d) * d
where(r > 0, a, 0)
(a == b) | (a != a[0]) | isnan(a) | isinf(a) & isfinite(b)
a.astype(complex128)
d.astype(complex64).T
(a * (r > 0)).astype(bool)
round(a * 3) + sign(b)
sum(a * b)
mean(long)
sum(a, axis=0)
prod(d, axis=1)
mean(d[:, ::-1], axis=1, keepdims=True)
any(a * (r > 1), axis=0)
sum(a[:0], axis=0)
ones(3, complex64) + zeros(3, complex64)
""".strip().splitlines()


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_values_types_and_shapes_agree_with_numpy(weft: Weft, expression: str) -> None:
    expected = eval(expression, {**vars(np), **VALUES})
    names = compile(expression, "", "eval").co_names
    used = {name: value for name, value in VALUES.items() if name in names}
    assert_agrees(weft.evaluate(expression, **used), expected, ulps=16)


FUNCTIONS = "sqrt exp expm1 log log1p log2 log10 sin cos tan sinh cosh tanh"
FUNCTIONS += " arcsin arccos arctan arcsinh arccosh arctanh"


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
@pytest.mark.parametrize("name", FUNCTIONS.split())
def test_functions_are_accurate_and_take_the_side_of_a_cut_from_a_zero(
    weft: Weft, name: str, dtype: type
) -> None:
    parts = [0.0, -0.0, 0.3, -0.7, 1.5, -2.0, 11.0]
    if name.startswith(("arc", "log", "sqrt")):
        parts += [-1e12, 1e30]
    z: np.ndarray = np.array([complex(x, y) for x in parts for y in parts if x or y]).astype(dtype)
    expected = getattr(np, name)(z.astype(np.complex128))
    actual = weft.evaluate(f"{name}(z)", z=z)
    assert actual.dtype == dtype
    np.testing.assert_allclose(actual, expected, rtol=8 * float(np.finfo(z.real.dtype).eps))


def test_infinities_and_nan_are_found_in_either_part(weft: Weft) -> None:
    parts = [1, np.inf, -np.inf, np.nan]
    z = np.array([complex(x, y) for x in parts for y in parts], np.complex64)
    flags = weft.evaluate("isnan(z) + 2 * isinf(z) + 4 * isfinite(z)", z=z)
    assert_agrees(flags, np.isnan(z) + 2 * np.isinf(z) + 4 * np.isfinite(z))
    assert_agrees(weft.evaluate("abs(z)", z=z), np.abs(z))


PRINTED = [
    np.array(1 + 2.5j),
    np.array(complex(0, -0.1), np.complex64),
    np.array([1 + 2j, -30.25 - 0.5j, 100j], np.complex64),
    np.array([[1e-9 + 1j, 2], [3, -4j]]),
]


@pytest.mark.parametrize("array", PRINTED, ids=lambda array: f"{array.dtype}{array.shape}")
def test_results_print_as_numpy_prints_them(weft: Weft, array: np.ndarray) -> None:
    with np.printoptions(floatmode="unique"):
        assert weft("eval", "a", *weft.values(a=array)).stdout == f"{array!s}\n"


@pytest.mark.parametrize("expression", ["a < 1", "max(a)", "floor(a)", "a // 2", "logsumexp(a)"])
def test_what_needs_an_order_is_refused(weft: Weft, expression: str) -> None:
    assert "not defined for type c64" in weft.refusal("eval", expression, "a=c64[3]")
