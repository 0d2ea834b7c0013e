// The linear indices of an invocation and of a workgroup may have 64 bits.
// groups: 2 1 2
// dst: u64 0 0 1 1 0 0 1 1 2 2 3 3 2 2 3 3
var<storage, read_write> dst: array<u64>;

@compute @workgroup_size(2, 2)
fn main(@builtin(global_invocation_index) i: u64, @builtin(workgroup_index) group: u64) {
  dst[i] = group;
}
