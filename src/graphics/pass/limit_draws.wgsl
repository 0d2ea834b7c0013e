// Copies indirect draws, and empties each that would read past the end of a buffer.

var<storage, read> given: array<u32>;
var<storage, read_write> limited: array<u32>;
// The vertices or indices and the instances that the buffers have, and the words in one draw.
var<uniform> most: array<u32, 3>;

fn fits(first: u32, count: u32, limit: u32) -> bool {
  return first <= limit && count <= limit - first;
}

@compute @workgroup_size(64)
fn limit_draws(@builtin(global_invocation_id) id: vec3u) {
  let words = most[2];
  if id.x >= arrayLength(&given) / words { return; }
  let at = id.x * words;
  for (var i = 0u; i < words; i++) { limited[at + i] = given[at + i]; }
  if !fits(given[at + 2], given[at], most[0]) || !fits(given[at + words - 1], given[at + 1], most[1]) {
    limited[at] = 0;
    limited[at + 1] = 0;
    limited[at + 2] = 0;
  }
}
