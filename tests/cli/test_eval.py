"""`weft eval` against NumPy, which is given the same text."""

from typing import Any

import numpy as np
import pytest
from conftest import Weft, assert_agrees

RANDOM = np.random.default_rng(1)
VALUES = {
    "a": RANDOM.normal(size=(6, 35)).astype(np.float32),
    "b": RANDOM.normal(size=(6, 35)).astype(np.float32),
    "c": RANDOM.normal(size=(3, 4, 5)),
    "h": RANDOM.uniform(0.1, 0.9, 35).astype(np.float16),
    "p": RANDOM.uniform(0.1, 0.9, 35).astype(np.float32),
    "i": RANDOM.integers(-100, 100, (6, 35), np.int32),
    "j": RANDOM.integers(1, 7, 35, np.int8),
    "u": RANDOM.integers(0, 256, (6, 1), np.uint8),
    "w": RANDOM.integers(0, 2**64, 35, np.uint64),
    "m": RANDOM.random((6, 35)) > 0.5,
    "z": np.zeros((0, 3), np.float32),
    "k": 3,
    "x": -2.5,
}
BEYOND_NUMPY = {
    "relu": lambda a: np.maximum(a, 0),
    "logsumexp": lambda a, axis=None: np.log(np.sum(np.exp(a), axis)),
    "f16": np.float16,
    "f32": np.float32,
    "f64": np.float64,
    "u8": np.uint8,
}

EXPRESSIONS = """
a + b
sqrt(a*a + b*b) * exp(-a) + sin(b)
-a**2
-p**-x
2**p**2 / 3 - 1
where(a > 0, a, 0)
(a > 0) & ~m | (b <= -1) ^ m
relu(a) + minimum(a, b) * maximum(a, 0.5)
clip(a, -1, None) + clip(b, max=0) + clip(a, 0, 0.25)
a * k + x
a * (1/3)
a * 10**20
a * sqrt(2)
a + c[0, 0, 0]
u * k + 200
u + j
u / 255
u * 0.5
h * 2.5 + j
h + a
i // j + i % -j
i / j
i << 2 | i >> j & 5 ^ u
i + a
w + (2**64 - 1)
w > i
m + m
m * k
abs(i) * sign(i) + square(j)
floor(a) + ceil(b) + round(a * 4) + trunc(b * 3)
a // 0.5 + b % 0.75
exp2(p) + expm1(p) + log(p) + log2(p) + log10(p) + log1p(p) + cbrt(p)
cos(p) + tan(p) + sinh(p) + cosh(p) + tanh(p)
arcsin(p) + 2 * arccos(p) + arctan(p) + arcsinh(p) + arccosh(p + 1) + arctanh(p)
arctan2(a, b) + hypot(a, b) + logaddexp(a, b) + power(p, b)
isnan(log(a)) + 2 * isinf(1 / floor(a)) + 4 * isfinite(sqrt(b))
sum((a - b)**2)
sum((a - b)**2, axis=0)
sum(u)
sum(m, 1)
sum(u, dtype=u8)
mean(i, axis=-1, keepdims=True)
max(c, axis=(0, 2))
min(a, axis=None)
prod(j[:9])
any(a > 2, 1) | all(b < 2, axis=1)
logsumexp(a + b)
logsumexp(a, axis=1)
a - a.mean(axis=1, keepdims=True)
sum(a) / a.size + a.shape[-1] * a.ndim
sum(z, axis=0)
z + 1
a.T
a[1:5:2, ::-3]
a[-1]
a[2, -4]
a[4:2]
a[:10**30]
c[..., 1]
c[None, :, 0, newaxis]
p[:, None] * p[None, :]
transpose(c, (1, 2, 0)).reshape(4, -1)
broadcast_to(u, (2, 6, 3))
astype(a, f64)
astype(a * 10, int16)
a.astype("float16")
i.astype(a.dtype)
f32(i)
zeros((2, 3)) + ones(3, dtype=f32)
full(a.shape, 7) + ones_like(i)
arange(2, 20, 3) * arange(6)
u * [1, 2, 3]
array([[1, 2.5], [True, -4]])
pi * e + (inf > 1e308)
""".strip().splitlines()


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_values_types_and_shapes_agree_with_numpy(weft: Weft, expression: str) -> None:
    with np.errstate(all="ignore"):
        expected = eval(expression, {**vars(np), **BEYOND_NUMPY, **VALUES})
    names = compile(expression, "", "eval").co_names
    used = {name: value for name, value in VALUES.items() if name in names}
    assert_agrees(weft.evaluate(expression, **used), expected)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("3", np.int64(3)),
        ("-2.5", np.float64(-2.5)),
        ("1e-3", np.float64(0.001)),
        ("true", np.True_),
        ("18446744073709551615", np.uint64(2**64 - 1)),
        ("1,2,3", np.array([1, 2, 3])),
        ("1,-0.5", np.array([1, -0.5])),
        ("7,", np.array([7])),
        ("f32[1024]", np.zeros(1024, np.float32)),
        ("u32[4,4]", np.zeros((4, 4), np.uint32)),
        ("bool[]", np.False_),
    ],
)
def test_each_form_of_value_is_read(weft: Weft, value: str, expected: Any) -> None:
    assert_agrees(weft.evaluate("a", a=value), expected, ulps=0)


def test_options_may_come_before_an_expression_that_starts_with_a_minus(weft: Weft) -> None:
    assert weft("eval", "--memory", "1M", "-ones(2)*h", "h=2").stdout == "[-2. -2.]\n"
    assert weft("eval", "--explain", "-h*2", "h=2").stdout == "-4\n"
    assert weft("eval", "-run", "run=2").stdout == "-2\n"


PRINTED = [
    np.array(0.1, np.float32),
    np.array(1 / 3),
    np.array(-0.0),
    np.array(2.5e-7),
    np.array(1e20, np.float32),
    np.array(0.1, np.float16),
    np.array(np.nan),
    np.array(2**64 - 1, np.uint64),
    np.array([True, False]),
    np.array([1, 2.5, -0.125, np.nan, -np.inf], np.float32),
    np.array([1.5e-9, -2e100, 0]),
    np.zeros((2, 0)),
    np.arange(-5, 19, dtype=np.int8).reshape(2, 3, 4),
    np.arange(1000),
    np.arange(1001) / 8 + 1,
    np.arange(2000).reshape(2, 100, 10),
    RANDOM.uniform(1, 100, (3, 20)).astype(np.float32),
]


@pytest.mark.parametrize("array", PRINTED, ids=lambda array: f"{array.dtype}{array.shape}")
def test_results_print_as_numpy_prints_them(weft: Weft, array: np.ndarray) -> None:
    with np.printoptions(floatmode="unique"):
        assert weft("eval", "a", *weft.values(a=array)).stdout == f"{array!s}\n"


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_printed_floats_read_back_exactly(weft: Weft, dtype: type) -> None:
    array = np.frombuffer(np.random.default_rng(2).bytes(2000), dtype)
    printed = weft("eval", "a", *weft.values(a=array)).stdout.strip("[]\n").split()
    np.testing.assert_array_equal(np.array(printed).astype(dtype), array)


@pytest.mark.parametrize(
    ("expression", "column", "cause"),
    [
        ("a +", 4, "expected a value"),
        ("a + sqr(a)", 5, "did you mean 'sqrt'"),
        ("a + c", 3, "(3, 4, 5)"),
        ("sum(a, axis=2)", 1, "axis 2"),
        ("min(z)", 1, "min"),
        ("a[6]", 2, "6"),
        ("u + 256", 3, "256"),
        ("a & 1", 3, "f32"),
        ("(" * 5000 + "a" + ")" * 5000, 202, "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_expression_is_located_and_damages_nothing(
    weft: Weft, expression: str, column: int, cause: str
) -> None:
    values = weft.values(**{name: VALUES[name] for name in "acuz"})
    weft.write("out.npy", "old")
    before = weft.files()
    message, line, caret = weft.refusal("eval", expression, *values, "-o", "out.npy").splitlines()
    assert message.startswith(f"expression:1:{column}: ")
    assert cause in message
    assert line in expression
    assert caret.endswith("^")
    assert weft.files() == before


@pytest.mark.parametrize("value", ["f32[4611686018427387904,8]", "f64[1099511627776]"])
def test_an_impossible_size_is_refused(weft: Weft, value: str) -> None:
    message = weft.refusal("eval", "a + 1", f"a={value}", "-o", "out.npy")
    assert "limit" in message or "cannot allocate" in message
    assert weft.files() == {}
