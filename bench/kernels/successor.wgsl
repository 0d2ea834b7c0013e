// So little work that moving the data is all that counts.
var<storage, read> input: array<u32>;
var<storage, read_write> output: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&input) { output[id.x] = input[id.x] + 1; }
}
