// A grid may have more workgroups along one axis than one hardware dispatch allows.
// groups: 1 70000 1
// dst: u32 70000 2449965000 70000
var<storage, read_write> dst: array<atomic<u32>>;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(global_invocation_id) id: vec3u) {
  atomicAdd(&dst[0], u32(all(id == group)));
  atomicAdd(&dst[1], group.y);
  atomicMax(&dst[2], groups.y);
}
