// An `override const` is a constant expression, and an `override alias` has its default type.
// groups: 1
// overrides: N=4 scale=2.5
// src: f32 1 2 3 4 5 6 7 8
// dst: f32 25 65
override alias Real = f32;
override const N = 2;
override const scale: Real = 1;
override const twice = 2 * N;
const_assert twice == 2 * N;
var<storage> src: array<Real>;
var<storage, read_write> dst: array<Real>;

@compute @workgroup_size(twice / N)
fn main(@builtin(local_invocation_index) i: u32) {
  let run: array<Real, N> = loadRun<N>(&src, i);
  for (var k = 0; k < N; k++) { dst[i] += scale * run[k]; }
}
