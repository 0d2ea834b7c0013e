// Direct3D clears a buffer only through descriptor heaps, which nothing else here needs.
var<storage, read_write> words: array<u32>;
var<uniform> value: u32;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < arrayLength(&words); i += 256 * groups.x) { words[i] = value; }
}
