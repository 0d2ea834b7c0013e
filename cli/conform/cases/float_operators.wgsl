// The operations that IEEE 754 defines exactly, on every pair of edge values and on random ones.
// groups: 32
// types: floats
// a: T[2048] left
// b: T[2048] right
// dst: T[2048,22]
var<storage> a: array<T>;
var<storage> b: array<T>;
var<storage, read_write> dst: array<array<T, 22>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let x = a[id.x];
  let y = b[id.x];
  // Either zero may be the lesser of the two, so the sign of a zero is dropped there.
  let least = min(x, y);
  let most = max(x, y);
  dst[id.x] = array(
    x + y, x - y, x * y, x / y, x % y, -x, abs(x), sqrt(x),
    floor(x), ceil(x), round(x), trunc(x), select(least, 0, least == 0), select(most, 0, most == 0),
    T(x == y), T(x != y), T(x < y), T(x <= y), T(x > y), T(x >= y), T(!(x < y)), step(x, y));
}
