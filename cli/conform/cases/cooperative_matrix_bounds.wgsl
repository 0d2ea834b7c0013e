// The part of a subgroup matrix that is out of bounds loads as zero and is not stored.
// groups: 1
// strays: yes
// src: f32 1*40
// dst: f32 2*40 1*8
enable subgroup_matrix;
var<storage> src: array<f32>;
var<storage, read_write> dst: array<f32>;

@compute @workgroup_size(128)
fn main(@builtin(subgroup_id) subgroup: u32) {
  if subgroup == 0 {
    let loaded = subgroupMatrixLoad<subgroup_matrix_result<f32, 16, 16>, row_major>(&src, 0, 16);
    subgroupMatrixStore<row_major>(&dst, 0, subgroupMatrixScalarAdd(loaded, 1), 16);
  }
}
