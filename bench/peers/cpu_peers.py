"""The CPU's peers for arrays: cpu_peers.py numpy|numexpr|jax|torch DEVICE WORK:SIZE..."""

import importlib
import math
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from array_peers import SAMPLE_STEP, Expression, Library
from harness import chosen, median_milliseconds, random_values, say, say_time, starting

CHAIN = "sqrt(a*a + b*b) * exp(-a) + sin(b)"
MAPS = ("add", "chain", "small_add")


def expressions(xp: Any) -> dict[str, Expression]:
    """Each kind of work, in the library `xp`."""

    def chain(a: Any, b: Any) -> Any:
        return xp.sqrt(a * a + b * b) * xp.exp(-a) + xp.sin(b)

    return {
        "add": lambda a, b: a + b,
        "small_add": lambda a, b: a + b,
        "chain": chain,
        "chain_sum": lambda a, b: xp.sum(chain(a, b)),
        "sum": lambda a, b: xp.sum(a),
        "distance": lambda a, b: xp.sum((a - b) ** 2),
        "row_sums": lambda a, b: xp.sum(a, 1),
        "column_sums": lambda a, b: xp.sum(a, 0),
    }


def on_numpy_arrays(name: str, version: str, work: dict[str, Expression]) -> Library:
    return Library(version, work, {name: lambda f: f}, lambda x: x, lambda x: x, lambda x: None)


def open_numpy() -> Library:
    numpy = importlib.import_module("numpy")
    return on_numpy_arrays("NumPy", numpy.__version__, expressions(numpy))


def open_numexpr() -> Library:
    numexpr = importlib.import_module("numexpr")

    def mapped(text: str) -> Expression:
        return lambda a, b: numexpr.evaluate(text, {"a": a, "b": b})

    # Its own sums use one thread, and add in order, which is both slower and inexact.
    def summed(text: str) -> Expression:
        return lambda a, b: mapped(text)(a, b).sum()

    work = expressions(importlib.import_module("numpy")) | {
        "add": mapped("a + b"),
        "chain": mapped(CHAIN),
        "chain_sum": summed(CHAIN),
        "distance": summed("(a - b)**2"),
    }
    return on_numpy_arrays("numexpr", numexpr.__version__, work)


def open_jax() -> Library:
    os.environ["JAX_PLATFORMS"] = "cpu"
    jax = importlib.import_module("jax")
    return Library(
        version=jax.__version__,
        expressions=expressions(importlib.import_module("jax.numpy")),
        peers={"jax.jit": jax.jit},
        upload=jax.device_put,
        download=jax.device_get,
        wait=lambda result: result.block_until_ready(),
    )


def open_torch() -> Library:
    torch = importlib.import_module("torch")
    return Library(
        version=str(torch.__version__),
        expressions=expressions(torch),
        peers={"torch.compile": lambda f: torch.compile(f, fullgraph=True, dynamic=False)},
        upload=torch.from_numpy,
        download=lambda result: result.numpy(),
        wait=lambda result: None,
    )


def check(work: str, actual: Any, a: Any, b: Any) -> None:
    """Compares a map at a sample of elements, and a sum within what plain f32 additions lose."""
    numpy = importlib.import_module("numpy")
    reference = expressions(numpy)[work]
    if work in MAPS:
        actual = actual[::SAMPLE_STEP]
        expected = reference(*(x[::SAMPLE_STEP].astype(numpy.float64) for x in (a, b)))
    else:
        expected = reference(a, b)
    if not numpy.allclose(actual, expected, rtol=1e-2, atol=1e-5 if work in MAPS else 1e-2):
        raise ValueError(f"wrong result: off by {numpy.abs(actual - expected).max()}")


def time_from_files(a: Any, b: Any) -> float:
    """NumPy's load and compute, without the start of Python."""
    numpy = importlib.import_module("numpy")
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / name for name in ("a.npy", "b.npy")]
        for path, values in zip(paths, (a, b), strict=True):
            numpy.save(path, values)
        chain_sum = expressions(numpy)["chain_sum"]
        return median_milliseconds(lambda: chain_sum(*map(numpy.load, paths)), lambda result: None)


def time_peer(library: Library, peer: str, request: str) -> float:
    work, size = request.split(":")
    shape = (int(size),) * (2 if work.endswith("_sums") else 1)
    on_host = [random_values(math.prod(shape), seed).reshape(shape) for seed in (1, 2)]
    if work == "chain_files":
        return time_from_files(*on_host)
    a, b = (library.upload(values) for values in on_host)
    function = library.peers[peer](library.expressions[work])
    check(work, library.download(function(a, b)), *on_host)
    return median_milliseconds(lambda: function(a, b), library.wait)


def main() -> None:
    openers = {"numpy": open_numpy, "numexpr": open_numexpr, "jax": open_jax, "torch": open_torch}
    opener = chosen(openers, __doc__)
    with starting():
        library = opener()
    for peer in library.peers:
        say("version", peer, library.version)
        for request in sys.argv[3:]:
            say_time(peer, request, time_peer, library, peer, request)


if __name__ == "__main__":
    main()
