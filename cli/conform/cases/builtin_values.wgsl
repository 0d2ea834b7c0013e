// The ids of an invocation agree with each other in three dimensions.
// groups: 2 3 4
// dst: u32 1*720
var<storage, read_write> dst: array<u32>;
struct Place {
  @builtin(local_invocation_id) local: vec3u,
  @builtin(workgroup_id) group: vec3u,
}

@compute @workgroup_size(5, 3, 2)
fn main(place: Place, @builtin(global_invocation_id) id: vec3u,
        @builtin(local_invocation_index) index: u32, @builtin(num_workgroups) groups: vec3u) {
  dst[id.x + 10u * (id.y + 9u * id.z)] += u32(
    all(id == place.group * vec3(5u, 3u, 2u) + place.local) && all(groups == vec3(2u, 3u, 4u)) &&
    index == dot(place.local, vec3(1u, 5u, 15u)));
}
