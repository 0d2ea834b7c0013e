// A test of the index proves nothing once the index has changed, wrapped or can be negative.
// groups: 1
// strays: yes
// src: i32 3 -1 5 6
// dst before: i32 9*6
// dst: i32 0 0 0 0 13 0
var<storage> src: array<i32>;
var<storage, read_write> dst: array<i32>;

@compute @workgroup_size(1)
fn main() {
  var cells = array(array(1, 2, 3, 4), array(5, 6, 7, 8), array(9, 10, 11, 12));
  var i = u32(src[0]);
  if i < arrayLength(&src) {
    i++;
    dst[0] = src[i];
  }
  if src[1] < 4 { dst[1] = cells[1][src[1]]; }
  dst[2] = cells[1][src[1] % 4];
  let huge = u32(src[1]);
  if huge + 1u < 4u { dst[3] = cells[1][huge]; }
  var sum = 0;
  for (var k = 0u; k <= arrayLength(&src); k++) { sum += src[k]; }
  dst[4] = sum;
  if i < arrayLength(&dst) { dst[5] = cells[1][i] + src[i]; }
}
