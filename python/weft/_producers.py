"""What DLPack leaves unsaid about other libraries' arrays. None of them is imported here."""

import sys
from typing import Any


def _is_instance(array: object, module: str, name: str) -> bool:
    return isinstance(array, getattr(sys.modules.get(module), name, ()))


def current_stream(array: Any, device: int) -> tuple[int, object] | None:
    """The CUDA stream on which the array's library now works, and what keeps that alive."""
    if _is_instance(array, "torch", "Tensor"):
        stream = sys.modules["torch"].cuda.current_stream(device)
        return stream.cuda_stream, stream
    if _is_instance(array, "cupy", "ndarray"):
        stream = sys.modules["cupy"].cuda.get_current_stream(device)
        return stream.ptr, stream
    return None


def is_immutable(array: object) -> bool:
    """Whether the array's library relies on its elements never changing."""
    return _is_instance(array, "jax", "Array")
