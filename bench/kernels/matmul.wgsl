// The product of two square matrices, through tiles in workgroup memory.
// The side is a multiple of the tile.
const TILE = 16u;

var<storage> a: array<f32>;
var<storage> b: array<f32>;
var<storage, read_write> product: array<f32>;
var<uniform> side: u32;
var<workgroup> a_tile: array<array<f32, TILE>, TILE>;
var<workgroup> b_tile: array<array<f32, TILE>, TILE>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
  var sum = 0.0;
  for (var first = 0u; first < side; first += TILE) {
    a_tile[local.y][local.x] = a[id.y * side + first + local.x];
    b_tile[local.y][local.x] = b[(first + local.y) * side + id.x];
    workgroupBarrier();
    for (var k = 0u; k < TILE; k++) {
      sum += a_tile[local.y][k] * b_tile[k][local.x];
    }
    workgroupBarrier();
  }
  product[id.y * side + id.x] = sum;
}
