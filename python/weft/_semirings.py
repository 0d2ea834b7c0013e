"""Sums and products in a semiring: of elements, along axes, in segments and of sparse matrices."""

from typing import Literal, NamedTuple, TypeAlias

from ._core import Array, call
from ._types import Axes, Operand

__all__ = [
    "Semiring", "semiring_plus", "semiring_times", "semiring_reduce", "semiring_winner",
    "semiring_scan", "segment_reduce", "csr_matvec", "csr_matvec_winner",
]  # fmt: skip


class Semiring(NamedTuple):
    """Your own semiring. `plus` and `times` are WGSL expressions in `a` and `b`."""

    zero: float
    one: float
    plus: str
    times: str


SemiringLike: TypeAlias = (
    Semiring | Literal["probability", "tropical", "max_plus", "log", "negated_log"]
)
SegmentOp: TypeAlias = Literal["sum", "prod", "mean", "min", "max", "logsumexp", "argmin", "argmax"]


def semiring_plus(x1: Operand, x2: Operand, /, semiring: SemiringLike) -> Array:
    """The semiring's sum, element by element."""
    return call("semiring_plus", x1, x2, semiring)


def semiring_times(x1: Operand, x2: Operand, /, semiring: SemiringLike) -> Array:
    """The semiring's product, element by element."""
    return call("semiring_times", x1, x2, semiring)


def semiring_reduce(
    x: Operand, /, semiring: SemiringLike, *, axis: Axes | None = None, keepdims: bool = False
) -> Array:
    """The semiring's sum along axes."""
    return call("semiring_reduce", x, semiring, axis, keepdims=keepdims)


def semiring_winner(x: Operand, /, semiring: SemiringLike, *, axis: int | None = None) -> Array:
    """In "tropical" or "max_plus", the index of the first element that is the sum."""
    return call("semiring_winner", x, semiring, axis)


def semiring_scan(
    x: Operand, /, semiring: SemiringLike, *, axis: int | None = None, include_initial: bool = False
) -> Array:
    """The semiring's running sums."""
    return call("semiring_scan", x, semiring, axis, include_initial=include_initial)


def segment_reduce(
    x: Operand,
    offsets: Operand,
    /,
    op: SegmentOp | None = None,
    *,
    axis: int = 0,
    semiring: SemiringLike | None = None,
) -> Array:
    """Reduce each part from `offsets[i]` up to `offsets[i + 1]`; by default to its sum."""
    return call("segment_reduce", x, offsets, op, axis, semiring=semiring)


def csr_matvec(
    data: Operand,
    indices: Operand,
    indptr: Operand,
    x: Operand,
    /,
    semiring: SemiringLike = "probability",
) -> Array:
    """The product of a matrix in SciPy's compressed rows, and a vector or each column of `x`."""
    return call("csr_matvec", data, indices, indptr, x, semiring)


def csr_matvec_winner(
    data: Operand, indices: Operand, indptr: Operand, x: Operand, /, semiring: SemiringLike
) -> Array:
    """For each element of `csr_matvec`, the position in `data` of the entry that gave it."""
    return call("csr_matvec_winner", data, indices, indptr, x, semiring)
