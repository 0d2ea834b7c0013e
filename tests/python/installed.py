"""A newcomer's first program, for a Weft that pip has installed. It needs no other package."""

import sys
from pathlib import Path

import weft

home = Path(weft.__file__).parent
assert "site-packages" in home.parts, home
assert (home / "py.typed").exists() and (home / "_core.pyi").exists()

weft.set_default_device("cpu")
weft.save("a.npy", weft.arange(1000, dtype=weft.float32) % 4)
a = weft.load("a.npy")
assert float(weft.sum((a - 1) ** 2)) == 1500

weft.Kernel("""
var<storage, read_write> x: array<f32>;
var<uniform> gain: f32;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { x[id.x] *= gain; }
""")(a.size, x=a, gain=3)
assert a[:5].tolist() == [0, 3, 6, 9, 0]

# Enough work that it is compiled to machine code, with the wheel's own LLVM.
assert float(weft.sum(weft.ones(1 << 24, dtype=weft.float32) * a[1])) == 3 << 24
loaded = Path("/proc/self/maps").read_text()
assert str(home / "libweft-llvm.so") in loaded and "libLLVM" not in loaded
print(f"Weft {weft.__version__} on Python {sys.version.split()[0]}: {weft.default_device().driver}")
