"""Peers for transforms and convolution: signal_peers.py cufft|conv2d|numpy.fft DEVICE WORK:SIZE...

The work is fft:LINESxLENGTH, or convolve:SIDExTAPS for two squares. NumPy also takes fft_c128 and
fft_f64, whose lines are real.
"""

import importlib
import sys
from collections.abc import Callable
from typing import Any

from harness import chosen, median_milliseconds, random_values, say, say_time, starting


def check(actual: Any, expected: Any, share: float) -> None:
    error = abs(actual - expected).max() / abs(expected).max()
    if not error < share:
        raise ValueError(f"wrong result: off by {error} of the largest")


def random_lines(lines: int, length: int) -> Any:
    return random_values(2 * lines * length, 1).view("complex64").reshape(lines, length)


def check_last_line(actual: Any, points: Any) -> None:
    numpy = importlib.import_module("numpy")
    check(actual, numpy.fft.fft(points[-1].astype("complex128"))[: len(actual)], 1e-5)


def time_cufft(ordinal: int, work: str, lines: int, length: int) -> float:
    """cuFFT itself, with a plan and an output that are made once."""
    cupy = importlib.import_module("cupy")
    cufft = importlib.import_module("cupy.cuda.cufft")
    device = cupy.cuda.Device(ordinal)
    device.use()
    points = random_lines(lines, length)
    source = cupy.asarray(points)
    result = cupy.empty_like(source)
    plan = cufft.Plan1d(length, cufft.CUFFT_C2C, lines)
    time = median_milliseconds(
        lambda: plan.fft(source, result, cufft.CUFFT_FORWARD), lambda _: device.synchronize()
    )
    check_last_line(result[-1].get(), points)
    return time


def time_numpy(ordinal: int, work: str, lines: int, length: int) -> float:
    numpy = importlib.import_module("numpy")
    points = random_lines(lines, length)
    if work != "fft":
        points = points.astype("complex128") if work == "fft_c128" else points.real.astype("f8")
    transform = numpy.fft.rfft if work == "fft_f64" else numpy.fft.fft
    check_last_line(transform(points)[-1], points)
    return median_milliseconds(lambda: transform(points), lambda _: None)


def time_conv2d(ordinal: int, work: str, side: int, taps: int) -> float:
    """With the fastest algorithm that cuDNN finds, and tf32 left allowed, as it is by default."""
    torch = importlib.import_module("torch")
    torch.cuda.set_device(ordinal)
    torch.backends.cudnn.benchmark = True
    image, weights = (
        torch.from_numpy(random_values(n * n, 1)).reshape(1, 1, n, n) for n in (side, taps)
    )

    def convolve(a: Any, v: Any) -> Any:
        return torch.nn.functional.conv2d(a, v, padding=taps // 2)

    a, v = image.cuda(), weights.cuda()
    expected = convolve(image[:, :, : 4 * taps].double(), weights.double())
    check(convolve(a, v)[:, :, :taps].cpu(), expected[:, :, :taps], 1e-2)
    return median_milliseconds(lambda: convolve(a, v), lambda _: torch.cuda.synchronize())


def cufft_version() -> str:
    return str(importlib.import_module("cupy.cuda.cufft").getVersion())


def version_of(module: str) -> Callable[[], str]:
    return lambda: str(importlib.import_module(module).__version__)


PEERS = {
    "cufft": ("cuFFT", cufft_version, time_cufft),
    "conv2d": ("PyTorch", version_of("torch"), time_conv2d),
    "numpy.fft": ("NumPy", version_of("numpy"), time_numpy),
}


def main() -> None:
    peer, version, measure = chosen(PEERS, __doc__)
    with starting():
        say("version", peer, version())
    for request in sys.argv[3:]:
        work, _, size = request.partition(":")
        say_time(peer, request, measure, int(sys.argv[2]), work, *map(int, size.split("x")))


if __name__ == "__main__":
    main()
