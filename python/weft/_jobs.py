"""Work for an `Executor`, and its reports."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

from ._core import Array, Kernel
from ._types import DTypeLike, Shape

__all__ = ["Output", "Batch", "Job", "DeviceReport", "Fallback", "JobReport"]


class Output:
    """A batch's buffer that starts as zeros on the device, and comes back to `Job.decode`."""

    def __init__(self, shape: Shape, dtype: DTypeLike) -> None:
        self.shape = shape
        self.dtype = dtype


class Batch:
    """A call of a kernel for the executor to make. An array that the kernel writes comes back."""

    def __init__(self, kernel: Kernel, threads: Shape, /, **variables: Any) -> None:
        self.kernel = kernel
        self.threads = threads
        self.variables = variables


class Job(ABC):
    """Many items, which an executor takes in batches.

    The methods are called from several threads, and again for the items of a batch that failed.
    """

    #: Whether all items have the same bytes, so that planning asks for one only.
    uniform: bool = False
    #: What each batch needs whatever its items are, such as a table.
    shared_bytes: int = 0

    @abstractmethod
    def __len__(self) -> int:
        """The number of items."""

    @abstractmethod
    def item_bytes(self, index: int) -> tuple[int, int]:
        """The device memory that one item adds to a batch, for inputs and for outputs."""

    @abstractmethod
    def encode(self, span: range) -> Batch:
        """The work for these items."""

    @abstractmethod
    def decode(self, span: range, outputs: dict[str, Array]) -> Iterable[Any]:
        """One result for each of these items, from the variables that the kernel wrote."""

    def cpu_fallback(self, span: range) -> Iterable[Any] | None:
        """The same results, computed in Python. None runs the kernel on the CPU instead."""
        return None


class DeviceReport(NamedTuple):
    """What one device did for a job."""

    device: str
    batches: int
    items: int
    splits: int
    peak_bytes: int


class Fallback(NamedTuple):
    """A batch that one device failed, and that went to another."""

    span: range
    device: str
    phase: str
    cause: str


class JobReport(NamedTuple):
    """A job's outputs in the order of its items, and how it ran."""

    outputs: Any
    path: str
    items: int
    milliseconds: float
    devices: list[DeviceReport]
    fallbacks: list[Fallback]
    text: str
