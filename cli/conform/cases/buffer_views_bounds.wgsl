// An access outside its view gives zero or does nothing, even where the buffer goes on.
// groups: 1
// strays: yes
// at: i32 2 -1 8 16
// src: u32 5 6 7 8
// dst before: u32 9*8
// dst: u32 0 0 0 0 0 9 9 9
var<storage> at: array<i32>;
var<storage> src: buffer;
var<storage, read_write> dst: buffer;

@compute @workgroup_size(1)
fn main() {
  let out = bufferArrayView<array<u32>>(&dst, 0, 20);
  out[0] = bufferArrayView<array<u32>>(&src, 0, 8)[at[0]];
  out[1] = bufferView<array<u32, 2>>(&src, 4)[at[1]];
  out[2] = bufferView<array<u32, 3>>(&src, at[2])[0];
  out[3] = *bufferView<u32>(&src, at[3]);
  out[4] = bufferArrayView<array<u32>>(&src, at[2], at[3])[0];
  out[at[0] + 3] = 1;
  *bufferView<vec4u>(&dst, at[3] * 2) = vec4(1);
}
