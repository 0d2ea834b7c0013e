"""Matrix products and convolution."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from . import _forms
from ._core import Array, call
from ._semirings import SemiringLike
from ._types import Operand

__all__ = ["outer", "matmul", "tensordot", "vecdot", "convolve", "correlate"]

Mode: TypeAlias = Literal["full", "same", "valid"]
Method: TypeAlias = Literal["auto", "direct", "fft"]

outer = _forms.binary("outer", "The product of each element of `x1` with each of `x2`.")


def matmul(
    x1: Operand, x2: Operand, /, *, semiring: SemiringLike | None = None, tf32: bool = False
) -> Array:
    """`x1 @ x2`. `tf32` lets tensor cores round float32 factors to ten bits of fraction."""
    return call("matmul", x1, x2, semiring=semiring, tf32=tf32)


def tensordot(
    x1: Operand, x2: Operand, /, *, axes: int | tuple[Sequence[int], Sequence[int]] = 2
) -> Array:
    """The sum of products over the last axes of `x1` and the first of `x2`, or over given pairs."""
    return call("tensordot", x1, x2, axes)


def vecdot(x1: Operand, x2: Operand, /, *, axis: int = -1) -> Array:
    """The sum of `conj(x1) * x2` along an axis."""
    return call("vecdot", x1, x2, axis=axis)


def convolve(x1: Operand, x2: Operand, /, mode: Mode = "full", *, method: Method = "auto") -> Array:
    """The convolution of two lines, or of two planes."""
    return call("convolve", x1, x2, mode, method)


def correlate(
    x1: Operand, x2: Operand, /, mode: Mode | None = None, *, method: Method = "auto"
) -> Array:
    """The cross-correlation: by default "valid" for lines, and "full" for planes."""
    return call("correlate", x1, x2, mode, method)
