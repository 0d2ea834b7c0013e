// The tables of Bluestein's method: the chirp exp(-pi i n^2 / length), and its conjugate for n from
// 1 - length to length - 1, wrapped round `points` elements.

struct Params {
  root_bits: u32,
  length: Index,
  points: Index,
}

var<uniform> params: Params;
var<storage, read_write> chirp: array<Complex>;
var<storage, read_write> wrapped: array<Complex>;

// n^2 modulo m, in two steps so that nothing overflows while m is below 2^42.
fn square_modulo(n: u64, m: u64) -> u64 {
  return (((n * (n >> 21) % m) << 21) + n * (n & 0x1fffff)) % m;
}

const GROUP = 128;

@compute @workgroup_size(GROUP)
fn fft_chirp(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let id = Index(group.x) * GROUP + Index(lane);
  if id >= params.points {
    return;
  }
  let n = min(id, params.points - id);
  var value = Complex();
  if n < params.length {
    value = root(Index(square_modulo(u64(n), 2 * u64(params.length))));
  }
  wrapped[id] = conjugate(value);
  if id < params.length {
    chirp[id] = value;
  }
}
