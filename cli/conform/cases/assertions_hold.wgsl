// Assertions that hold change nothing, beside barriers and in a function. A source can have a
// `print` of its own.
// groups: 2
// src: i32 1 2 3 4 5 6 7 8
// dst: i32 -4 -3 -2 -1 -8 -7 -6 -5
var<storage> src: array<i32>;
var<storage, read_write> dst: array<i32>;
var<workgroup> tile: array<i32, 4>;

fn print(value: i32) -> i32 {
  assert(value > 0, "{} is not positive", value);
  return -value;
}

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32, @builtin(global_invocation_id) id: vec3u) {
  assert(id.x < arrayLength(&src));
  tile[i] = print(src[id.x]);
  workgroupBarrier();
  dst[id.x] = tile[3 - i];
}
