"""Tells Weft where the libraries are that came with this wheel, or with NVIDIA's."""

import os
import sys

from . import _core

# CUDA 13's wheels share one folder, and CUDA 12's have one each.
_NVIDIA_PACKAGES = ("cu13", "cuda_nvrtc", "cublas", "cufft")


def register_libraries() -> None:
    """Add the folders; nothing is loaded until it is needed."""
    _core.add_library_folder(os.path.dirname(_core.__file__))
    for entry in sys.path:
        root = os.path.join(entry, "nvidia")
        if not os.path.isabs(root) or not os.path.isdir(root):
            continue
        for package in _NVIDIA_PACKAGES:
            if os.path.isdir(folder := os.path.join(root, package, "lib")):
                _core.add_library_folder(folder)
