// Makes an argsort's columns its results.
//
// From the prelude: Index and GROUP.

const LOADS = 4u;

var<storage> columns: array<u32>;
var<storage, read_write> output: array<i64>;

@compute @workgroup_size(GROUP)
fn widen(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = Index(group.x) * Index(GROUP * LOADS) + Index(lane);
  for (var k = 0u; k < LOADS; k++) {
    let position = first + Index(k * GROUP);
    if u64(position) < arrayLength64(&columns) {
      output[position] = i64(columns[position]);
    }
  }
}
