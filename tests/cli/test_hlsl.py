"""What `weft compile --to hlsl` prints works outside Weft: glslang compiles it for Vulkan."""

import subprocess

import numpy as np
import pytest
from conftest import Weft

KERNELS = {
    "control": """
        fn steps(start: u32) -> u32 {
          var count = 0u;
          for (var n = start % 100 + 1; n > 1; count++) {
            switch n % 2 { case 0: { n /= 2; continue; } default: {} }
            n = 3 * n + 1;
          }
          return count;
        }
        fn value(i: u32) -> u32 { return steps(src[i]) + src[i] / (i % 3) + src[i % 64]; }""",
    "composites": """
        struct Pair { low: vec3u, list: array<u32, 4> }
        const primes = array(2u, 3u, 5u, 7u);
        fn bump(pair: ptr<function, Pair>, i: u32) { pair.list[i % 4] += pair.low[i % 3]; }
        fn value(i: u32) -> u32 {
          var pair = Pair(vec3u(src[i], 1, 2), primes);
          bump(&pair, i);
          return pair.list[src[i] % 4] * primes[i % 4];
        }""",
    "widths": """
        fn value(i: u32) -> u32 {
          let wide = (u64(src[i]) << 20u) * u64(src[63 - i]) / u64(i + 3);
          return u32(wide >> 17u) + u32(i8(src[i]) >> 2u) + u32(f32(wide) * 0x1p-40);
        }""",
    "workgroup": """
        var<workgroup> tile: array<u32, 64>;
        var<workgroup> most: atomic<u32>;
        fn value(i: u32) -> u32 {
          tile[i] = src[i];
          atomicMax(&most, src[i]);
          workgroupBarrier();
          return tile[63 - i] + atomicLoad(&most) + workgroupAdd(src[i]);
        }""",
}
# The lengths are fixed, since glslang gives the size of a byte address buffer in words.
FRAME = """
@group(0) @binding(0) var<storage> src: array<u32, 64>;
@group(0) @binding(1) var<storage, read_write> dst: array<u32, 64>;
@compute @workgroup_size(64) fn each(@builtin(local_invocation_index) i: u32) { dst[i] = value(i); }
"""


@pytest.mark.parametrize("each_device", ["vulkan"], indirect=True)
@pytest.mark.parametrize("kernel", KERNELS)
def test_hlsl_computes_what_its_source_does(weft: Weft, each_device: str, kernel: str) -> None:
    weft.values(src=np.random.default_rng(1).integers(0, 1 << 32, 64, np.uint32))
    weft("compile", weft.write("k.wgsl", KERNELS[kernel] + FRAME), "--to", "hlsl", "-o", "k.hlsl")
    glslang = "glslangValidator -D -V -S comp -e each_ k.hlsl -o k.spv"
    subprocess.run(glslang.split(), cwd=weft.folder, check=True)
    for file, end, device in [("k.wgsl", "", "check"), ("k.spv", "_", each_device)]:
        values = [f"src{end}=src.npy", f"dst{end}=u32[64]", "--out", f"dst{end}={device}.npy"]
        weft("run", file, *values, "--groups", "1", "--device", device)
    assert weft.load("check.npy").any()
    np.testing.assert_array_equal(weft.load("vulkan.npy"), weft.load("check.npy"))
