// So little work that the time is all the host's. Each run reads what the one before wrote.
@group(0) @binding(0) var<storage, read> before: array<u32>;
@group(0) @binding(1) var<storage, read_write> after: array<u32>;
var<immediate> amount: u32;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&after) { after[id.x] = before[id.x] + amount; }
}
