"""The names that annotations use."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, Protocol, TypeAlias

from ._core import Array, Device, DType


class SupportsDLPack(Protocol):
    """An array of any library."""

    def __dlpack__(self, *, stream: Any = None) -> Any: ...


class NumPyDType(Protocol):
    """A `numpy.dtype`."""

    @property
    def isnative(self) -> bool: ...


Operand: TypeAlias = Array | SupportsDLPack | complex | Sequence[Any]
DTypeLike: TypeAlias = DType | NumPyDType | str | type
DeviceLike: TypeAlias = Device | str
Shape: TypeAlias = int | Sequence[int]
Axes: TypeAlias = int | Sequence[int]
Path: TypeAlias = str | bytes | PathLike[str]
