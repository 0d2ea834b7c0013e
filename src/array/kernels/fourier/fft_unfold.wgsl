// Turns the transform of a real sequence's pairs into the first half of the sequence's own, in
// place. The array is (outer, half + 1, inner), and an invocation does two mirrored positions.
//
// From the prelude: LAST_AXIS, which says that `inner` is 1.

struct Params {
  sign: Real,  // of the results' imaginary parts
  root_bits: u32,
  count: Index,  // of invocations
  half: Index,
  inner: Index,
}

var<uniform> params: Params;
var<storage, read_write> output: array<Complex>;

const GROUP = 128;

@compute @workgroup_size(GROUP)
fn fft_unfold(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let id = Index(group.x) * GROUP + Index(lane);
  if id >= params.count {
    return;
  }
  let inner = select(params.inner, 1, LAST_AXIS);
  let positions = params.half / 2 + 1;
  let row = id / inner;
  let low = row % positions;
  let high = params.half - low;
  let start = row / positions * (params.half + 1) * inner + id % inner;

  let results =
      unfolded(output[start + low * inner], output[start + select(high, 0, low == 0) * inner], low);
  output[start + low * inner] = scaled(results[0], Complex(1, params.sign));
  output[start + high * inner] = scaled(results[1], Complex(1, params.sign));
}
