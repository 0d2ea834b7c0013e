"""Seeded random arrays."""

from ._core import Array, call
from ._types import DTypeLike, Shape

__all__ = ["Random"]


class Random:
    """Lazy random arrays with the same bits on every device. Each call is one draw.

    They are not the numbers that NumPy draws, and are not for cryptography.
    """

    def __init__(self, seed: int, draw: int = 0) -> None:
        self.seed = seed
        self.draw = draw

    def _next(self, name: str, *arguments: object) -> Array:
        result = call(name, *arguments, seed=self.seed, draw=self.draw)
        self.draw += 1
        return result

    def uniform(
        self, shape: Shape, low: float = 0.0, high: float = 1.0, *, dtype: DTypeLike | None = None
    ) -> Array:
        """Floats from `low` up to `high`."""
        return self._next("uniform", low, high, shape, dtype)

    def normal(
        self,
        shape: Shape,
        mean: float = 0.0,
        deviation: float = 1.0,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """Floats from a normal distribution."""
        return self._next("normal", mean, deviation, shape, dtype)

    def integers(
        self, shape: Shape, low: int, high: int, *, dtype: DTypeLike | None = None
    ) -> Array:
        """Integers from `low` up to `high`, which is not included."""
        return self._next("integers", low, high, shape, dtype)
