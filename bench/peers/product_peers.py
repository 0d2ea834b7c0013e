"""The peers for matrix products: product_peers.py torch|jax|numpy DEVICE WORK:SIZE..."""

import importlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from array_peers import Expression, open_jax
from harness import chosen, median_milliseconds, random_values, say, say_time, starting

# The rows of a result that are checked.
SAMPLE = slice(None, None, 509)
# For each kind of work, NumPy's or PyTorch's type, and the error allowed over the largest result.
KINDS = {
    "f32": ("float32", 1e-5),
    "f64": ("float64", 1e-12),
    "f16": ("float16", 2e-3),
    "bf16": ("bfloat16", 2e-2),
    "tf32": ("float32", 2e-3),
    "relu": ("float16", 2e-3),
    "tropical": ("float32", 1e-6),
}


@dataclass
class Library:
    """One library, set up on its device."""

    version: str
    # The ways in which it does a kind of work, by the peer's name.
    peers: Callable[[str], dict[str, Expression]]
    upload: Callable[[Any, str], Any]
    download: Callable[[Any], Any]
    wait: Callable[[Any], object]


def with_torch(ordinal: int) -> Library:
    torch = importlib.import_module("torch")
    torch.cuda.set_device(ordinal)

    def compiled(expression: Expression) -> Any:
        return torch.compile(expression, fullgraph=True, dynamic=False)

    def peers(kind: str) -> dict[str, Expression]:
        torch.backends.cuda.matmul.allow_tf32 = kind == "tf32"
        if kind == "tropical":
            return {"torch.compile": compiled(lambda a, b: (a[:, :, None] + b).amin(1))}
        if kind == "relu":
            return {"cuBLASLt": lambda a, b: torch._addmm_activation(b[0], a, b)}
        return {"cuBLAS": torch.matmul}

    return Library(
        version=f"PyTorch {torch.__version__}",
        peers=peers,
        upload=lambda values, dtype: torch.from_numpy(values).cuda().to(getattr(torch, dtype)),
        download=lambda result: result.double().cpu().numpy(),
        wait=lambda result: torch.cuda.synchronize(),
    )


def with_jax(ordinal: int) -> Library:
    jax = open_jax(ordinal)
    jit = jax.peers["jax.jit"]
    return Library(
        version=jax.version,
        peers=lambda kind: {"jax.jit": jit(lambda a, b: (a[:, :, None] + b).min(1))},
        upload=lambda values, dtype: jax.upload(values),
        download=jax.download,
        wait=jax.wait,
    )


def with_numpy(ordinal: int) -> Library:
    numpy = importlib.import_module("numpy")
    blas = numpy.show_config(mode="dicts")["Build Dependencies"]["blas"]
    if "openblas" not in blas["name"]:
        raise ValueError(f"NumPy was built with {blas['name']}, not OpenBLAS")
    return Library(
        version=f"{blas['version']}, in NumPy {numpy.__version__}",
        peers=lambda kind: {"OpenBLAS": numpy.matmul},
        upload=lambda values, dtype: values.astype(dtype),
        download=lambda result: result,
        wait=lambda result: None,
    )


def check(kind: str, actual: Any, a: Any, b: Any) -> None:
    """Compares some rows of a result with those of `a` times `b` in f64."""
    numpy = importlib.import_module("numpy")
    a, b = a.astype(numpy.float64), b.astype(numpy.float64)
    if kind == "tropical":
        expected = numpy.array([(row[:, None] + b).min(0) for row in a])
    else:
        expected = numpy.maximum(a @ b + b[0], 0) if kind == "relu" else a @ b
    error = numpy.abs(actual - expected).max()
    if not error <= KINDS[kind][1] * numpy.abs(expected).max():
        raise ValueError(f"wrong result: off by {error}")


def measure(library: Library, request: str) -> None:
    kind, size = request.removeprefix("product_").split(":")
    side = int(size)
    on_host = (random_values(side * side, seed).reshape(side, side) for seed in (1, 2))
    a, b = (library.upload(values, KINDS[kind][0]) for values in on_host)

    def time_peer(function: Expression) -> float:
        check(kind, *map(library.download, (function(a, b)[SAMPLE], a[SAMPLE], b)))
        return median_milliseconds(lambda: function(a, b), library.wait)

    for peer, function in library.peers(kind).items():
        say("version", peer, library.version)
        say_time(peer, request, time_peer, function)


def main() -> None:
    opener = chosen({"torch": with_torch, "jax": with_jax, "numpy": with_numpy}, __doc__)
    with starting():
        library = opener(int(sys.argv[2]))
    for request in sys.argv[3:]:
        measure(library, request)


if __name__ == "__main__":
    main()
