"""NumPy's .npy and .npz files."""

from collections.abc import Mapping

from . import _core
from ._core import Array
from ._creation import asarray
from ._types import Operand, Path

__all__ = ["load", "save", "load_npz", "save_npz"]


def load(path: Path) -> Array:
    """The array in a .npy file, which is mapped privately; or the only one in an archive."""
    return _core.load(path)


def save(path: Path, x: Operand) -> None:
    """Write a .npy file, which appears whole or not at all."""
    _core.save(path, asarray(x))


def load_npz(path: Path) -> dict[str, Array]:
    """Every array in an archive."""
    return _core.load_npz(path)


def save_npz(path: Path, arrays: Mapping[str, Operand], *, compressed: bool = False) -> None:
    """Write an archive, which appears whole or not at all."""
    _core.save_npz(path, {name: asarray(x) for name, x in arrays.items()}, compressed)
