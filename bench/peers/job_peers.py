"""The peer for a streamed map: job_peers.py torch DEVICE stream:BYTES...

It is the plain loop: upload a piece of ordinary memory, add one, and download it to the same place.
cli/bench/peers.hpp describes the output.
"""

import importlib
import sys
import time
from typing import Any

from harness import say, say_time, starting

PEER = "PyTorch loop"
# A piece and its result fill the budget of 2 GiB.
PIECE = 1 << 28


def stream_milliseconds(torch: Any, count: int) -> float:
    values = torch.full((count,), 7, dtype=torch.int32)
    (values[:PIECE].cuda() + 1).cpu()
    start = time.perf_counter()
    for piece in values.split(PIECE):
        piece.copy_(piece.cuda() + 1)
    spent = time.perf_counter() - start
    if not bool((values[::4099] == 8).all()):
        raise RuntimeError("the result is wrong")
    return 1e3 * spent


def main() -> None:
    with starting():
        torch = importlib.import_module("torch")
        torch.cuda.set_device(int(sys.argv[2]))
    say("version", PEER, torch.__version__)
    for request in sys.argv[3:]:
        say_time(PEER, request, stream_milliseconds, torch, int(request.split(":")[1]) // 4)


if __name__ == "__main__":
    main()
