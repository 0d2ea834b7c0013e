// So much work that moving the data does not count. Any number of workgroups does all of it.
var<storage, read_write> output: array<u32>;
var<uniform> first: u32;
var<uniform> rounds: u32;

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < arrayLength(&output); i += 32 * groups.x) {
    var x = first + i;
    for (var round = 0u; round < rounds; round++) { x = (x ^ (x >> 15)) * 0x2c1b3c6du + round; }
    output[i] = x;
  }
}
