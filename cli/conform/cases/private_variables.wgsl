// Each invocation has its own private variables, which start from their initialisers.
// groups: 2
// src: u32 1 2 3 4
// dst: u32 12 14 16 18
var<storage> src: array<u32>;
var<storage, read_write> dst: array<u32>;
var<private> total = 10u;
var<private> history: array<u32, 4>;

fn note(value: u32) {
  total += value;
  history[value % 4u] += value;
}

@compute @workgroup_size(2)
fn main(@builtin(global_invocation_id) id: vec3u) {
  note(src[id.x]);
  dst[id.x] = total + history[0] + history[1] + history[2] + history[3];
}
