// Products, sums, transposes and determinants of matrices, which are stored by columns.
// groups: 1
// types: f16 f32 f64
// src: T 1 2 3 4 5 6
// dst: T 22 28  5 11 17  35 44 44 56  3 6 9 12 15 18  -2 -3 -24 4
var<storage> src: mat3x2<T>;
var<storage, read_write> dst: array<T, 19>;

@compute @workgroup_size(1)
fn main() {
  let m = src;
  let by_column = m * vec3(m[0], m[1].x);
  let by_row = m[0] * m;
  let square = m * transpose(m);
  let triple = m + m * 3 - m;
  let three = mat3x3(vec3(m[0], 3), vec3(m[1].y, m[2]), vec3<T>(7, 8, 10));
  let four = mat4x4(vec4(m[0], 0, 0), vec4(m[1], 0, 0), vec4(m[2], 0, 3), vec4(m[0], -4, 1));
  dst = array(
    by_column.x, by_column.y, by_row.x, by_row.y, by_row.z,
    square[0].x, square[0].y, square[1].x, square[1].y,
    triple[0].x, triple[0].y, triple[1].x, triple[1].y, triple[2].x, triple[2].y,
    determinant(mat2x2(m[0], m[1])), determinant(three), determinant(four), m[u32(m[0].x)][1]);
}
