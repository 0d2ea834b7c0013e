// Subgroup matrices give the sums that scalars do, in either order in memory, aligned or not.
// groups: 1
// types: f16 bf16 f32
// src: T[1024] whole -4 4
// dst: f32[800]
// dstwrong: u32 0*128
enable subgroup_matrix;
alias Left = subgroup_matrix_left<T, 16, 16>;
alias Right = subgroup_matrix_right<T, 16, 16>;
alias Result = subgroup_matrix_result<f32, 16, 16>;

var<storage> src: array<T>;
var<storage, read_write> dst: array<f32>;
var<storage, read_write> dstwrong: array<u32>;
var<workgroup> copied: array<T, 1024>;
var<workgroup> sums: array<f32, 800>;

fn term(left: u32, right: u32) -> f32 { return f32(src[left]) * f32(src[right]); }

@compute @workgroup_size(128)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(subgroup_id) subgroup: u32) {
  for (var i = lane; i < 1024; i += 128) { copied[i] = src[i]; }
  workgroupBarrier();
  if subgroup == 0 {
    var results = array(Result(), Result(2));
    results[0] = subgroupMatrixMultiply<Result>(
        subgroupMatrixLoad<Left, row_major>(&copied, 8, 24),
        subgroupMatrixLoad<Right, row_major>(&copied, 512, 32));
    results[1] = subgroupMatrixMultiplyAccumulate(
        subgroupMatrixLoad<Left, col_major>(&copied, 0, 16),
        subgroupMatrixLoad<Right, col_major>(&copied, 256, 40), results[1]);
    let odd = subgroupMatrixMultiply<Result>(subgroupMatrixLoad<Left, row_major>(&src, 16, 32),
                                             subgroupMatrixLoad<Right, col_major>(&copied, 3, 17));
    subgroupMatrixStore<row_major>(&sums, 0, subgroupMatrixScalarAdd(results[0], 1), 16);
    subgroupMatrixStore<col_major>(&sums, 256, subgroupMatrixScalarMultiply(results[1], 3), 16);
    subgroupMatrixStore<row_major>(&sums, 513, subgroupMatrixScalarSubtract(odd, 5), 17);
    subgroupMatrixStore<col_major>(&dst, 4, odd, 20);
  }
  workgroupBarrier();
  for (var i = lane; i < 256; i += 128) {
    let row = i / 16;
    let column = i % 16;
    var expected = vec3f(1, 2, -5);
    for (var k = 0u; k < 16; k++) {
      expected += vec3(term(8 + row * 24 + k, 512 + k * 32 + column),
                       term(k * 16 + row, 256 + column * 40 + k),
                       term(16 + row * 32 + k, 3 + column * 17 + k));
    }
    let found = vec3(sums[i], sums[256 + column * 16 + row], sums[513 + row * 17 + column]);
    dstwrong[lane] += u32(any(found != expected * vec3(1, 3, 1)));
  }
}
