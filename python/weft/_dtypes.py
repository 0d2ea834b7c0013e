"""Facts about types, and the array API's description of this namespace."""

from typing import NamedTuple

from ._core import Array, Device, DType, call, default_device, devices, max_dimensions
from ._types import DeviceLike, DTypeLike, Operand

__all__ = [
    "FloatInfo", "IntegerInfo", "finfo", "iinfo", "can_cast", "isdtype", "result_type",
    "NamespaceInfo", "__array_namespace_info__",
]  # fmt: skip


class FloatInfo(NamedTuple):
    """The limits of a float type."""

    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


class IntegerInfo(NamedTuple):
    """The limits of an integer type."""

    bits: int
    max: int
    min: int
    dtype: DType


def finfo(type: DTypeLike | Array, /) -> FloatInfo:
    """The limits of a float type, or of the parts of a complex one."""
    return FloatInfo(*call("finfo", type))


def iinfo(type: DTypeLike | Array, /) -> IntegerInfo:
    """The limits of an integer type."""
    return IntegerInfo(*call("iinfo", type))


def can_cast(from_: DTypeLike | Array, to: DTypeLike, /) -> bool:
    """Whether `from_` promotes to `to`."""
    return call("can_cast", from_, to)


def isdtype(dtype: DTypeLike, kind: DType | str | tuple[DType | str, ...]) -> bool:
    """Whether `dtype` is of a kind, such as "integral" or "real floating", or of any of several."""
    return call("isdtype", dtype, kind)


def result_type(*arrays_and_dtypes: Operand | DTypeLike) -> DType:
    """The type in which the arguments meet."""
    return call("result_type", *arrays_and_dtypes)


class NamespaceInfo:
    """What the array API lets a program ask about a namespace."""

    def capabilities(self) -> dict[str, bool | int]:
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": max_dimensions,
        }

    def default_device(self) -> Device:
        return default_device()

    def devices(self) -> tuple[Device, ...]:
        return devices()

    def default_dtypes(self, *, device: DeviceLike | None = None) -> dict[str, DType]:
        return {
            "real floating": DType.float64,
            "complex floating": DType.complex128,
            "integral": DType.int64,
            "indexing": DType.int64,
        }

    def dtypes(
        self, *, device: DeviceLike | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """The standard's types, which the 16-bit floats are not among, that a device supports."""
        where = default_device() if device is None else Device(str(device))
        return {
            dtype.name: dtype
            for dtype in DType
            if dtype not in (DType.float16, DType.bfloat16)
            and where.supports(dtype)
            and (kind is None or isdtype(dtype, kind))
        }


def __array_namespace_info__() -> NamespaceInfo:
    """The array API's description of this namespace."""
    return NamespaceInfo()
