"""The peer for a streamed map: job_peers.py torch DEVICE stream:BYTES...

It is the plain loop: upload a piece of ordinary memory, add one, and download it to the same place.
cli/bench/peers.hpp describes the output.
"""

import importlib
import sys
import time
from typing import Any

from array_peers import say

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
    try:
        torch = importlib.import_module("torch")
        torch.cuda.set_device(int(sys.argv[2]))
    except Exception as error:
        say("absent", str(error))
        return
    say("version", PEER, torch.__version__)
    for work in sys.argv[3:]:
        try:
            say("time", PEER, work, str(stream_milliseconds(torch, int(work.split(":")[1]) // 4)))
        except RuntimeError as error:
            say("error", PEER, work, str(error))


if __name__ == "__main__":
    main()
