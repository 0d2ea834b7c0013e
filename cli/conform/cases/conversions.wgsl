// Conversion to every type but f64, from edge values and random ones.
// groups: 4
// types: integers floats
// src: T[256] edges
// dst_i8: i8[256]
// dst_u8: u8[256]
// dst_i16: i16[256]
// dst_u16: u16[256]
// dst_i32: i32[256]
// dst_u32: u32[256]
// dst_i64: i64[256]
// dst_u64: u64[256]
// dst_f16: f16[256]
// dst_bf16: bf16[256]
// dst_f32: f32[256]
// dst_bool: T[256]
enable f16;
var<storage> src: array<T>;
var<storage, read_write> dst_i8: array<i8>;
var<storage, read_write> dst_u8: array<u8>;
var<storage, read_write> dst_i16: array<i16>;
var<storage, read_write> dst_u16: array<u16>;
var<storage, read_write> dst_i32: array<i32>;
var<storage, read_write> dst_u32: array<u32>;
var<storage, read_write> dst_i64: array<i64>;
var<storage, read_write> dst_u64: array<u64>;
var<storage, read_write> dst_f16: array<f16>;
var<storage, read_write> dst_bf16: array<bf16>;
var<storage, read_write> dst_f32: array<f32>;
var<storage, read_write> dst_bool: array<T>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let x = src[id.x];
  dst_i8[id.x] = i8(x);
  dst_u8[id.x] = u8(x);
  dst_i16[id.x] = i16(x);
  dst_u16[id.x] = u16(x);
  dst_i32[id.x] = i32(x);
  dst_u32[id.x] = u32(x);
  dst_i64[id.x] = i64(x);
  dst_u64[id.x] = u64(x);
  dst_f16[id.x] = f16(x);
  dst_bf16[id.x] = bf16(x);
  dst_f32[id.x] = f32(x);
  dst_bool[id.x] = T(bool(x));
}
