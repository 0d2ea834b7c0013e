// The bytes of a buffer are seen as other types, through functions too, and padding is left alone.
// groups: 1
// at: u32 16 19 24
// src: u32 10 11 12 13 1065353216 1073741824 1077936128 17 18 19
// dst before: u32 9*24
// dst: u32 40 16 40 6 3 12 1082130432 1086324736 19 1 9 9 1065353216 1073741824 1077936128 9
//   10 11 12 13 1065353216 1073741824 18 9
requires buffer_view;
var<storage> at: array<u32>;
var<storage> src: buffer;
var<storage, read_write> dst: buffer<96>;

struct Tail { head: u32, rest: array<vec2u> }
struct Padded { place: vec3f, @align(16) words: array<u32, 6>, last: u32 }

fn whole(p: ptr<storage, buffer>) -> u32 { return bufferLength(p); }
fn short(p: ptr<storage, buffer<16>, read_write>) -> u32 { return any_size(p); }
fn any_size(p: ptr<storage, buffer, read_write>) -> u32 { return bufferLength(p); }
fn total(p: ptr<storage, array<f32>>) -> f32 {
  var sum = 0.0;
  for (var i = 0u; i < arrayLength(p); i++) { sum += p[i]; }
  return sum;
}

@compute @workgroup_size(1)
fn main() {
  let out = bufferView<array<u32>>(&dst, 0);
  out[0] = bufferLength(&src);
  out[1] = short(&dst);
  out[2] = whole(&src);
  out[3] = arrayLength(bufferView<array<f32>>(&src, at[0]));
  out[4] = arrayLength(&bufferView<Tail>(&src, 8).rest);
  out[5] = bufferView<Tail>(&src, 0).rest[0].x;
  // An offset is rounded down to the alignment, and a size to whole elements.
  *bufferView<f32>(&dst, at[2]) = 4 * *bufferView<f32>(&src, at[1]);
  *bufferView<f32>(&dst, 28) = total(bufferArrayView<array<f32>>(&src, at[0], at[1] - 4));
  out[8] = u32(*bufferView<u64>(&src, 32) >> 32);
  out[9] = u32(arrayLength(bufferView<array<u32>>(&src, at[2] * 2)) == 0);
  *bufferView<Padded>(&dst, 48) =
      Padded(*bufferView<vec3f>(&src, at[0]), *bufferView<array<u32, 6>>(&src, 0), 18);
}
