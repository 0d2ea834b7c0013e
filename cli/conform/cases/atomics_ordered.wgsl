// The last workgroup to arrive sees what every other wrote before it arrived, with no second
// dispatch; and in workgroup memory, so does the last invocation.
// groups: 96
// types: u32 i64 f32
// partials: u32 0*6144
// arrived: T 0
// dst: u32 18877440 96
var<storage, read_write> partials: array<u32>;
var<storage, read_write> arrived: atomic<T>;
var<storage, read_write> dst: array<atomic<u32>>;
var<workgroup> marks: array<u32, 64>;
var<workgroup> marked: atomic<T>;
var<workgroup> is_last: bool;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) i: u32) {
  marks[i] = i + 1;
  if atomicAdd<acquire_release>(&marked, 1) == 63 {
    var sum = 0u;
    for (var k = 0; k < 64; k++) { sum += marks[k]; }
    atomicAdd<relaxed>(&dst[1], u32(sum == 2080));
  }

  partials[id.x] = id.x + 1;
  storageBarrier();
  if i == 0 { is_last = atomicAdd<acquire_release>(&arrived, 1) == 95; }
  if workgroupUniformLoad(&is_last) {
    storageBarrier();
    var sum = 0u;
    for (var k = 63 - i; k < arrayLength(&partials); k += 64) { sum += partials[k]; }
    atomicAdd(&dst[0], sum);
  }
}
