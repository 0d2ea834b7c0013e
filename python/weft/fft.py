"""Discrete Fourier transforms of any length: the array API's `fft` extension."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypeAlias

from ._core import Array, call
from ._creation import placed
from ._forms import named
from ._types import Axes, DeviceLike, DTypeLike, Operand

Norm: TypeAlias = Literal["backward", "ortho", "forward"]


class _AlongOne(Protocol):
    def __call__(
        self, x: Operand, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward"
    ) -> Array: ...


class _AlongSeveral(Protocol):
    def __call__(
        self,
        x: Operand,
        /,
        *,
        s: Sequence[int] | None = None,
        axes: Sequence[int] | None = None,
        norm: Norm = "backward",
    ) -> Array: ...


def _along_one(name: str, doc: str) -> _AlongOne:
    def function(
        x: Operand, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward"
    ) -> Array:
        return call(name, x, n, axis, norm)

    return named(function, name, doc, __name__)


def _along_several(name: str, doc: str) -> _AlongSeveral:
    def function(
        x: Operand,
        /,
        *,
        s: Sequence[int] | None = None,
        axes: Sequence[int] | None = None,
        norm: Norm = "backward",
    ) -> Array:
        return call(name, x, s, axes, norm)

    return named(function, name, doc, __name__)


fft = _along_one("fft", "The transform along one axis, cut or padded to `n` points.")
ifft = _along_one("ifft", "The inverse of `fft`.")
rfft = _along_one("rfft", "The first `n // 2 + 1` elements of `fft` of a real array.")
irfft = _along_one("irfft", "The inverse of `rfft`.")
hfft = _along_one("hfft", "The real transform of a Hermitian sequence, from its first half.")
ihfft = _along_one("ihfft", "The inverse of `hfft`.")

fftn = _along_several("fftn", "`fft` along each of several axes.")
ifftn = _along_several("ifftn", "The inverse of `fftn`.")
rfftn = _along_several("rfftn", "`rfft` along the last of the axes, and `fft` along the others.")
irfftn = _along_several("irfftn", "The inverse of `rfftn`.")
fft2 = _along_several("fft2", "`fftn`, by default along the last two axes.")
ifft2 = _along_several("ifft2", "The inverse of `fft2`.")
rfft2 = _along_several("rfft2", "`rfftn`, by default along the last two axes.")
irfft2 = _along_several("irfft2", "The inverse of `rfft2`.")


def fftfreq(
    n: int, /, *, d: float = 1.0, dtype: DTypeLike | None = None, device: DeviceLike | None = None
) -> Array:
    """The frequency of each element of `fft`, for `n` samples that lie `d` apart."""
    return placed(call("fftfreq", n, d, dtype=dtype), device)


def rfftfreq(
    n: int, /, *, d: float = 1.0, dtype: DTypeLike | None = None, device: DeviceLike | None = None
) -> Array:
    """The frequency of each element of `rfft`."""
    return placed(call("rfftfreq", n, d, dtype=dtype), device)


def fftshift(x: Operand, /, *, axes: Axes | None = None) -> Array:
    """A copy with frequency 0 in the middle of each axis."""
    return call("fftshift", x, axes)


def ifftshift(x: Operand, /, *, axes: Axes | None = None) -> Array:
    """The inverse of `fftshift`."""
    return call("ifftshift", x, axes)
