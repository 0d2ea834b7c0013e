"""What the peers in Python share.

cli/bench/peers.hpp describes their output, and cli/bench/timing.hpp the method.
"""

import importlib
import math
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

Choice = TypeVar("Choice")

# The milliseconds of a batch.
USUAL_BATCH = 100
BRIEF_BATCH = 20


@cache
def random_values(count: int, seed: int) -> Any:
    """f32 values from -1 up to 1."""
    numpy = importlib.import_module("numpy")
    values = numpy.random.default_rng(seed).random(count, dtype=numpy.float32)
    values *= 2
    values -= 1
    return values


def median_milliseconds(
    call: Callable[[], Any], wait: Callable[[Any], object], length: int = USUAL_BATCH
) -> float:
    def batch(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls - 1):
            call()
        wait(call())
        return (time.perf_counter() - start) * 1000 / calls

    batch(2)
    calls = min(math.ceil(length / batch(2)), 1000)
    return statistics.median(batch(calls) for _ in range(7))


def say(*fields: object) -> None:
    print("\t".join(" ".join(str(field).split())[:400] for field in fields), flush=True)


def chosen(choices: Mapping[str, Choice], usage: str | None) -> Choice:
    """What the program's first argument names. The device must follow it."""
    if len(sys.argv) < 3 or sys.argv[1] not in choices:
        print(usage, file=sys.stderr)
        sys.exit(2)
    return choices[sys.argv[1]]


@contextmanager
def starting() -> Iterator[None]:
    """A failure inside ends the program, which says that its peers are absent."""
    try:
        yield
    except Exception as error:
        say("absent", f"{type(error).__name__}: {error}")
        sys.exit(1)


def say_time(peer: str, request: str, milliseconds: Callable[..., float], *arguments: Any) -> None:
    """Reports `milliseconds(*arguments)` or its failure, which does not stop the next peer."""
    try:
        say("time", peer, request, milliseconds(*arguments))
    except Exception as error:
        say("error", peer, request, f"{type(error).__name__}: {error}")
