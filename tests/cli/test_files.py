"""`.npy` files that NumPy wrote, and files for NumPy to read."""

import io
import pickle
import resource

import numpy as np
import pytest
from conftest import Weft, assert_agrees

TYPES = ["b1", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16"]
CUBE = np.arange(60).reshape(3, 4, 5) % 7


def bytes_of(array: np.ndarray, version: tuple[int, int] | None = None) -> bytes:
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


@pytest.mark.parametrize("code", TYPES)
def test_foreign_orders_come_back_as_the_bytes_that_numpy_writes(weft: Weft, code: str) -> None:
    weft.evaluate("a", a=np.asfortranarray(CUBE.astype(f">{code}")))
    assert weft.files()["result.npy"] == bytes_of(CUBE.astype(code))


@pytest.mark.parametrize("shape", [(), (1,), (5,), (0,), (2, 0, 3), (1,) * 30])
def test_every_shape_comes_back_as_the_bytes_that_numpy_writes(weft: Weft, shape: tuple) -> None:
    weft.evaluate("a", a=np.full(shape, 2.5, np.float32))
    assert weft.files()["result.npy"] == weft.files()["a.npy"]


@pytest.mark.parametrize("major", [1, 2, 3])
def test_every_format_version_loads(weft: Weft, major: int) -> None:
    weft.write("a.npy", bytes_of(CUBE, (major, 0)))
    assert_agrees(weft.evaluate("a + 1", a="a.npy"), CUBE + 1)


def test_bf16_is_exchanged_with_ml_dtypes(weft: Weft) -> None:
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    array = np.array([1, -0.1, 3e30], bfloat16)
    weft.evaluate("a * 2", a=array)
    assert weft.files()["result.npy"] == bytes_of(array + array)
    assert weft("eval", "a[1]", "a=a.npy").stdout == "-0.1\n"


def test_pipes_work_in_both_directions(weft: Weft) -> None:
    words = ["eval", "a * 2", "a=/dev/stdin", "-o", "/dev/stdout"]
    assert weft(*words, input=bytes_of(CUBE), text=False).stdout == bytes_of(CUBE * 2)


def test_the_output_may_be_an_input(weft: Weft) -> None:
    array = np.arange(20_000, dtype=np.int32)
    weft("eval", "a[::-1]", *weft.values(a=array), "-o", "a.npy")
    assert_agrees(weft.load("a.npy"), array[::-1])


FAULTY = {
    "truncated": bytes_of(CUBE)[:-1],
    "empty": b"",
    "not a .npy": b"1,2,3\n",
    "pickled": bytes_of(np.array([{}], object)),
    "pickle,": pickle.dumps(CUBE),
    "structured": bytes_of(np.zeros(2, [("x", "f4")])),
    "<U3": bytes_of(np.array(["abc"])),
}


@pytest.mark.parametrize("cause", FAULTY)
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(weft: Weft, cause: str) -> None:
    message = weft.refusal("eval", "a", f"a={weft.write('bad.npy', FAULTY[cause])}")
    assert "'bad.npy'" in message
    assert cause in message


@pytest.mark.parametrize("path", ["absent/a.npy", "./"])
def test_an_unusable_path_is_named(weft: Weft, path: str) -> None:
    assert f"'{path}'" in weft.refusal("eval", "a", f"a={path}")
    assert f"'{path}'" in weft.refusal("eval", "1", "-o", path)


def test_a_write_that_fails_midway_leaves_the_old_file(weft: Weft) -> None:
    def limit_file_size() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    values = weft.values(a=np.ones(10_000))
    weft.write("out.npy", "old")
    before = weft.files()
    result = weft("eval", "a", *values, "-o", "out.npy", status=1, preexec_fn=limit_file_size)
    assert "'out.npy'" in result.stderr
    assert weft.files() == before
