"""Reductions, scans and statistics."""

from . import _forms
from ._core import Array, call
from ._types import Axes, DTypeLike, Operand

__all__ = [
    "min", "max", "any", "all", "mean", "logsumexp", "cumulative_sum", "cumulative_prod",
    "cumulative_min", "cumulative_max", "sum", "prod", "var", "std", "softmax", "log_softmax",
    "diff", "histogram", "bincount",
]  # fmt: skip

min = _forms.reduction("min", "The least element, or NaN if any is.")
max = _forms.reduction("max", "The greatest element, or NaN if any is.")
any = _forms.reduction("any", "Whether any element is nonzero.")
all = _forms.reduction("all", "Whether every element is nonzero.")
mean = _forms.reduction("mean", "The mean.")
logsumexp = _forms.reduction("logsumexp", "`log(sum(exp(x)))`, in one pass and without overflow.")

cumulative_sum = _forms.scan("cumulative_sum", "The running sums.")
cumulative_prod = _forms.scan("cumulative_prod", "The running products.")
cumulative_min = _forms.scan("cumulative_min", "The least element so far.")
cumulative_max = _forms.scan("cumulative_max", "The greatest element so far.")


def sum(
    x: Operand,
    /,
    *,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    keepdims: bool = False,
) -> Array:
    """The sum. Booleans and integers are summed in 64 bits."""
    return call("sum", x, axis, dtype, keepdims=keepdims)


def prod(
    x: Operand,
    /,
    *,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    keepdims: bool = False,
) -> Array:
    """The product. Booleans and integers are multiplied in 64 bits."""
    return call("prod", x, axis, dtype, keepdims=keepdims)


def var(
    x: Operand, /, *, axis: Axes | None = None, correction: float = 0.0, keepdims: bool = False
) -> Array:
    """The variance; `correction` is taken from the count before dividing."""
    return call("var", x, axis, correction=correction, keepdims=keepdims)


def std(
    x: Operand, /, *, axis: Axes | None = None, correction: float = 0.0, keepdims: bool = False
) -> Array:
    """The square root of `var`."""
    return call("std", x, axis, correction=correction, keepdims=keepdims)


def softmax(x: Operand, /, *, axis: Axes | None = None) -> Array:
    """`exp(x) / sum(exp(x))`, without overflow; by default over all axes."""
    return call("softmax", x, axis)


def log_softmax(x: Operand, /, *, axis: Axes | None = None) -> Array:
    """The logarithm of `softmax`, without underflow."""
    return call("log_softmax", x, axis)


def diff(
    x: Operand,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: Operand | None = None,
    append: Operand | None = None,
) -> Array:
    """The differences between neighbours, taken `n` times."""
    return call("diff", x, n, axis, prepend, append)


def histogram(
    x: Operand,
    /,
    bins: int | Operand = 10,
    *,
    range: tuple[float, float] | None = None,
    density: bool = False,
    weights: Operand | None = None,
) -> tuple[Array, Array]:
    """The counts and the edges of a number of equal bins, or of the bins between given edges."""
    return call("histogram", x, bins, range, density, weights)


def bincount(x: Operand, /, *, weights: Operand | None = None, minlength: int = 0) -> Array:
    """How often each integer from 0 to the greatest occurs."""
    return call("bincount", x, weights, minlength)
