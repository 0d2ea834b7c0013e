"""The kernels of opencl_kernels.cl: opencl_peer.py pocl|opencl DEVICE WORK:SIZE...

`pocl` runs them on PoCL's CPU device, and `opencl` on the device with the name DEVICE.
"""

import importlib
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import chosen, median_milliseconds, random_values, say, say_time, starting


@dataclass
class Launch:
    """A kernel's arguments, which are its inputs, its output and a size, and what it must give."""

    inputs: list[Any]
    output: Any
    grid: tuple[int, ...]
    group: tuple[int, ...]
    sample: Any  # An index into the output.
    expected: Any


def launch_of(work: str, size: int) -> Launch:
    numpy = importlib.import_module("numpy")
    if work == "nbody":
        bodies = random_values(4 * size, 1).reshape(size, 4)
        apart = bodies[:, :3].astype(numpy.float64) - bodies[7, :3]
        pull = (bodies[:, 3] * ((apart**2).sum(axis=1) + 0.01) ** -1.5) @ apart
        return Launch([bodies], numpy.zeros_like(bodies), (size,), (256,), (7, slice(3)), pull)
    if work == "histogram":
        values = random_values(size, 1)
        counts = numpy.bincount(((values + 1) * 128).astype(numpy.uint8), minlength=256)
        return Launch([values], numpy.zeros(256, numpy.uint32), (size // 128,), (256,), ..., counts)
    square = numpy.zeros((size, size), numpy.float32)
    if work == "mandelbrot":
        # A corner escapes at once, and -0.5 never does.
        sample = ([0, size // 2], [0, size // 2])
        return Launch([], square, (size, size), (16, 16), sample, [1, 256])
    a = random_values(size * size, 1).reshape(size, size)
    if work == "stencil":
        row = 0.2 * (a[4:7, 1:-1].sum(axis=0) + a[5, :-2] + a[5, 2:])
        return Launch([a], square, (size, size), (32, 8), (5, slice(1, -1)), row)
    b = random_values(size * size, 2).reshape(size, size)
    return Launch([a, b], square, (size, size), (16, 16), 5, a[5] @ b)


def time_kernel(cl: Any, queue: Any, program: Any, request: str) -> float:
    numpy = importlib.import_module("numpy")
    work, size = request.split(":")
    launch = launch_of(work, int(size))
    buffers = [
        cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
        for values in (*launch.inputs, launch.output)
    ]
    kernel = cl.Kernel(program, work)
    kernel.set_args(*buffers, numpy.uint32(size))

    def run() -> Any:
        return cl.enqueue_nd_range_kernel(queue, kernel, launch.grid, launch.group)

    run()
    cl.enqueue_copy(queue, launch.output, buffers[-1])
    if not numpy.allclose(launch.output[launch.sample], launch.expected, rtol=1e-3, atol=1e-3):
        raise ValueError("wrong result")
    return median_milliseconds(run, lambda event: queue.finish())


def find_device(cl: Any, kind: str, name: str) -> Any:
    platforms = {each.name: each for each in cl.get_platforms()}
    if kind == "pocl":
        return platforms["Portable Computing Language"].get_devices(cl.device_type.CPU)[0]
    return {each.name: each for one in platforms.values() for each in one.get_devices()}[name]


def main() -> None:
    peer = chosen({"pocl": "PoCL", "opencl": "OpenCL C"}, __doc__)
    with starting():
        cl = importlib.import_module("pyopencl")
        device = find_device(cl, *sys.argv[1:3])
        queue = cl.CommandQueue(cl.Context([device]))
        source = Path(__file__).with_name("opencl_kernels.cl").read_text()
        program = cl.Program(queue.context, source).build()
    say("version", peer, device.platform.version)
    for request in sys.argv[3:]:
        say_time(peer, request, time_kernel, cl, queue, program, request)


if __name__ == "__main__":
    main()
