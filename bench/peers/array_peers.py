"""The benchmark's peers in Python: array_peers.py torch|jax|cupy DEVICE WORK:SIZE..."""

import importlib
import math
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from harness import chosen, median_milliseconds, random_values, say, say_time, starting

Expression = Callable[[Any, Any], Any]
AlongAxis = Callable[[Any, int], Any]

MAPS = ("add", "chain", "softmax")
AXIS_SUMS = ("row_sums", "column_sums")
# A map is checked at every this many elements.
SAMPLE_STEP = 1009


def expressions(xp: Any, logsumexp: AlongAxis, softmax: AlongAxis) -> dict[str, Expression]:
    """Each kind of work, in the library `xp`."""
    return {
        "add": lambda a, b: a + b,
        "chain": lambda a, b: xp.sqrt(a * a + b * b) * xp.exp(-a) + xp.sin(b),
        "distance": lambda a, b: xp.sum((a - b) ** 2),
        "row_sums": lambda a, b: xp.sum(a, 1),
        "column_sums": lambda a, b: xp.sum(a, 0),
        "logsumexp": lambda a, b: logsumexp(a + b, 0),
        "softmax": lambda a, b: softmax(a, 1),
        "argmax": lambda a, b: xp.argmax(a),
    }


@dataclass
class Library:
    """One library, set up on the GPU."""

    version: str
    expressions: dict[str, Expression]
    # For each peer's name, what it does to an expression before running it.
    peers: dict[str, Callable[[Expression], Expression]]
    upload: Callable[[Any], Any]
    download: Callable[[Any], Any]
    # Returns once the given result, and all the work before it, is done.
    wait: Callable[[Any], object]


def open_torch(ordinal: int) -> Library:
    torch = importlib.import_module("torch")
    torch.cuda.set_device(ordinal)
    return Library(
        version=str(torch.__version__),
        expressions=expressions(torch, torch.logsumexp, torch.softmax),
        peers={
            "torch.compile": lambda f: torch.compile(f, fullgraph=True, dynamic=False),
            "PyTorch eager": lambda f: f,
        },
        upload=lambda values: torch.from_numpy(values).cuda(),
        download=lambda result: result.cpu().numpy(),
        wait=lambda result: torch.cuda.synchronize(),
    )


def open_jax(ordinal: int) -> Library:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax = importlib.import_module("jax")
    device = jax.devices("gpu")[ordinal]
    return Library(
        version=jax.__version__,
        expressions=expressions(jax.numpy, jax.nn.logsumexp, jax.nn.softmax),
        peers={"jax.jit": jax.jit},
        upload=lambda values: jax.device_put(values, device),
        download=jax.device_get,
        wait=lambda result: result.block_until_ready(),
    )


def open_cupy(ordinal: int) -> Library:
    cupy = importlib.import_module("cupy")
    device = cupy.cuda.Device(ordinal)
    device.use()

    def logsumexp(x: Any, axis: int) -> Any:
        # With no axis named, CuPy can reduce through CUB.
        return importlib.import_module("cupyx.scipy.special").logsumexp(x)

    def softmax(x: Any, axis: int) -> Any:
        return importlib.import_module("cupyx.scipy.special").softmax(x, axis)

    return Library(
        version=cupy.__version__,
        expressions=expressions(cupy, logsumexp, softmax),
        peers={"CuPy": lambda f: f},
        upload=cupy.asarray,
        download=cupy.asnumpy,
        wait=lambda result: device.synchronize(),
    )


def reference(work: str, a: Any, b: Any) -> Any:
    """The result in f64, by NumPy; of a map, its sample."""
    numpy = importlib.import_module("numpy")
    if work in AXIS_SUMS:
        return a.sum(axis=1 if work == "row_sums" else 0, dtype=numpy.float64)
    if work == "distance":
        return numpy.square(a - b).sum(dtype=numpy.float64)
    if work == "logsumexp":
        return numpy.log(numpy.exp(a + b).sum(dtype=numpy.float64))
    if work == "argmax":
        return a.argmax()

    def softmax(x: Any, axis: int) -> Any:
        return numpy.exp(x) / numpy.exp(x).sum(axis, keepdims=True)

    a, b = (x[::SAMPLE_STEP].astype(numpy.float64) for x in (a, b))
    return expressions(numpy, numpy.logaddexp.reduce, softmax)[work](a, b)


def check(work: str, actual: Any, expected: Any) -> None:
    numpy = importlib.import_module("numpy")
    tolerance = 1e-2 if work in AXIS_SUMS else 0 if work == "softmax" else 1e-5
    if numpy.shape(actual) != numpy.shape(expected):
        raise ValueError(f"wrong result: its shape is {numpy.shape(actual)}")
    if not numpy.allclose(actual, expected, rtol=1e-4, atol=tolerance):
        raise ValueError(f"wrong result: off by {numpy.abs(actual - expected).max()}")


def measure(library: Library, request: str) -> None:
    work, size = request.split(":")
    shape = (int(size),) * (2 if work in AXIS_SUMS else 1)
    if work == "softmax":
        shape = (4 * int(size), int(size) // 4)
    on_host = [random_values(math.prod(shape), seed).reshape(shape) for seed in (1, 2)]
    expected = reference(work, *on_host)

    def time_peer(prepare: Callable[[Expression], Expression]) -> float:
        a, b = (library.upload(values) for values in on_host)
        function = prepare(library.expressions[work])
        result = function(a, b)
        check(work, library.download(result[::SAMPLE_STEP] if work in MAPS else result), expected)
        return median_milliseconds(lambda: function(a, b), library.wait)

    for peer, prepare in library.peers.items():
        say_time(peer, request, time_peer, prepare)


def main() -> None:
    opener = chosen({"torch": open_torch, "jax": open_jax, "cupy": open_cupy}, __doc__)
    with starting():
        library = opener(int(sys.argv[2]))
    for peer in library.peers:
        say("version", peer, library.version)
    for request in sys.argv[3:]:
        measure(library, request)


if __name__ == "__main__":
    main()
