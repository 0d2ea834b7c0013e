"""`.npz` archives that NumPy wrote, and archives for NumPy to read."""

import io
import struct
import zipfile
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from conftest import Weft, assert_agrees

ARRAYS: dict[str, Any] = {
    "cube": np.asfortranarray(np.arange(60, dtype=">i2").reshape(3, 4, 5)),
    "none": np.zeros((0, 2), np.float32),
    "größe": np.array(2.5 - 1j),
    "noise": np.random.default_rng(1).normal(size=150_001),
}
SAVERS = [np.savez, np.savez_compressed]


def archive(save: Callable[..., None], **arrays: Any) -> bytes:
    file = io.BytesIO()
    save(file, **arrays)
    return file.getvalue()


def zipped(contents: bytes, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as out:
        out.writestr("a.npy", contents)
    return file.getvalue()


@pytest.mark.parametrize("zip64", [False, True])
@pytest.mark.parametrize("save", SAVERS)
def test_each_array_loads_as_numpy_loads_it(
    weft: Weft, monkeypatch: pytest.MonkeyPatch, save: Callable[..., None], zip64: bool
) -> None:
    if zip64:
        monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    contents = archive(save, **ARRAYS)
    assert (b"PK\x06\x06" in contents[-100:]) == zip64
    weft.write("in.npz", contents)
    for name, array in ARRAYS.items():
        assert_agrees(weft.evaluate("a * 2", a=f"in.npz:{name}"), array * 2, ulps=0)
    assert weft.files()["in.npz"] == contents


def test_the_variable_or_being_alone_picks_the_array(weft: Weft) -> None:
    weft.write("two.npz", archive(np.savez, x=[1, 2], y=[30, 40]))
    weft.write("one.npz", archive(np.savez, other=500))
    assert weft("eval", "x + y + z", "x=two.npz", "y=two.npz", "z=one.npz").stdout == "[531 542]\n"
    assert "it holds 'x', 'y'" in weft.refusal("eval", "z", "z=two.npz")
    assert "no array 'w'" in weft.refusal("eval", "z", "z=two.npz:w")


@pytest.mark.parametrize("options", [[], ["--compress"]])
def test_numpy_and_weft_load_a_saved_archive(weft: Weft, options: list[str]) -> None:
    noise = ARRAYS["noise"]
    weft("eval", "(a[::-1], a[:0], a[0] > 0)", *weft.values(a=noise), "-o", "out.npz", *options)
    with zipfile.ZipFile(weft.folder / "out.npz") as saved:
        assert saved.testzip() is None
        assert (saved.infolist()[0].compress_size < noise.nbytes) == bool(options)
    with np.load(weft.folder / "out.npz") as loaded:
        for number, expected in enumerate([noise[::-1], noise[:0], noise[0] > 0]):
            assert_agrees(loaded[f"arr_{number}"], expected, ulps=0)
    assert_agrees(weft.evaluate("a", a="out.npz:arr_0"), noise[::-1], ulps=0)


def npy_of(array: np.ndarray) -> bytes:
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def with_size(contents: bytes, size: int) -> bytes:
    at = contents.rindex(b"PK\x01\x02") + 24
    return contents[:at] + struct.pack("<I", size) + contents[at + 4 :]


PLAIN = npy_of(np.arange(100))
STORED = zipped(PLAIN, zipfile.ZIP_STORED)
FAULTY = {
    "no directory": STORED[:-10],
    "past its end": STORED[:300] + STORED[-22:],
    "checksum": STORED[:400] + b"\xff" + STORED[401:],
    "cannot hold 4000000000": with_size(zipped(PLAIN), 4_000_000_000),
    "ends too soon": with_size(zipped(PLAIN), 2000),
    "holds only 799": zipped(PLAIN[:-1]),
    "pickled": zipped(npy_of(np.array([{}], object))),
    "method is 12": zipped(PLAIN, zipfile.ZIP_BZIP2),
    "no arrays": archive(np.savez),
}


@pytest.mark.parametrize("cause", FAULTY)
def test_a_faulty_archive_is_refused_with_its_name_and_the_cause(weft: Weft, cause: str) -> None:
    message = weft.refusal("eval", "a", f"a={weft.write('bad.npz', FAULTY[cause])}")
    assert "'bad.npz'" in message
    assert cause in message
