// Copies and fills that start or end inside a word, which Metal's own cannot on macOS. The bounds
// checks end the work.

var<storage, read_write> destination: array<u8>;
var<storage> source: array<u8>;
var<immediate> value: u32;

@compute @workgroup_size(256)
fn copy(@builtin(global_invocation_id) id: vec3u) {
  destination[id.x] = source[id.x];
}

@compute @workgroup_size(256)
fn fill(@builtin(global_invocation_id) id: vec3u) {
  destination[id.x] = u8(value);
}
