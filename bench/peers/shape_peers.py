"""Peers for awkward shapes: shape_peers.py LIBRARY DEVICE shape:WORK:ROWSxCOLUMNS:ROWSxCOLUMNS...

LIBRARY is torch, jax or cupy on a GPU, or numpy, cpu_jax or cpu_torch.
"""

import importlib
import math
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import array_peers
import cpu_peers
from array_peers import SAMPLE_STEP, Expression, Library
from harness import BRIEF_BATCH, chosen, median_milliseconds, random_values, say, say_time, starting

OPENERS: dict[str, tuple[str, Callable[[int], Library]]] = {
    "torch": ("torch", array_peers.open_torch),
    "jax": ("jax.numpy", array_peers.open_jax),
    "cupy": ("cupy", array_peers.open_cupy),
    "numpy": ("numpy", lambda ordinal: cpu_peers.open_numpy()),
    "cpu_jax": ("jax.numpy", lambda ordinal: cpu_peers.open_jax()),
    "cpu_torch": ("torch", lambda ordinal: cpu_peers.open_torch()),
}


def expressions(module: str) -> dict[str, Expression]:
    """Each kind of work, as a user of `module` would write it."""
    xp = importlib.import_module(module)

    def softmax(a: Any, b: Any) -> Any:
        terms = xp.exp(a - a.max(1, keepdims=True))
        return terms / terms.sum(1, keepdims=True)

    work = cpu_peers.expressions(xp) | {
        "difference": lambda a, b: a[:, 1:] - a[:, :-1],
        "stepped": lambda a, b: a[:, ::2] * 2,
        "turned": lambda a, b: xp.ascontiguousarray(a.T),
        "add_turned": lambda a, b: a + b.T,
        "sum_turned": lambda a, b: xp.sum(a * b.T),
        "row_argmax": lambda a, b: xp.argmax(a, 1),
        "softmax": softmax,
        "cumsum": lambda a, b: xp.cumsum(a, 1),
        "sort": lambda a, b: xp.sort(a, 1),
    }
    if module == "torch":
        work["turned"] = lambda a, b: a.T.contiguous()
        work["softmax"] = lambda a, b: xp.softmax(a, 1)
        work["sort"] = lambda a, b: xp.sort(a, 1).values
    if module == "jax.numpy":
        work["turned"] = lambda a, b: a.T
        work["softmax"] = lambda a, b: importlib.import_module("jax.nn").softmax(a, 1)
    return work


def parse(request: str) -> tuple[str, list[tuple[int, ...]]]:
    _, work, *shapes = request.split(":")
    return work, [tuple(map(int, shape.split("x"))) for shape in shapes]


def sample(result: Any) -> Any:
    return result.reshape(-1)[::SAMPLE_STEP]


def main() -> None:
    module, opener = chosen(OPENERS, __doc__)
    with starting():
        library = opener(int(sys.argv[2]))
    numpy = importlib.import_module("numpy")
    requests = sys.argv[3:]
    most = max((math.prod(shape) for text in requests for shape in parse(text)[1]), default=0)
    on_host = [random_values(most, seed) for seed in (1, 2)]
    on_device = cache(lambda: [library.upload(values) for values in on_host])

    def operands(flat: list[Any], request: str) -> list[Any]:
        shapes = parse(request)[1]
        return [x[: math.prod(shape)].reshape(shape) for x, shape in zip(flat, shapes, strict=True)]

    def reference(request: str) -> Any:
        wide = (x.astype(numpy.float64) for x in operands(on_host, request))
        return sample(expressions("numpy")[parse(request)[0]](*wide)).copy()

    with ThreadPoolExecutor(4) as pool:
        expected = dict(zip(requests, pool.map(reference, requests), strict=True))

    def time_peer(peer: str, request: str) -> float:
        if peer == "torch.compile":
            # It stops compiling a function that has met more than a few shapes.
            importlib.import_module("torch").compiler.reset()
        function = library.peers[peer](expressions(module)[parse(request)[0]])
        a, b = operands(on_device(), request)
        actual, wanted = library.download(sample(function(a, b))), expected[request]
        # Plain f32 additions of many terms lose this much.
        if not numpy.allclose(actual, wanted, rtol=0, atol=1e-3 * numpy.abs(wanted).max()):
            raise ValueError(f"wrong result: off by {numpy.abs(actual - wanted).max()}")
        return median_milliseconds(lambda: function(a, b), library.wait, BRIEF_BATCH)

    for peer in library.peers:
        say("version", peer, library.version)
        for request in requests:
            say_time(peer, request, time_peer, peer, request)


if __name__ == "__main__":
    main()
