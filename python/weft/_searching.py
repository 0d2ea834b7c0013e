"""Gathering, scattering, searching, sorting and sets."""

from typing import Any, Literal, NamedTuple

from . import _forms
from ._core import Array, call
from ._types import Operand

__all__ = [
    "argmin", "argmax", "count_nonzero", "unique_values", "UniqueAll", "UniqueCounts",
    "UniqueInverse", "unique_all", "unique_counts", "unique_inverse", "isin", "nonzero", "take",
    "take_along_axis", "add_at", "sort", "argsort", "searchsorted",
]  # fmt: skip

argmin = _forms.reduction("argmin", "The index of the first least element, or of the first NaN.")
argmax = _forms.reduction("argmax", "The index of the first greatest element, or of the first NaN.")
count_nonzero = _forms.reduction("count_nonzero", "The number of elements that are not zero.")
unique_values = _forms.unary("unique_values", "The distinct elements, in rising order.")


class UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple):
    values: Array
    counts: Array


class UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array


def unique_all(x: Operand, /) -> UniqueAll:
    """The distinct elements, their first positions, each element's index in them, and counts."""
    return UniqueAll(*call("unique_all", x))


def unique_counts(x: Operand, /) -> UniqueCounts:
    """The distinct elements, and how often each occurs."""
    return UniqueCounts(*call("unique_counts", x))


def unique_inverse(x: Operand, /) -> UniqueInverse:
    """The distinct elements, and each element's index in them."""
    return UniqueInverse(*call("unique_inverse", x))


def isin(x1: Operand, x2: Operand, /, *, invert: bool = False) -> Array:
    """Whether each element of `x1` is among those of `x2`."""
    return call("isin", x1, x2, invert=invert)


def nonzero(x: Operand, /) -> tuple[Array, ...]:
    """For each axis, the indices of the elements that are not zero. It waits for their count."""
    return call("nonzero", x)


def take(
    x: Operand,
    indices: Operand,
    /,
    *,
    axis: int | None = None,
    mode: Literal["raise", "wrap", "clip"] = "raise",
) -> Array:
    """The slices at `indices` along an axis. Only the mode "raise" waits for the indices."""
    return call("take", x, indices, axis, mode=mode)


def take_along_axis(x: Operand, indices: Operand, /, *, axis: int = -1) -> Array:
    """For each line along `axis`, the elements at the same line of `indices`."""
    return call("take_along_axis", x, indices, axis)


def add_at(x: Array, key: Any, values: Operand, /) -> None:
    """`x[key] += values`, as often as an index occurs."""
    if not isinstance(x, Array):
        raise TypeError(f"add_at: a {type(x).__name__} would be copied; use from_dlpack")
    call("add_at", x, key, values)


def sort(x: Operand, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """The elements in order along an axis, with NaN as the greatest. Every sort is stable."""
    return call("sort", x, axis, descending=descending, stable=stable)


def argsort(
    x: Operand, /, *, axis: int = -1, descending: bool = False, stable: bool = True
) -> Array:
    """The indices that sort `x` along an axis."""
    return call("argsort", x, axis, descending=descending, stable=stable)


def searchsorted(
    x1: Operand,
    x2: Operand,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: Operand | None = None,
) -> Array:
    """For each of `x2`, the index at which it would keep `x1` in order."""
    return call("searchsorted", x1, x2, side, sorter)
