"""Arrays from Python. The functions' own tests are in C++; these check how they are called."""

import copy
import operator
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import assert_same

import weft

A = np.random.default_rng(1).integers(1, 9, (3, 4))
V = np.array([3, 1, 2, 1])

# Each is evaluated with xp as Weft and as NumPy. They cover the wrappers that reorder arguments.
CALLS = """
xp.arange(2, 11, 3) | xp.arange(4.0) | xp.linspace(0, 1, 5, endpoint=False) | xp.eye(2, 3, k=1)
xp.full((2, 1), 7, dtype=xp.int8) | xp.zeros(2) | xp.ones((), dtype=xp.bool) | xp.empty((0, 2))
xp.full_like(a, 3, dtype=xp.uint8) | xp.zeros_like(a) | xp.ones_like(v) | xp.empty_like(a[:0])
xp.meshgrid(v, v[:2], indexing="ij") | xp.tril(a, k=-1) | xp.triu(a, k=1) | xp.astype(a, xp.float32)
xp.clip(a, max=4) | xp.clip(a, v, 7) | xp.where(a > 3, a, 0.5) | xp.copy(a.T) | xp.reshape(a, (-1,))
xp.broadcast_to(v, (2, 4)) | xp.broadcast_arrays(a, v) | xp.expand_dims(a, axis=(0, -1))
xp.squeeze(a[:1], axis=0) | xp.flip(a, axis=1) | xp.moveaxis(a[None], 0, 2) | xp.unstack(a, axis=1)
xp.permute_dims(a, (1, 0)) | xp.matrix_transpose(a) | xp.diagonal(a, offset=1) | a.mT
xp.concat([a, a], axis=None) | xp.stack([v, v], axis=1) | xp.roll(a, (1, 2), axis=(0, 1))
xp.repeat(a, v, axis=1) | xp.tile(v, (2, 2)) | xp.outer(v, v) | a @ v | xp.vecdot(a, v)
xp.tensordot(a, a, axes=([0], [0])) | xp.convolve(v, v, "same") | xp.correlate(v, v[:2])
xp.argmin(a, axis=1, keepdims=True) | xp.count_nonzero(a > 3, axis=0) | xp.unique_counts(v)
xp.unique_all(v) | xp.unique_inverse(v) | xp.isin(a, v, invert=True) | xp.nonzero(a > 3)
xp.take(a, v + 5, axis=1, mode="wrap") | xp.take_along_axis(a, a % 3, axis=0) | xp.sort(a, axis=0)
xp.argsort(v, stable=True) | xp.searchsorted(v, a, side="right", sorter=xp.argsort(v))
xp.sum(a, axis=0, dtype=xp.int32, keepdims=True) | xp.prod(v) | xp.mean(a, axis=1) | xp.all(a)
xp.var(a, axis=0, correction=1) | xp.std(a) | xp.cumulative_sum(a, axis=1, include_initial=True)
xp.diff(a, n=2, axis=0, prepend=a) | xp.histogram(a, 3, range=(0, 9)) | xp.bincount(v, minlength=6)
xp.fft.fft(a, n=6, axis=0, norm="ortho") | xp.fft.irfftn(a, s=(2, 4), axes=(0, 1)) | xp.fft.fft2(a)
xp.fft.fftfreq(5, d=0.5) | xp.fft.rfftfreq(4) | xp.fft.fftshift(a, axes=1) | xp.fft.ifftshift(v)
a[1] | a[::-1, None, ...] | a[a > 3] | a[v[1:3], v[:2]] | a[-1, xp.asarray(2)] | (a * 1j).imag
"""


def assert_close(actual, expected):
    if isinstance(expected, tuple):
        for ours, theirs in zip(actual, expected, strict=True):
            assert_close(ours, theirs)
    else:
        np.testing.assert_allclose(np.asarray(actual), expected, atol=1e-12, strict=True)


@pytest.mark.parametrize("call", CALLS.strip().replace("\n", " | ").split(" | "))
def test_a_call_means_what_it_does_in_numpy(call):
    weft.set_default_device("check")
    actual = eval(call, {"xp": weft, "a": weft.asarray(A), "v": weft.asarray(V)})
    assert_close(actual, eval(call, {"xp": np, "a": A, "v": V}))


@pytest.mark.parametrize("name", weft._elementwise.__all__)
def test_each_element_wise_function_reaches_the_library(name):
    function = getattr(weft, name)
    x = weft.asarray([1, 2])
    assert function(*[x] * function.__code__.co_argcount).shape == (2,)
    assert pickle.loads(pickle.dumps(function)) is function


@pytest.mark.parametrize(
    "name",
    "add sub mul truediv floordiv mod pow and or xor lshift rshift lt le gt ge eq ne".split(),
)
def test_operators_take_arrays_and_numbers_on_either_side(name):
    weft.set_default_device("check")
    apply, a = getattr(operator, f"__{name}__"), weft.asarray(A)
    assert_same(apply(a, 3), apply(A, 3))
    assert_same(apply(3, a), apply(3, A))
    assert isinstance(apply(V, a), weft.Array)
    assert_same(apply(V, a), apply(V, A))


def test_writes_reach_views_but_not_earlier_expressions(device):
    a = weft.asarray([[1, 2], [3, 4]], dtype=weft.int32)
    row, doubled = a[0], a * 2
    a += 10
    a[:, 1] = 0
    weft.add_at(a, (1, [0, 0]), 1)
    assert (row.tolist(), a.tolist()) == ([11, 0], [[11, 0], [15, 0]])
    assert doubled.tolist() == [[2, 4], [6, 8]]


def test_an_expression_is_one_dispatch(device):
    a = weft.asarray(np.ones(100, np.float32), device=device)
    before = device.statistics()["dispatches"]
    result = weft.sqrt(a * a + 3)
    assert device.statistics()["dispatches"] == before
    assert result.tolist() == [2] * 100
    assert (result.device, device.statistics()["dispatches"]) == (device, before + 1)


@pytest.mark.parametrize("dtype", weft.DType)
def test_each_type_converts_and_pickles(dtype):
    x = weft.asarray([[0, 1], [1, 1]], dtype=dtype).T[::-1]
    for same in (x, pickle.loads(pickle.dumps(x)), copy.deepcopy(x)):
        assert (same.dtype, same.tolist()) == (dtype, [[1, 1], [0, 1]])


def test_complex_functions_of_infinities_and_nan_are_those_of_c(device):
    inf, nan, right = weft.inf, weft.nan, weft.pi / 2
    cases = {
        "exp": [((inf, inf), (inf, nan)), ((inf, nan), (inf, nan)), ((-inf, nan), (0, 0))],
        "expm1": [((inf, inf), (inf, nan)), ((-inf, inf), (-1, 0)), ((-inf, nan), (-1, 0))],
        "sinh": [((inf, inf), (inf, nan)), ((inf, nan), (inf, nan)), ((0, inf), (0, nan))],
        "cosh": [((-inf, inf), (inf, nan)), ((inf, nan), (inf, nan)), ((0, inf), (nan, 0))],
        "tanh": [((30, inf), (nan, nan)), ((0, inf), (0, nan)), ((inf, nan), (1, 0))],
        "acos": [((0, nan), (right, nan))],
        "asinh": [((nan, 0), (nan, 0))],
        "atanh": [((0, nan), (0, nan))],
    }
    for name, pairs in cases.items():
        given, expected = np.moveaxis(np.float32(pairs), 1, 0).copy()
        result = getattr(weft, name)(given.view(np.complex64))
        np.testing.assert_array_equal(np.asarray(result).view(np.float32), expected, name)
    assert not weft.signbit(weft.expm1(np.complex64(complex(-0.0, 0))).real)


def test_python_numbers_keep_every_bit():
    assert weft.asarray(2**64 - 1, dtype=weft.uint64).item() == 2**64 - 1
    assert int(weft.asarray(-(2**63))) == -(2**63)
    assert complex(weft.asarray(0.1 + 0.3j)) == 0.1 + 0.3j
    assert [10, 20, 30][weft.asarray(1)] == 20


def test_a_numpy_scalar_has_its_type():
    assert weft.asarray(np.float32(1)).dtype == weft.float32
    assert weft.zeros(np.int64(2)).shape == (2,)


def test_arrays_print():
    assert repr(weft.asarray([1, 2], dtype="int8")) == "Array([1 2], dtype=int8)"
    assert repr(weft.zeros((0, 2))) == "Array([], shape=(0, 2), dtype=float64)"
    assert f"{weft.asarray(0.125):.2f}" == "0.12"


def test_semirings_are_named_or_your_own(device):
    lengths = weft.asarray([[0, 1, 9], [9, 0, 2], [4, 9, 0]], dtype=weft.float32)
    assert weft.matmul(lengths, lengths, semiring="tropical")[0].tolist() == [0, 1, 3]
    widest = weft.Semiring(0, weft.inf, "max(a, b)", "min(a, b)")
    assert weft.matmul(lengths, lengths, semiring=widest)[0].tolist() == [4, 9, 1]


def test_semiring_functions_pass_their_arguments():
    weft.set_default_device("check")
    x, offsets = weft.asarray([3.0, 1.0, 2.0]), [0, 1, 3]
    assert weft.semiring_plus(x, 2, "tropical").tolist() == [2, 1, 2]
    assert weft.semiring_times(x, 2, "tropical").tolist() == [5, 3, 4]
    assert weft.semiring_reduce(x, "max_plus", keepdims=True).tolist() == [3]
    assert weft.semiring_winner(x, "tropical").item() == 1
    assert weft.semiring_scan(x, "tropical", include_initial=True).tolist() == [weft.inf, 3, 1, 1]
    assert weft.segment_reduce(x, offsets, "max").tolist() == [3, 2]
    assert weft.segment_reduce(x, offsets, semiring="tropical").tolist() == [3, 1]
    assert weft.csr_matvec(x, [0, 0, 1], offsets, x, "tropical").tolist() == [6, 3]
    assert weft.csr_matvec_winner(x, [0, 0, 1], offsets, x, "tropical").tolist() == [0, 2]


def test_random_arrays_follow_their_seed():
    weft.set_default_device("check")
    first, second = weft.Random(5), weft.Random(5)
    drawn = first.uniform(50, 2, 3).tolist()
    assert drawn == second.uniform(50, 2, 3).tolist() != second.uniform(50, 2, 3).tolist()
    assert 2 <= min(drawn) < max(drawn) < 3
    assert set(first.integers(50, 1, 3).tolist()) == {1, 2}
    assert abs(float(weft.mean(first.normal(50, 100, 0.1))) - 100) < 0.1


def test_files_agree_with_numpy(tmp_path):
    weft.save(tmp_path / "a.npy", A)
    weft.save_npz(tmp_path / "b.npz", {"v": weft.asarray(V)}, compressed=True)
    assert_same(np.load(tmp_path / "a.npy"), A)
    assert_same(np.load(tmp_path / "b.npz")["v"], V)
    assert_same(weft.load(tmp_path / "a.npy"), A)
    assert_same(weft.load_npz(tmp_path / "b.npz")["v"], V)


def test_a_files_name_is_taken_whole(tmp_path):
    weft.save(tmp_path / "\udcff.npy", V)
    with pytest.raises(ValueError, match="null"):
        weft.save(tmp_path / "a\0.npy", V)
    (saved,) = tmp_path.iterdir()
    assert_same(weft.load(bytes(saved)), V)


def test_threads_share_arrays():
    a = weft.asarray(A)
    with ThreadPoolExecutor(4) as pool:
        sums = list(pool.map(lambda n: int(weft.sum(a + weft.from_dlpack(A * n))), range(200)))
    assert sums == [int(A.sum()) * (n + 1) for n in range(200)]


@pytest.mark.parametrize(
    ("code", "error", "words"),
    [
        ("a + weft.ones(5)", ValueError, r"\(3, 4\).*\(5,\)"),
        ("a[3]", IndexError, "3"),
        ("a[weft.asarray([7])]", IndexError, "7"),
        ("weft.sum(a, axis=2)", weft.AxisError, "axis 2"),
        ("a + 'one'", TypeError, "unsupported operand"),
        ("weft.sin(object())", TypeError, "object"),
        ("(a * 0.5) << 1", TypeError, "f64"),
        ("bool(a)", ValueError, "not one number"),
        ("weft.cumulative_max(a[0] * 1j)", TypeError, "c128"),
        ("weft.searchsorted(a[0] * 1j, 1)", TypeError, "c128"),
        ("len(a[0, 0])", TypeError, "no length"),
        ("hash(a)", TypeError, "unhashable"),
        ("weft.asarray([[1], [2, 3]])", ValueError, "differ in length"),
        ("weft.asarray(300, dtype=weft.uint8)", OverflowError, "300"),
        ("weft.asarray(np.array(['a']))", TypeError, "not numbers"),
        ("weft.asarray([1], copy=False)", ValueError, "copy"),
        ("weft.asarray(looped)", ValueError, "nest"),
        ("weft.zeros(2**50, device='cpu').eval()", MemoryError, "cpu"),
        ("weft.Device('cuda:99')", weft.DeviceError, "cuda:99"),
        ("weft.load('absent.npy')", FileNotFoundError, "absent.npy"),
        ("a.__array_namespace__(api_version='1999.12')", ValueError, "1999.12"),
    ],
)
def test_misuse_raises_the_usual_exception(code, error, words):
    looped = []
    looped.append(looped)
    with pytest.raises(error, match=words):
        eval(code, {"weft": weft, "np": np, "a": weft.asarray(A), "looped": looped})
