"""Exchanging arrays with NumPy, and the DLPack protocol itself."""

import array
import gc
import weakref

import numpy as np
import pytest
from conftest import assert_same

import weft

STANDARD = [dtype.name for dtype in weft.DType if dtype != weft.bfloat16]


@pytest.mark.parametrize("dtype", STANDARD)
def test_a_round_trip_keeps_the_memory(dtype):
    theirs = np.arange(24).astype(dtype).reshape(2, 3, 4).transpose(2, 0, 1)[1:, :, ::2]
    back = np.from_dlpack(weft.from_dlpack(theirs))
    assert_same(back, theirs)
    assert (back.ctypes.data, back.strides) == (theirs.ctypes.data, theirs.strides)


def test_each_side_sees_the_writes_of_the_other():
    theirs = np.zeros(100_000)
    ours = weft.from_dlpack(theirs)
    ours += 1
    assert theirs.sum() == 100_000
    theirs[0] = 5
    assert ours[0].item() == 5

    ours = weft.arange(4.0)
    theirs = np.from_dlpack(ours)
    ours *= 2
    theirs[0] = 7
    assert ours.tolist() == theirs.tolist() == [7, 2, 4, 6]


def test_an_expression_keeps_the_values_that_it_was_given():
    theirs = np.ones(3)
    shared, copied = weft.from_dlpack(theirs) + 1, weft.asarray(theirs) + 1
    theirs[:] = 9
    assert shared.tolist() == copied.tolist() == [2, 2, 2]


def test_a_lazy_import_fuses():
    ours = weft.from_dlpack(np.ones(3), lazy=True)
    before = ours.device.statistics()["dispatches"]
    assert ((ours + 1) * 3 - ours).tolist() == [5, 5, 5]
    assert ours.device.statistics()["dispatches"] == before + 1


def test_memory_lives_as_long_as_either_side_needs_it():
    theirs = np.arange(5.0)
    alive = weakref.ref(theirs)
    ours = weft.from_dlpack(theirs)
    capsule = ours.__dlpack__()
    back = np.from_dlpack(ours)
    del theirs, ours
    gc.collect()
    assert alive() is not None and back.tolist() == [0, 1, 2, 3, 4]
    del back, capsule
    weft.default_device().wait()
    assert alive() is None


def test_read_only_memory_stays_so():
    theirs = np.arange(3.0)
    theirs.flags.writeable = False
    ours = weft.from_dlpack(theirs)
    with pytest.raises(ValueError, match="read-only"):
        ours[0] = 1
    assert not np.from_dlpack(ours).flags.writeable
    assert theirs.tolist() == [0, 1, 2]


def test_copies_are_made_when_asked_for_or_needed():
    theirs = np.arange(3.0)
    weft.from_dlpack(theirs, copy=True)[0] = 9
    ours = weft.asarray(theirs)
    np.from_dlpack(ours, copy=True)[0] = 9
    np.asarray(ours)[0] = 9
    assert ours.tolist() == theirs.tolist() == [0, 1, 2]
    assert np.from_dlpack(ours[::-1]).tolist() == [2, 1, 0]


def test_numpy_takes_an_array_from_any_device(device):
    ours = weft.arange(4, dtype=weft.int32, device=device) + 1
    assert_same(np.from_dlpack(ours, device="cpu"), np.int32([1, 2, 3, 4]))
    assert ours.device == device
    if device.backend != "cpu":
        with pytest.raises(BufferError):
            np.from_dlpack(ours.pin(device), device="cpu", copy=False)


def test_a_copy_on_another_device_leaves_its_source_alone(device):
    source = (weft.ones(3, device=device) + 1).eval()
    moved = source.to_device("check")
    assert (source.device, moved.device, moved.tolist()) == (device, weft.Device("check"), [2] * 3)


def test_a_producer_from_before_version_1_is_taken():
    class Old:
        def __dlpack__(self, stream=None):
            return np.arange(3).__dlpack__()

        def __dlpack_device__(self):
            return 1, 0

    assert weft.from_dlpack(Old()).tolist() == weft.asarray(Old()).tolist() == [0, 1, 2]
    with pytest.raises(AttributeError, match="list"):
        weft.from_dlpack([1])


@pytest.mark.parametrize(
    "theirs",
    [
        array.array("h", [1, -2]),
        memoryview(b"ab"),
        np.arange(6).reshape(2, 3)[::-1, ::-2],
        np.broadcast_to(np.float16(2), (2, 2)),
        np.frombuffer(bytes(range(9)), np.int32, offset=1),
        np.empty((0, 3), np.complex64),
    ],
)
def test_asarray_copies_any_buffer(theirs):
    assert_same(weft.asarray(theirs), np.asarray(theirs))


def test_asarray_takes_the_other_byte_order():
    assert weft.asarray(np.arange(3, dtype=">i4")).tolist() == [0, 1, 2]


def test_numpys_bfloat16_goes_both_ways():
    theirs = np.array([1.5, -3, 256], pytest.importorskip("ml_dtypes").bfloat16)[::-1]
    ours = weft.asarray(theirs)
    assert (ours.dtype, ours.tolist()) == (weft.bfloat16, [256, -3, 1.5])
    assert np.asarray(ours).tobytes() == theirs.tobytes()
