"""Making arrays. Without a `dtype`, floats are float64. A `device` pins the result there."""

from typing import Any, Literal

from ._core import Array, Device, call, import_dlpack, literal, to_dtype, unusual_device
from ._types import DeviceLike, DTypeLike, Operand, Shape, SupportsDLPack

__all__ = [
    "asarray", "from_dlpack", "astype", "arange", "linspace", "eye", "full", "zeros", "ones",
    "empty", "full_like", "zeros_like", "ones_like", "empty_like", "meshgrid", "tril", "triu",
]  # fmt: skip


def placed(new: Array, device: DeviceLike | None) -> Array:
    return new if device is None else new.pin(device)


def _converted(
    x: Array, dtype: DTypeLike | None, device: DeviceLike | None, copy: bool | None
) -> Array:
    retyped = dtype is not None and to_dtype(dtype) != x.dtype
    if copy or (retyped and copy is None):
        return placed(call("astype", x, x.dtype if dtype is None else dtype), device)
    if retyped:
        raise ValueError(f"an array of {x.dtype} cannot become {dtype} without a copy")
    if device is None:
        return x
    if copy is False and x.device != Device(str(device)):
        raise ValueError(f"an array on {x.device} cannot reach {device} without a copy")
    return x.pin(device) if copy is False else x.to_device(device)


def asarray(
    obj: Any,
    /,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
    copy: bool | None = None,
) -> Array:
    """An array from numbers, nested lists, a buffer, or any library's array.

    Another library's array is copied, so that expressions on it can be lazy and can run anywhere.
    `copy=False` shares it instead, as `from_dlpack` does.
    """
    if isinstance(obj, Array):
        return _converted(obj, dtype, device, copy)
    if copy is not False:
        return placed(literal(obj, dtype), device)
    if not hasattr(obj, "__dlpack__"):
        raise ValueError(f"asarray: a {type(obj).__name__} cannot become an array without a copy")
    return _converted(import_dlpack(obj, False), dtype, device, False)


def from_dlpack(
    x: SupportsDLPack,
    /,
    *,
    device: DeviceLike | None = None,
    copy: bool | None = None,
    lazy: bool = False,
) -> Array:
    """An array that shares the memory of another library's.

    Each operation on it runs at once, since its owner may change it. With `lazy`, operations fuse,
    and you promise not to change it until they are evaluated.
    """
    return _converted(x if isinstance(x, Array) else import_dlpack(x, lazy), None, device, copy)


def astype(
    x: Operand, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike | None = None
) -> Array:
    """The elements in another type. Integers wrap; a float is truncated and saturates."""
    return _converted(asarray(x), dtype, device, copy or None)


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """`start`, `start + step` and so on before `stop`; with one bound, from 0."""
    return placed(call("arange", start, stop, step, dtype), device)


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
    endpoint: bool = True,
) -> Array:
    """`num` evenly spaced numbers."""
    return placed(call("linspace", start, stop, num, endpoint, dtype=dtype), device)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """A matrix of zeros, with ones on diagonal `k`."""
    return placed(call("eye", n_rows, n_cols, k, dtype), device)


def full(
    shape: Shape,
    fill_value: Operand,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """An array with one value in every element."""
    return placed(call("full", shape, fill_value, dtype), device)


def zeros(
    shape: Shape, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None
) -> Array:
    """An array of zeros."""
    return placed(call("zeros", shape, dtype), device)


def ones(
    shape: Shape, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None
) -> Array:
    """An array of ones."""
    return placed(call("ones", shape, dtype), device)


def empty(
    shape: Shape, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None
) -> Array:
    """An array that is meant to be written."""
    return placed(call("empty", shape, dtype), device)


def _like(name: str, model: Operand, device: DeviceLike | None, *arguments: object) -> Array:
    x = asarray(model)
    # Only an unusual device is worth a pin, which ends fusion.
    return placed(call(name, x, *arguments), unusual_device(x) if device is None else device)


def full_like(
    x: Operand,
    /,
    fill_value: Operand,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """One value in every element, with the shape, type and device of `x`."""
    return _like("full_like", x, device, fill_value, dtype)


def zeros_like(
    x: Operand, /, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None
) -> Array:
    """Zeros, with the shape, type and device of `x`."""
    return _like("zeros_like", x, device, dtype)


def ones_like(
    x: Operand, /, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None
) -> Array:
    """Ones, with the shape, type and device of `x`."""
    return _like("ones_like", x, device, dtype)


def empty_like(
    x: Operand, /, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None
) -> Array:
    """An array that is meant to be written, with the shape, type and device of `x`."""
    return _like("empty_like", x, device, dtype)


def meshgrid(*arrays: Operand, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    """For each vector, its coordinate at every point of the grid that they span."""
    return call("meshgrid", *arrays, indexing=indexing)


def tril(x: Operand, /, *, k: int = 0) -> Array:
    """`x` with zeros above diagonal `k` of its last two axes."""
    return call("tril", x, k)


def triu(x: Operand, /, *, k: int = 0) -> Array:
    """`x` with zeros below diagonal `k` of its last two axes."""
    return call("triu", x, k)
