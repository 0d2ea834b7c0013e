// A shape that no matrix unit takes still works, as do packed bytes and matrices in structures.
// groups: 1
// bytes: u32 67305985 4294835709 16843009
// weights: i32 1 0 2 -1 0 3 1 1
// dst: i32 12 14 -7 -4 7 6 127 127 127 127 127 127
enable subgroup_matrix;
struct Scaled {
  sum: subgroup_matrix_result<i32, 2, 3>,
  by: i32,
}

var<storage> bytes: array<u32>;
var<storage> weights: array<vec2i>;
var<storage, read_write> dst: array<i32>;
var<workgroup> narrow: array<i8, 8>;

fn scale(one: ptr<function, Scaled>) { one.sum = subgroupMatrixScalarAdd(one.sum, one.by); }

@compute @workgroup_size(128)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(subgroup_id) subgroup: u32) {
  if lane < 8 { narrow[lane] = i8(weights[lane / 2][lane % 2]); }
  workgroupBarrier();
  if subgroup == 0 {
    // The rows are 1 2 3 4, then -3 -3 -3 -1, then 1 1 1 1.
    let left = subgroupMatrixLoad<subgroup_matrix_left<i8, 4, 3>, row_major>(&bytes, 0, 1);
    let right = subgroupMatrixLoad<subgroup_matrix_right<i8, 2, 4>, row_major>(&narrow, 0, 2);
    var one = Scaled(subgroup_matrix_result<i32, 2, 3>(), 3);
    one.sum = subgroupMatrixMultiplyAccumulate(left, right, one.sum);
    scale(&one);
    subgroupMatrixStore<row_major>(&dst, 0, one.sum, 2);
    let clamped = subgroupMatrixMultiply<subgroup_matrix_result<i32, 2, 3>>(
        subgroup_matrix_left<i8, 1, 3>(1000), subgroup_matrix_right<i8, 2, 1>(1));
    subgroupMatrixStore<col_major>(&dst, 6, clamped, 3);
  }
}
