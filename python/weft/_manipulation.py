"""Rearranging and joining arrays."""

from collections.abc import Sequence

from ._core import Array, call
from ._types import Axes, Operand, Shape

__all__ = [
    "copy", "reshape", "broadcast_to", "broadcast_arrays", "broadcast_shapes", "expand_dims",
    "squeeze", "flip", "moveaxis", "permute_dims", "matrix_transpose", "diagonal", "unstack",
    "concat", "stack", "roll", "repeat", "tile",
]  # fmt: skip


def copy(x: Operand, /) -> Array:
    """A contiguous array with elements of its own."""
    return call("copy", x)


def reshape(x: Operand, /, shape: Shape, *, copy: bool | None = None) -> Array:
    """The elements in C order under another shape: a view, where strides can describe it."""
    return call("reshape", x, shape, copy=copy)


def broadcast_to(x: Operand, /, shape: Shape) -> Array:
    """A view of `x`, repeated to fill `shape`."""
    return call("broadcast_to", x, shape)


def broadcast_arrays(*arrays: Operand) -> tuple[Array, ...]:
    """Views of the arrays in their common shape."""
    return call("broadcast_arrays", *arrays)


def broadcast_shapes(*shapes: Shape) -> tuple[int, ...]:
    """The shape that all of `shapes` broadcast to."""
    return call("broadcast_shapes", *shapes)


def expand_dims(x: Operand, /, axis: Axes = 0) -> Array:
    """A view with new axes of length 1, at these places in the result."""
    return call("expand_dims", x, axis)


def squeeze(x: Operand, /, axis: Axes | None = None) -> Array:
    """A view without these axes, which have length 1; by default without all that do."""
    return call("squeeze", x, axis)


def flip(x: Operand, /, *, axis: Axes | None = None) -> Array:
    """A view in reverse order along these axes."""
    return call("flip", x, axis)


def moveaxis(x: Operand, source: Axes, destination: Axes, /) -> Array:
    """A view with some axes moved; the others keep their order."""
    return call("moveaxis", x, source, destination)


def permute_dims(x: Operand, /, axes: Sequence[int]) -> Array:
    """A view whose axis i is axis `axes[i]` of `x`."""
    return call("permute_dims", x, axes)


def matrix_transpose(x: Operand, /) -> Array:
    """A view with the last two axes exchanged."""
    return call("matrix_transpose", x)


def diagonal(x: Operand, /, *, offset: int = 0) -> Array:
    """A view of one diagonal of the last two axes."""
    return call("diagonal", x, offset, -2, -1)


def unstack(x: Operand, /, *, axis: int = 0) -> tuple[Array, ...]:
    """A view for each position along `axis`."""
    return call("unstack", x, axis=axis)


def concat(arrays: Sequence[Operand], /, *, axis: int | None = 0) -> Array:
    """The arrays end to end along `axis`; None flattens them first."""
    return call("concat", arrays, axis)


def stack(arrays: Sequence[Operand], /, *, axis: int = 0) -> Array:
    """Arrays of one shape, along a new axis."""
    return call("stack", arrays, axis)


def roll(x: Operand, /, shift: Shape, *, axis: Axes | None = None) -> Array:
    """The elements moved round the ends of these axes; by default in C order."""
    return call("roll", x, shift, axis)


def repeat(x: Operand, repeats: int | Operand, /, *, axis: int | None = None) -> Array:
    """Each element several times in a row."""
    return call("repeat", x, repeats, axis)


def tile(x: Operand, repetitions: Shape, /) -> Array:
    """All of `x`, several times along each axis."""
    return call("tile", x, repetitions)
