// Operators act on each component, and mix vectors with scalars.
// groups: 4
// types: integers
// a: T[1024] left
// b: T[1024] right
// dst: T[256,48]
var<storage> a: array<vec4<T>>;
var<storage> b: array<vec4<T>>;
var<storage, read_write> dst: array<array<vec4<T>, 12>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let x = a[id.x];
  let y = b[id.x];
  dst[id.x] = array(
    x + y, x * y.x, x.w - y, x / y, x % y.z, ~x ^ y, x << vec4u(y), x >> vec4u(y),
    select(x, y, x > y), select(x, y.wzyx, x.x < y.y), vec4(min(x.xy, y.zw), max(x.zw, y.xy)),
    vec4(vec3<T>(x.xyz == y.xyz), T(any(x < y)) + T(all(x != y))));
}
