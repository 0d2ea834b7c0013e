// Copies 16 bytes with each invocation.

var<storage, read> source: array<vec4u>;
var<storage, read_write> destination: array<vec4u>;

@compute @workgroup_size(128)
fn copy(@builtin(global_invocation_id) id: vec3u) {
  destination[id.x] = source[id.x];
}
