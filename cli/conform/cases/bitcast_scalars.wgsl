// A bitcast keeps every bit, in both directions.
// groups: 1
// types: i8 i16 i32 i64 floats
// src: T[64] edges
// bits: Bits[64] edges
// dst: T[64]
// dst_bits: Bits[64]
var<storage> src: array<T>;
var<storage> bits: array<Bits>;
var<storage, read_write> dst: array<T>;
var<storage, read_write> dst_bits: array<Bits>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) i: u32) {
  dst[i] = bitcast<T>(bits[i]);
  dst_bits[i] = bitcast<Bits>(src[i]);
}
