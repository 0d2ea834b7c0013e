"""More than 2^32 elements. These need WEFT_FULL_TESTS, a GPU of 48 GB, and 20 GB of disk."""

import os

import numpy as np
import pytest
from conftest import DEVICE, Weft

pytestmark = pytest.mark.skipif(
    not (os.environ.get("WEFT_FULL_TESTS") and DEVICE.startswith(("cuda", "vulkan"))),
    reason="needs WEFT_FULL_TESTS and a GPU as WEFT_DEVICE",
)

COUNT = 2**32 + 1024
PEAK, LATER = 2**32 + 5, 2**32 + 1000
MAKE = f"a = zeros({COUNT}, u8); a[7] = 1; a[{2**31 + 3}] = 2; a[{PEAK}] = 9; a[{LATER}] = 9; "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "[argmax(a), argmin(9 - a), argmax(a[::-1]), argmax(a[:2**32]), count_nonzero(a)]",
            [PEAK, PEAK, COUNT - 1 - LATER, 2**31 + 3, 4],
        ),
        ("argmax(a.reshape(-1, 4), axis=0)", [LATER // 4, PEAK // 4, 0, 2**29]),
        (f"a[[7, {PEAK}, -24, -1]]", [1, 9, 9, 0]),
        ("roll(a, 30)[[6, 37]]", [9, 1]),
        ("concatenate([a, a[7:8]])[[-25, -1]]", [9, 1]),
        ("histogram(a, 3, (0, 9))[0]", [COUNT - 2, 0, 2]),
        (f"cumsum(a, dtype=u32)[[{PEAK - 1}, {PEAK}, -1]]", [3, 12, 21]),
        ("flatnonzero(a)", [7, 2**31 + 3, PEAK, LATER]),
    ],
)
def test_indices_are_right(weft: Weft, text: str, expected: list[int]) -> None:
    assert weft.evaluate(MAKE + text).tolist() == expected


@pytest.mark.parametrize("output", [["a.npy"], ["a.npz"], ["a.npz", "--compress"]], ids="".join)
def test_files_come_back_whole(weft: Weft, output: list[str]) -> None:
    weft("eval", MAKE + "a", "-o", *output)
    found = weft.evaluate("[argmax(a), a[-24], count_nonzero(a), a.size]", a=output[0])
    assert found.tolist() == [PEAK, 9, 4, COUNT]
    if len(output) == 1:
        path = weft.folder / output[0]
        saved = np.load(path, mmap_mode="r") if path.suffix == ".npy" else np.load(path)["arr_0"]
        assert (saved.shape, saved[PEAK], saved[-1]) == ((COUNT,), 9, 0)
    (weft.folder / output[0]).unlink()
