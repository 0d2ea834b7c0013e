// The functions on the bits of integers, with offsets and counts past the width.
// groups: 32
// types: integers
// a: T[2048] left
// b: T[2048] right
// dst: T[2048,10]
var<storage> a: array<T>;
var<storage> b: array<T>;
var<storage, read_write> dst: array<array<T, 10>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let x = a[id.x];
  let y = b[id.x];
  let offset = id.x % 67u;
  let count = id.x / 7u % 69u;
  dst[id.x] = array(
    countOneBits(x), countLeadingZeros(x), countTrailingZeros(x), reverseBits(x),
    firstLeadingBit(x), firstTrailingBit(x), extractBits(x, offset, count),
    insertBits(x, y, offset, count), clamp(x, y, 100), dot(vec2(x, y), vec2(y, y)));
}
