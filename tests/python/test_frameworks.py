"""Beside PyTorch, CuPy and JAX. Each test is skipped where its library is not installed."""

import numpy as np
import pytest
from conftest import ROOT, SCALE, assert_same, open_or_skip, python

import weft

# Long enough that work which is not ordered after it would overtake it.
SLEEP_CYCLES = 200_000_000
SLOW_FILL = """
var<storage, read_write> x: array<f32>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  var value = x[id.x];
  for (var i = 0; i < 4000000; i++) { value += 1; }
  x[id.x] = value;
}"""


@pytest.fixture
def cuda():
    return open_or_skip("cuda")


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture(params=["cpu", "cuda"])
def place(request):
    return open_or_skip(request.param)


@pytest.fixture(params=["default stream", "side stream"])
def on_a_stream(request, torch, cuda):
    side = request.param == "side stream"
    with torch.cuda.stream(torch.cuda.Stream() if side else torch.cuda.default_stream()):
        yield
    torch.cuda.synchronize()


@pytest.mark.parametrize("dtype", ["bool", "int8", "int64", "bfloat16", "float32", "complex64"])
def test_pytorch_shares_memory_both_ways(torch, place, dtype):
    theirs = torch.arange(12, device=place.backend).to(getattr(torch, dtype)).reshape(3, 4).T[1:]
    ours = weft.from_dlpack(theirs)
    assert (ours.device, ours.dtype.name, ours.tolist()) == (place, dtype, theirs.tolist())
    back = torch.from_dlpack(ours)
    assert (back.data_ptr(), back.stride()) == (theirs.data_ptr(), theirs.stride())
    assert torch.from_dlpack(ours[::-1]).tolist() == weft.asarray(theirs).tolist()[::-1]


def test_a_kernel_writes_a_tensor_in_place(torch, place):
    x = torch.ones(10, 10, device=place.backend)
    scale = weft.Kernel(SCALE)
    scale(100, x=x, gain=2)
    scale(10, x=x[:, 3], gain=5)
    assert x.sum().item() == 280
    with pytest.raises(BufferError, match="detach"):
        scale(100, x=x.requires_grad_(), gain=2)


def test_a_kernel_is_ordered_with_pytorchs_stream(torch, on_a_stream):
    fill = weft.Kernel(SLOW_FILL)
    for _ in range(2):  # The first round compiles, which hides a race.
        x = torch.zeros(64, device="cuda")
        torch.cuda._sleep(SLEEP_CYCLES)
        x += 5
        fill(64, x=x)
        assert (x - 4_000_000).tolist() == [5] * 64


def test_exchanges_are_ordered_with_pytorchs_stream(torch, cuda, on_a_stream):
    fill = weft.Kernel(SLOW_FILL)
    for _ in range(2):
        x = torch.zeros(64, device="cuda")
        torch.cuda._sleep(SLEEP_CYCLES)
        x += 5
        ours = weft.from_dlpack(x) + 1
        x += 100
        fill(64, x=ours)
        assert (torch.from_dlpack(ours) - 4_000_000).tolist() == [6] * 64


def test_the_autograd_example_agrees_with_pytorch(torch):
    assert "agree" in python(ROOT / "examples/python/autograd.py").stdout


def test_cupy_shares_memory_both_ways_on_its_stream(cuda):
    cupy = pytest.importorskip("cupy")
    fill = weft.Kernel(SLOW_FILL)
    for stream in [cupy.cuda.Stream.null, cupy.cuda.Stream(non_blocking=True)] * 2:
        with stream:
            theirs = cupy.full(64, 5, dtype="float32")
            fill(64, x=theirs)
            assert (theirs - 4_000_000).tolist() == [5] * 64
            assert cupy.from_dlpack(weft.from_dlpack(theirs)).data.ptr == theirs.data.ptr
            ours = weft.asarray(theirs)
            fill(64, x=ours)
            assert (cupy.from_dlpack(ours) - 8_000_000).tolist() == [5] * 64


def test_jax_shares_memory_and_its_arrays_are_not_written(place):
    jax = pytest.importorskip("jax")
    theirs = jax.numpy.arange(64.0, device=jax.devices(place.backend)[0]) * 2
    ours = weft.from_dlpack(theirs)
    assert ours.device == place
    back = jax.numpy.from_dlpack(ours + 1)
    assert back.device == theirs.device
    assert_same(back, np.asarray(theirs) + 1)
    assert_same(weft.asarray(theirs), np.asarray(theirs))
    with pytest.raises(ValueError, match="read-only"):
        weft.Kernel(SCALE)(64, x=theirs, gain=2)
