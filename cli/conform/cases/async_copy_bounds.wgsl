// An asynchronous copy checks each element, as any other access of a run does.
// groups: 1
// src: u32 1 2 3 4 5 6
// dst: u32 1 2 3 4 5 6 0 0 0 0
var<storage> src: array<u32>;
var<storage, read_write> dst: array<u32, 10>;
var<workgroup> copied: array<u32, 10>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) lane: u32) {
  copyRunAsync<4>(&copied, lane, &src, lane);
  copyCommit();
  copyWait<0>();
  workgroupBarrier();
  if lane == 0 { dst = copied; }
}
