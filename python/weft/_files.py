"""NumPy's .npy and .npz files."""

from collections.abc import Mapping
from os import fspath

from . import _core
from ._core import Array
from ._creation import asarray
from ._types import Operand, Path

__all__ = ["load", "save", "load_npz", "save_npz"]


def load(path: Path) -> Array:
    """The array in a .npy file, which is mapped privately; or the only one in an archive."""
    return _core.load(fspath(path))


def save(path: Path, x: Operand) -> None:
    """Write a .npy file, which appears whole or not at all."""
    _core.save(fspath(path), asarray(x))


def load_npz(path: Path) -> dict[str, Array]:
    """Every array in an archive."""
    return _core.load_npz(fspath(path))


def save_npz(path: Path, arrays: Mapping[str, Operand], *, compressed: bool = False) -> None:
    """Write an archive, which appears whole or not at all."""
    _core.save_npz(fspath(path), {name: asarray(x) for name, x in arrays.items()}, compressed)
