"""Creation, rearranging, indexing, searching and statistics, against NumPy on the same text.

One run of the program evaluates a tuple of many expressions, which it saves as an archive.
"""

import os
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pytest
from conftest import Weft, assert_agrees

RANDOM = np.random.default_rng(5)
FULL = bool(os.environ.get("WEFT_FULL_TESTS"))


def log_softmax(x: np.ndarray, axis: Any = None) -> np.ndarray:
    wide = x.astype(np.float64)
    shifted = wide - wide.max(axis, keepdims=True, initial=-np.inf)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def float_like(x: np.ndarray, result: Any) -> np.ndarray:
    return np.asarray(result, x.dtype if x.dtype.kind == "f" else np.float64)


def scatter(a: np.ndarray, indices: Any, values: Any, axis: int = 0) -> np.ndarray:
    result = a.copy()
    result[(slice(None),) * (axis % a.ndim) + (indices,)] = values
    return result


def scatter_add(a: np.ndarray, indices: Any, values: Any, axis: int = 0) -> np.ndarray:
    result = a.astype(np.float64 if a.dtype.kind == "f" else a.dtype)
    np.add.at(result, (slice(None),) * (axis % a.ndim) + (indices,), values)
    return result.astype(a.dtype)


# Weft's own functions, and NumPy's that round too much to judge others, all in f64.
REFERENCES = {
    "softmax": lambda x, axis=None: float_like(x, np.exp(log_softmax(x, axis))),
    "log_softmax": lambda x, axis=None: float_like(x, log_softmax(x, axis)),
    "var": lambda x, **options: float_like(x, np.var(x.astype(np.float64), **options)),
    "std": lambda x, **options: float_like(x, np.std(x.astype(np.float64), **options)),
    "scatter": scatter,
    "scatter_add": scatter_add,
    "add_at": np.add.at,
    "unique_values": lambda x: np.sort(np.unique_values(x)),
}

VALUES: dict[str, Any] = {
    "a": RANDOM.normal(size=(6, 35)).astype(np.float32),
    "b": RANDOM.normal(size=(6, 35)).astype(np.float32),
    "c": RANDOM.normal(size=(3, 4, 5)),
    "h": RANDOM.normal(size=(3, 40)).astype(np.float16),
    "q": (RANDOM.normal(size=(4, 6)) + 1j * RANDOM.normal(size=(4, 6))).astype(np.complex64),
    "i": RANDOM.integers(-6, 6, (6, 35), np.int32),
    "j": RANDOM.integers(0, 3, 35, np.int8),
    "u": RANDOM.integers(0, 256, (6, 1), np.uint8),
    "m": RANDOM.random((6, 35)) > 0.5,
    "s": np.array([1, -0.0, np.nan, np.inf, 0, -np.inf, 1, np.nan, -2.5], np.float32),
    "z": np.zeros((0, 3), np.float32),
    "long": RANDOM.normal(size=20_011).astype(np.float32),
}

FAMILIES = {
    "creation": """
        eye(3) | eye(3, 5, k=1, dtype=int8) | eye(4, 2, -1) | eye(0) | empty((0, 2))
        linspace(-1, 2.2, 7) | linspace(0, 1, 4, endpoint=False) | linspace(3, 9, 1)
        linspace(-4, 9, 5, dtype=int32) | linspace(0, 1, 0) | full((2, 35), j) | full(2, 1j)
        full_like(i, 7) | zeros_like(q) | ones_like(a, dtype=uint8) | array([a, b]) | array([1, 2j])
        meshgrid(j, u, s)[0] | meshgrid(j, s, indexing="ij")[1] | tril(c) | triu(i, 2) | tril(m, -1)
    """,
    "types": """
        float(finfo(float16).max) | float(finfo(float32).eps) | finfo(complex128).smallest_normal
        array(iinfo(int8).min) | iinfo(uint64).max | can_cast(int16, float32)
        array(isdtype(uint8, "integral")) | isdtype(float32, ("bool", int8)) | can_cast(int8, uint8)
        zeros(1, result_type(u, int8, 3)) | zeros(1, result_type(h, 1j))
    """,
    "bits": """
        signbit(s) | signbit(i) | copysign(2, s) | copysign(h, -1) | copysign(i, a)
        reciprocal(a) | positive(i) | bitwise_invert(u) | bitwise_left_shift(i, j)
        nextafter(s[:, None], s) > s[:, None] | nextafter(s[:, None], s) < s[:, None]
        (nextafter(a, b) - a) / abs(nextafter(a, 9) - a) | nextafter(h, 0) - h | nextafter(c, 9) - c
        nextafter(s[1:2], -1) * 2.0**100 | nextafter(s[3:6], s[:3])
    """,
    "views": """
        expand_dims(a, 1) | expand_dims(a, (0, -1)) | squeeze(u) | squeeze(c[:1, :, :1], 2)
        flip(c) | flip(c, (0, 2)) | moveaxis(c, 0, -1) | moveaxis(c, (2, 0), (0, 1))
        swapaxes(c, 0, 2) | matrix_transpose(c) | c.mT | permute_dims(c, (1, 0, 2)) | a.T.flatten()
        diagonal(a, 2) | diagonal(c, -1, 2, 0) | diagonal(a, 99) | trace(i) | unstack(c, axis=1)[2]
        broadcast_arrays(u, j)[0] | zeros(broadcast_shapes((2, 1), (3,), 1))
    """,
    "joining": """
        concatenate([a, b]) | concatenate((a, u, i + 1), axis=1) | concat([m, j], axis=None)
        concatenate([z, c[0, :, :3]]) | concatenate([z, z]) | concatenate([q, h[:, :6]])
        concatenate(c) | stack([a, b, a * b]) | stack([a.T, m.T], axis=-1) | stack([1, 2.5])
        roll(a, 3) | roll(a, -8, 1) | roll(c, (1, 7), (0, 2)) | roll(z, 1, 0) | roll(q.T, 1, (0, 1))
        repeat(a, 2) | repeat(c, 3, 1) | repeat(a, 0, 0) | repeat(a, j, 1) | repeat(u, [2], 0)
        tile(j, 2) | tile(u, (2, 1, 3)) | tile(c, (0, 2))
    """,
    "indexing": """
        take(a, i) | take(a, i, axis=0) | take(c * 2, [1, -1], axis=2) | take(q, j, axis=1) * 2
        take(a, u, axis=0, mode="wrap") | take(m, i, axis=1, mode="clip") | take(h, 3, axis=1)
        take_along_axis(a, argsort(b, axis=0), 0) | take_along_axis(a, i[:1], 1) | a[[]]
        a[[0, 2]] | a[i, j] | c[:, [1, 3]] | c[[0, 2], :, [1, 4]] | c[1, :, [0, 1]] | c[..., j]
        c[:, 1, [[0], [2]]] | c[None, j, None] | a[::-1, ::2][i[0]] | sum(a[j, 1] * b)
        a[m] | a[a > 9] | a[m[:, 0]] | a[:, j > 0] | c[c[:, :, 0] > 0]
        c[:, c[0] > 0] | q[q.real > 0]
        c[[True, False, True], 1:, [0, 4]] | a[a[0, 0] > -9] | z[z > 0] | extract(i, h[0, 0] + a)
        scatter(a, i[0, :9], b[0]) | scatter(m, j, False, axis=1) | scatter(q, [1, 1], q[:2])
        scatter_add(a, j, b, axis=1) | scatter_add(u, i, 3) | scatter_add(h, [2, 2, 0], h)
        scatter_add(q, [0, 0], 1j) | scatter_add(c, [], 1) | scatter_add(m, [0, 1, 0], m[:3])
        scatter_add(zeros(5, int32), arange(20_011) % 5, (long * 9).astype(int32))
    """,
    "searching": """
        argmax(a) | argmin(a.T) | argmax(i, axis=0) | argmin(i, axis=1, keepdims=True) | argmax(m)
        argmax(s) | argmin(s) | argmax(s[3:7]) | argmin(h, axis=1) | argmax(z, axis=1) | argmin(u)
        argmax(long) | argmin(floor(long)) | argmax(long[:20_000].reshape(-1, 4), axis=0)
        argmax(long * 0 - inf) | argmin(where(arange(20_011) % 7001 == 7000, nan, long))
        count_nonzero(s) | count_nonzero(i, axis=1) | nonzero(c > 1)[1] | nonzero(z)[0]
        flatnonzero(long > 2) | isin(i, [1, -2, 9]) | isin(s, s[1:4]) | isin(a, [])
        unique(i) | unique(s) | unique(z) | unique_values(s) | unique(m, return_counts=True)[1]
        unique_all(i).indices | unique_inverse(i).inverse_indices | unique_counts(j).counts
    """,
    "statistics": """
        var(a) | var(c + 1e6, axis=1) | std(i, axis=0, ddof=1) | var(h, axis=1, keepdims=True)
        std(c, axis=(0, 2), correction=1) | var(z, axis=0) | var(u, axis=1, ddof=1) | var(long)
        softmax(a, axis=1) | softmax(a * 64 + b, axis=-1) | softmax(c, axis=0) | softmax(c)
        softmax(h, axis=1) | softmax(i, axis=1) | softmax(u, axis=1) | softmax(z, axis=1)
        softmax(long) | softmax(long[:16_384]) | softmax(long[:12_288].reshape(3, -1), axis=1)
        softmax(long[1:4100]) | softmax(s.reshape(3, 3), axis=1) | softmax(s[4:7])
        log_softmax(a * 200, axis=1) | log_softmax(c, axis=1) | log_softmax(a.T, axis=1)
        diff(a) | diff(i, 2, 0) | diff(m) | diff(u, 9, 0) | diff(j, prepend=0, append=[1, 2])
        histogram(a)[0] | histogram(a, 7)[1] | histogram(i, 11)[0] | histogram(long, 50, (-1, 2))[0]
        histogram(round(long * 10), 30)[0] | histogram(s, 4, (-3, 1))[0] | histogram(h, 5)[0]
        histogram(a, [-1, 0, 0.5, 3])[0] | histogram(c, 4, weights=c)[0] | histogram(z)[1]
        histogram(c, 6, density=True)[0] | histogram(ones(3), 3)[0] | histogram(u, [0, 9, 300])[0]
        bincount(j) | bincount(j, a[0], 5) | bincount(j[:0], minlength=2)
    """,
}


def check(weft: Weft, expressions: list[str], values: dict[str, Any]) -> None:
    weft("eval", f"({', '.join(expressions)},)", *weft.values(**values), "-o", "all.npz")
    with np.load(weft.folder / "all.npz") as results, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for number, expression in enumerate(expressions):
            expected = eval(expression, {**vars(np), **REFERENCES, **values})
            try:
                assert_agrees(results[f"arr_{number}"], expected)
            except AssertionError as error:
                raise AssertionError(f"{expression}: {error}") from None


@pytest.mark.parametrize(
    "line", [line.strip() for family in FAMILIES.values() for line in family.strip().splitlines()]
)
def test_values_types_and_shapes_agree_with_numpy(weft: Weft, line: str) -> None:
    check(weft, line.split(" | "), VALUES)


def random_cases(random: np.random.Generator, x: str, shape: tuple[int, ...]) -> Iterator[str]:
    axis = int(random.integers(-len(shape), len(shape)))
    length = shape[axis]
    indices = random.integers(-length, length, 7).tolist() if length else []
    yield from (f"{name}({x}, axis={axis})" for name in ("var", "softmax", "diff", "count_nonzero"))
    if length:
        yield from (f"argmax({x}, axis={axis})", f"argmin({x}, axis={axis})")
    if all(shape):
        yield f"argmax({x})"
    yield f"take({x}, {indices}, axis={axis})"
    yield f"scatter({x}, {indices}, take(-{x}, {indices[::-1]}, axis={axis}), axis={axis})"
    yield f"scatter_add({x}, {indices}, take({x}, {indices[::-1]}, axis={axis}), axis={axis})"
    yield f"concatenate([{x}, flip({x}) + 1], axis={axis})"
    yield f"stack([{x}, {x}], axis={axis})"
    yield f"roll({x}, {random.integers(-40, 40)}, {axis})"
    yield f"repeat({x}, 2, {axis})"
    yield f"{x}[{x} > 0]"
    yield f"unique({x})"
    yield f"histogram({x}, 9, (-2, 2))[0]"


def check_random_view(weft: Weft, seed: int) -> None:
    random = np.random.default_rng(seed)
    rank = 1 + seed % 3
    lengths = random.choice([1, 2, 3, 5, 8, 17, 33] if rank > 1 else [1, 67, 1031], rank)
    base = random.normal(size=lengths).astype([np.float32, np.float64][seed % 2])
    if seed % 4 > 1:
        base.flat[random.integers(base.size, size=3)] = [np.nan, np.inf, -np.inf]
    cuts = [str(random.choice([":", "::-1", "::2", "-2::-3", "1:"])) for _ in range(rank)]
    if seed % 6 == 4:
        cuts[0] = ":0"
    view = f"transpose(x[{', '.join(cuts)}], {random.permutation(rank).tolist()})"
    shape = eval(view, {**vars(np), "x": base}).shape
    check(weft, list(random_cases(random, view, shape)), {"x": base})


def test_odd_shapes_strides_and_special_values(weft: Weft, each_device: str) -> None:
    # The other devices spend their time compiling.
    quick = range(12) if each_device == "check" else (2, 4)
    for seed in range(40) if FULL else quick:
        check_random_view(weft, seed)


STATEMENTS = """
a[1:4, ::-2] = 7; a
a[::2] = b[1::2] * 2; a[0] += 1; a
a[:, 1:] = a[:, :-1]; a
t = a * 2; a[...] = 0; t
v = a[2]; v *= 3; i //= 2; a + i
a[a < 0] = 0; a
a[m] = b[m]; a
a[m[:, 0], 1:3] = [1, 2]; a
i[[0, 0, 5]] += 10; i
a[i, j] = b; a
a[[1, 0]] = a[:2]; a
i[i[0]] = -1; i
q[::2, [1, 3]] = 2 - 1j; q
put_along_axis(a, i, b, 1); a
add_at(a.T, (j, 0), a[0]); a
add_at(u, 1, 200); u
""".strip().splitlines()


@pytest.mark.parametrize("text", STATEMENTS)
def test_assignments_agree_with_numpy_and_change_no_file(weft: Weft, text: str) -> None:
    names = {**vars(np), **REFERENCES, **{name: value.copy() for name, value in VALUES.items()}}
    statements, result = text.rsplit("; ", 1)
    exec(statements, names)
    assert_agrees(weft.evaluate(text, **VALUES), eval(result, names))
    assert_agrees(weft.load("a.npy"), VALUES["a"], ulps=0)


FAULTS = {
    "take(a, [1, 6], axis=0)": "index 6 is out of range for axis 0 of shape (6, 35)",
    "a[1, [-36]]": "index -36 is out of range for axis 1 of shape (6, 35)",
    "a[[2**64 - 1]]": "index 18446744073709551615 is out of range",
    "take(z, [0], axis=0, mode='clip')": "index 0 is out of range",
    "scatter_add(a, [9], 1)": "index 9",
    "a[b]": "must be integers, not f32",
    "a[m.T]": "a mask of shape (35, 6) does not match shape (6, 35)",
    "a[[0, 1], [0, 1, 2]]": "(2,) and (3,)",
    "a[[0, 1]] = c": "shape (3, 4, 5) cannot be broadcast to the selection's (2, 35)",
    "a[0] = q[0, 0]": "c64 cannot be written to f32",
    "i[0] += 0.5": "f64 cannot be written in place to i32",
    "scatter_add(i, [0], a[0])": "f64 cannot be written in place to i32",
    "u[[0]] = 256": "256 does not fit in u8",
    "broadcast_to(u, (6, 2))[[0]] = 1": "elements repeat",
    "a + 1 = 2": "only a name or a subscript",
    "t = a": "';' and a result",
    "t = [[1]]; t": "nested list",
    "take_along_axis(a, j, 1)": "(35,)",
    "concatenate([a, c])": "(6, 35) and (3, 4, 5)",
    "concatenate([])": "no arrays",
    "stack([a, a.T])": "(6, 35) and (35, 6)",
    "stack([a], axis=3)": "axis 3",
    "squeeze(a, 0)": "axis 0 of shape (6, 35)",
    "moveaxis(c, (0, 0), (1, 2))": "axis 0 is given twice",
    "roll(c, (1, 2), (0, 1, 2))": "(1, 2)",
    "repeat(u, i[:, 0] - 9, 0)": "is negative",
    "tile(a, 2**58)": "limit",
    "tril(j)": "(35,)",
    "argmax(z, axis=0)": "(0, 3)",
    "softmax(a, axis=2)": "axis 2",
    "histogram(s)": "nan",
    "histogram(a, [0, 2, 1])": "1 follows 2",
    "histogram(a, 0)": "not 0",
    "histogram(a, weights=c)": "(3, 4, 5)",
    "histogram(a)": "a tuple of 2 arrays",
    "bincount(i[0])": "no bin for -",
    "finfo(int8)": "i8",
}


@pytest.mark.parametrize("text", FAULTS)
def test_a_refusal_quotes_what_is_wrong(weft: Weft, text: str) -> None:
    assert FAULTS[text] in weft.refusal("eval", text, *weft.values(**VALUES), "-o", "out.npy")
    assert "out.npy" not in weft.files()


def test_a_tuple_prints_one_array_after_another(weft: Weft) -> None:
    assert weft("eval", "histogram(a, 2)", "a=0,1,4").stdout == "[2 1]\n[0. 2. 4.]\n"


def test_a_function_from_a_file_fuses(weft: Weft) -> None:
    weft.write(
        "own.wgsl",
        "\ufeffconst SLOPE = 0.25;\r\n"
        "fn leaky(x: f32, floor: f32) -> f32 {\r\n"
        "return max(select(x * SLOPE, x, x > 0), floor); }\r\n"
        "fn turn(z: vec2f) -> vec2f { return vec2(-z.y, z.x); }\r\n",
    )
    a, q = VALUES["a"], VALUES["q"]
    words = [*weft.values(a=a, q=q), "leaky=own.wgsl", "last=own.wgsl", "--explain", "-o", "r.npy"]
    report = weft("eval", "leaky(a - 1, -0.5) * 2", *words).stderr
    assert "subtract,leaky,multiply.f32" in report
    assert_agrees(weft.load("r.npy"), np.maximum(np.maximum(a - 1, (a - 1) / 4), -0.5) * 2)
    weft("eval", "last(q)", *words)
    assert_agrees(weft.load("r.npy"), q * 1j)
    assert "takes 2 arguments, not 1" in weft.refusal("eval", "leaky(a)", *words)
    assert "argument 1 is c64" in weft.refusal("eval", "leaky(q, 0)", *words)


@pytest.mark.parametrize(
    ("source", "place", "cause"),
    [
        ("fn f(x: f32) -> f32 {\n  return y;\n}", "2:10", "unknown name 'y'"),
        ("fn f(x: vec3f) -> f32 { return x.x; }", "1:9", "vec3f"),
        ("var<private> n: f32;\nfn f(x: f32) -> f32 { return n; }", "1:1", "'var'"),
        ("fn f(x: f32) {}", "1:4", "must return"),
        ("fn f(x: f32) -> f32 { workgroupBarrier(); return x; }", "1:4", "barrier"),
    ],
)
def test_a_faulty_function_is_located(weft: Weft, source: str, place: str, cause: str) -> None:
    message = weft.refusal("eval", "f(1.0)", f"f={weft.write('f.wgsl', source)}")
    assert message.startswith(f"f.wgsl:{place}")
    assert cause in message
