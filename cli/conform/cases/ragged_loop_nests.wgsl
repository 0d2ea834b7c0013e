// A loop that all invocations run alike, inside one that they leave at different times but all
// enter. The outer loop's count stays each invocation's own.
// groups: 1
// src: u32 3 1 4 1 5 9 2 6
// dst: u32 8571 99292903 1882384963 1795450255 1391302112 281071719 42441868 263991
@group(0) @binding(0) var<storage> src: array<u32>;
@group(0) @binding(1) var<storage, read_write> dst: array<u32>;

fn folded(before: u32, mask: u32) -> u32 {
  var value = before;
  for (var j = 0u; j < arrayLength(&src); j++) { value = value * 5 + (src[j] ^ mask); }
  return value;
}

@compute @workgroup_size(1, 4)
fn main(@builtin(local_invocation_index) me: u32) {
  var direct = me;
  for (var i = 0u; i <= me % 4; i++) {
    for (var j = 0u; j < arrayLength(&src); j++) { direct = direct * 3 + src[j] + i; }
  }
  var called = 0u;
  var rounds = 0u;
  loop {
    called = folded(called, rounds);
    continuing {
      rounds++;
      break if rounds + me >= 4;
    }
  }
  workgroupBarrier();
  dst[me] = direct;
  dst[4 + me] = called;
}
