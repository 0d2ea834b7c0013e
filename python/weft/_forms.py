"""The signatures that many functions share."""

from typing import Protocol, TypeVar

from ._core import Array, call
from ._types import Axes, DTypeLike, Operand

_Function = TypeVar("_Function")


class Unary(Protocol):
    def __call__(self, x: Operand, /) -> Array: ...


class Binary(Protocol):
    def __call__(self, x1: Operand, x2: Operand, /) -> Array: ...


class Reduction(Protocol):
    def __call__(
        self, x: Operand, /, *, axis: Axes | None = None, keepdims: bool = False
    ) -> Array: ...


class Scan(Protocol):
    def __call__(
        self,
        x: Operand,
        /,
        *,
        axis: int | None = None,
        dtype: DTypeLike | None = None,
        include_initial: bool = False,
    ) -> Array: ...


def named(function: _Function, name: str, doc: str, module: str = "weft") -> _Function:
    """Make `function` look, to `help` and to `pickle`, as if `module` defined it."""
    given = {"__name__": name, "__qualname__": name, "__doc__": doc, "__module__": module}
    for attribute, value in given.items():
        setattr(function, attribute, value)
    return function


def unary(name: str, doc: str) -> Unary:
    def function(x: Operand, /) -> Array:
        return call(name, x)

    return named(function, name, doc)


def binary(name: str, doc: str) -> Binary:
    def function(x1: Operand, x2: Operand, /) -> Array:
        return call(name, x1, x2)

    return named(function, name, doc)


def reduction(name: str, doc: str) -> Reduction:
    def function(x: Operand, /, *, axis: Axes | None = None, keepdims: bool = False) -> Array:
        return call(name, x, axis, keepdims=keepdims)

    return named(function, name, doc)


def scan(name: str, doc: str) -> Scan:
    def function(
        x: Operand,
        /,
        *,
        axis: int | None = None,
        dtype: DTypeLike | None = None,
        include_initial: bool = False,
    ) -> Array:
        return call(name, x, axis, dtype, include_initial=include_initial)

    return named(function, name, doc)
