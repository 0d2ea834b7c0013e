// Copies indirect draws, and empties each that would read past the end of a buffer.

struct Terms {
  // The vertices or indices, and the instances, that the buffers have.
  elements: u32,
  instances: u32,
  // In one draw: 4, or 5 with indices.
  words: u32,
  // What the driver wants added to a draw's first index.
  shift: u32,
}

var<storage, read> given: array<u32>;
var<storage, read_write> limited: array<u32>;
var<uniform> terms: Terms;

fn fits(first: u32, count: u32, limit: u32) -> bool {
  return first <= limit && count <= limit - first;
}

@compute @workgroup_size(64)
fn limit_draws(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&given) / terms.words { return; }
  let at = id.x * terms.words;
  let is_inside = fits(given[at + 2], given[at], terms.elements) &&
                  fits(given[at + terms.words - 1], given[at + 1], terms.instances);
  for (var i = 0u; i < terms.words; i++) { limited[at + i] = select(0, given[at + i], is_inside); }
  limited[at + 2] += terms.shift;
}
