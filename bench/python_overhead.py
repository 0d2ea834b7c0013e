"""What Weft costs from Python: the import, and the host's time for small cached operations.

Each operation is on 1,024 floats, and is queued 1,000 times with no wait. The figure is the median
of 21 such rounds, which alternate among the libraries. On a GPU the peers are CuPy and PyTorch, and
otherwise NumPy.
"""

import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from typing import Any

import numpy

import weft

COUNT, CALLS, ROUNDS = 1024, 1000, 21
OPERATIONS = ("a + b", "a * 2.0", "xp.exp(a)", "xp.sum(a)", "xp.sqrt(a * a + b * b)")
WGSL = """
var<storage, read_write> x: array<f32>;
var<uniform> gain: f32;
@compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) { x[id.x] *= gain; }
"""
CUDA = """
extern "C" __global__ void scale(float* x, float gain) {
  x[blockIdx.x * 256 + threadIdx.x] *= gain;
}
"""
Calls = dict[str, Callable[[], Any]]


def import_milliseconds() -> float:
    code = "import time; t = time.perf_counter(); import weft; print(time.perf_counter() - t)"
    runs = [subprocess.check_output([sys.executable, "-c", code]) for _ in range(9)]
    return 1e3 * statistics.median(map(float, runs))


def report(row: str, calls: Calls, wait: Callable[[], object]) -> None:
    rounds: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(ROUNDS):
        for name, call in calls.items():
            wait()
            rounds[name].append(timeit.timeit(call, number=CALLS, timer=time.perf_counter))
    figures = (f"{name} {1e6 * statistics.median(all) / CALLS:.2f}" for name, all in rounds.items())
    print(f"{row:26} µs: {', '.join(figures)}")


def operation_calls(text: str, libraries: dict[str, tuple[Any, Any]]) -> Calls:
    """The operation in each library, checked against NumPy. Weft's is evaluated each time."""
    a, b = numpy.random.default_rng(0).random((2, COUNT), dtype=numpy.float32)
    expected = eval(text, {"xp": numpy, "a": a, "b": b})
    calls = {}
    for name, (xp, device) in libraries.items():
        where = {} if device is None else {"device": device}
        scope = {"xp": xp, "a": xp.asarray(a, **where), "b": xp.asarray(b, **where)}
        calls[name] = eval(f"lambda: ({text}).eval()" if xp is weft else f"lambda: {text}", scope)
        numpy.testing.assert_allclose(calls[name]().tolist(), expected, rtol=1e-5)
    return calls


def kernel_calls(cupy: Any, torch: Any) -> dict[str, Calls]:
    kernel, raw = weft.Kernel(WGSL), cupy.RawKernel(CUDA, "scale")
    ours = weft.ones(COUNT, dtype=weft.float32, device="cuda")
    theirs, tensor = cupy.ones(COUNT, "float32"), torch.ones(COUNT, device="cuda")
    gain, grid, block = numpy.float32(1), (COUNT // 256,), (256,)
    return {
        "a kernel": {
            "Weft": lambda: kernel(COUNT, x=ours, gain=1.0),
            "CuPy": lambda: raw(grid, block, (theirs, gain)),
        },
        "a kernel on a tensor": {
            "Weft": lambda: kernel(COUNT, x=tensor, gain=1.0),
            "CuPy": lambda: raw(grid, block, (cupy.from_dlpack(tensor), gain)),
        },
    }


def main() -> None:
    print(f"import weft: {import_milliseconds():.1f} ms")
    device = weft.default_device()
    print(device.name)
    if device.backend != "cuda":
        libraries = {"Weft": (weft, device), "NumPy": (numpy, None)}
        for text in OPERATIONS:
            report(text, operation_calls(text, libraries), device.wait)
        return

    import cupy
    import torch

    def wait() -> None:
        device.wait()
        torch.cuda.synchronize()

    on_gpu = {"Weft": (weft, device), "CuPy": (cupy, None), "PyTorch": (torch, "cuda")}
    for text in OPERATIONS:
        report(text, operation_calls(text, on_gpu), wait)
    for row, calls in kernel_calls(cupy, torch).items():
        report(row, calls, wait)


if __name__ == "__main__":
    main()
