// Runs of an array that starts at no multiple of 16 bytes.
// groups: 1
// src: u32 9  1 2 3 4 5 6
// dst before: u32 9*8
// dst: u32 9  5 6 0 0  1 2 3
struct List { count: u32, items: array<u32> }
var<storage> src: List;
var<storage, read_write> dst: List;
var<workgroup> rows: array<array<u32, 5>, 2>;

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) i: u32) {
  storeRun(&rows[i], 0, loadRun<4>(&src.items, i));
  workgroupBarrier();
  storeRun(&dst.items, i, loadRun<4>(&rows[1u - i], 0));
}
