// Every integer operator, on every pair of edge values and on random ones.
// groups: 32
// types: integers
// a: T[2048] left
// b: T[2048] right
// dst: T[2048,24]
var<storage> a: array<T>;
var<storage> b: array<T>;
var<storage, read_write> dst: array<array<T, 24>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let x = a[id.x];
  let y = b[id.x];
  dst[id.x] = array(
    x + y, x - y, x * y, x / y, x % y, x & y, x | y, x ^ y,
    ~x, x << u32(y), x >> u32(y), abs(x), min(x, y), max(x, y), select(x, y, x < y), T(x == y),
    T(x != y), T(x < y), T(x <= y), T(x > y), T(x >= y), (x + y) / 3, (x * y) >> 1u, x % 7);
}
