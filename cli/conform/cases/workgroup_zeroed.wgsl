// Workgroup memory of every shape starts at zero, whatever an earlier workgroup left in it.
// groups: 600
// types: u64 f64
// dst: u32 9*600
var<storage, read_write> dst: array<u32>;
struct Mixed { flag: bool, small: u8, place: vec3f, count: atomic<u32> }
var<workgroup> words: array<u32, 37>;
var<workgroup> mixed: array<Mixed, 3>;
var<workgroup> single: T;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3u) {
  var seen = u32(single) + u32(mixed[i].flag) + u32(mixed[i].small) + u32(mixed[i].place.z);
  for (var k = 0u; k < 37u; k++) { seen += words[k]; }
  workgroupBarrier();
  for (var k = i; k < 37u; k += 3u) { words[k] = 1u; }
  mixed[i].flag = true;
  mixed[i].small = 1;
  mixed[i].place = vec3(1);
  if i == 0u { single = 1; }
  atomicAdd(&mixed[0].count, seen + 1u);
  workgroupBarrier();
  if i == 0u {
    dst[group.x] = atomicLoad(&mixed[0].count) + words[36] + u32(single) + u32(mixed[2].flag) +
                   u32(mixed[1].small) + 2u * u32(mixed[2].place.z);
  }
}
