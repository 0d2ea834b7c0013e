"""The area of the Mandelbrot set, from bands that two Dask workers compute.

Kernels and arrays can be pickled, so they travel like any other argument or result.
"""

import os

from distributed import Client, LocalCluster

import weft

SIDE, BANDS = 1024, 16
SPAN = 2.5  # The square from -2 - 1.25i holds the set.

MEMBERSHIP = weft.Kernel("""
var<storage, read_write> inside: array<u32>;
var<uniform> corner: vec2f;
var<uniform> pitch: f32;
var<uniform> size: vec2u;

@compute @workgroup_size(16, 16) fn main(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= size) { return; }
  let c = corner + (vec2f(id.xy) + 0.5) * pitch;
  var z = c;
  for (var i = 0; i < 500 && dot(z, z) <= 4; i++) {
    z = vec2f(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  }
  inside[id.y * size.x + id.x] = u32(dot(z, z) <= 4);
}
""")


def count_rows(kernel: weft.Kernel, band: int) -> tuple[int, weft.Array]:
    """The worker's process, and how many points of each of the band's rows are in the set."""
    size = (SIDE, SIDE // BANDS)
    inside = weft.zeros(size[::-1], dtype=weft.uint32)
    corner = (-2, SPAN * (band / BANDS - 0.5))
    kernel(size, inside=inside, corner=corner, pitch=SPAN / SIDE, size=size)
    return os.getpid(), weft.sum(inside, axis=1).eval()


def main() -> None:
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        futures = [client.submit(count_rows, MEMBERSHIP, band) for band in range(BANDS)]
        processes, rows = zip(*client.gather(futures), strict=True)
    area = int(weft.sum(weft.concat(rows))) * (SPAN / SIDE) ** 2
    print(f"{len(set(processes))} workers found an area of {area:.3f}")


if __name__ == "__main__":
    main()
