"""Weft: lazy arrays, WGSL kernels and batch jobs, on any GPU or the CPU.

This module is an array API namespace.
"""

# ruff: noqa: F403
from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi

from . import _libraries
from . import fft as fft
from ._core import Array as Array
from ._core import AxisError as AxisError
from ._core import CompileError as CompileError
from ._core import Device as Device
from ._core import DeviceError as DeviceError
from ._core import DType as DType
from ._core import ElementwiseFunction as ElementwiseFunction
from ._core import Executor as Executor
from ._core import Kernel as Kernel
from ._core import KernelFault as KernelFault
from ._core import __version__ as __version__
from ._core import absent_backends as absent_backends
from ._core import allow_vendor_libraries as allow_vendor_libraries
from ._core import default_device as default_device
from ._core import devices as devices
from ._core import set_default_device as set_default_device
from ._core import set_thread_count as set_thread_count
from ._core import thread_count as thread_count
from ._creation import *
from ._dtypes import *
from ._elementwise import *
from ._files import *
from ._jobs import *
from ._manipulation import *
from ._products import *
from ._random import *
from ._searching import *
from ._semirings import *
from ._statistics import *

__array_api_version__ = "2025.12"

newaxis = None

bool = DType.bool
int8 = DType.int8
int16 = DType.int16
int32 = DType.int32
int64 = DType.int64
uint8 = DType.uint8
uint16 = DType.uint16
uint32 = DType.uint32
uint64 = DType.uint64
float16 = DType.float16
bfloat16 = DType.bfloat16
float32 = DType.float32
float64 = DType.float64
complex64 = DType.complex64
complex128 = DType.complex128

# For `help`. Type checkers would misread an assignment of a list that is computed.
globals()["__all__"] = [name for name in dir() if not name.startswith("_")]

_libraries.register_libraries()
