// So little work that the time is all the dispatch's. Each run needs the one before.
var<storage, read_write> counters: array<u32>;
var<uniform> amount: u32;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&counters) { counters[id.x] += amount; }
}
