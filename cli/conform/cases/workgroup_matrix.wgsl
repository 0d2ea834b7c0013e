// A workgroup's product, of tiles that were copied asynchronously, gives the sums that scalars do.
// groups: 1
// types: f16 bf16
// src: T[8192] whole -4 4
// dstwrong: u32 0*128
var<storage> src: array<T>;
var<storage, read_write> dstwrong: array<u32>;
var<workgroup> tiles: array<T, 8192>;

@compute @workgroup_size(128)
fn main(@builtin(local_invocation_index) lane: u32) {
  for (var run = lane; run < 1024; run += 128) {
    copyRunAsync<8>(&tiles, run ^ (run / 8 % 8), &src, run);
  }
  copyCommit();
  copyWait<0>();
  workgroupBarrier();
  var sums: array<f32, 32>;
  sums = workgroupMatrixMultiplyAccumulate<row_major, row_major>(&tiles, 0, 4096, sums);
  sums = workgroupMatrixMultiplyAccumulate<col_major, col_major>(&tiles, 0, 4096, sums);
  sums = workgroupMatrixWait<0>(sums);
  @unroll for (var i = 0u; i < 32; i++) {
    let row = lane / 32 * 16 + lane % 32 / 4 + i / 2 % 2 * 8;
    let column = i / 4 * 8 + lane % 4 * 2 + i % 2;
    var expected = 0f;
    for (var k = 0u; k < 64; k++) {
      expected += f32(src[row * 64 + k]) * f32(src[4096 + k * 64 + column]) +
                  f32(src[k * 64 + row]) * f32(src[4096 + column * 64 + k]);
    }
    dstwrong[lane] += u32(sums[i] != expected);
  }
}
