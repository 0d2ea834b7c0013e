// Counts values from -1 up to 1 in equal bins, first in workgroup memory.
const BINS = 256u;

var<storage> values: array<f32>;
var<storage, read_write> counts: array<atomic<u32>, BINS>;
var<workgroup> own_counts: array<atomic<u32>, BINS>;

@compute @workgroup_size(BINS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32,
        @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < arrayLength(&values); i += groups.x * BINS) {
    let bin = min(u32((values[i] + 1) * f32(BINS / 2)), BINS - 1u);
    atomicAdd(&own_counts[bin], 1u);
  }
  workgroupBarrier();
  atomicAdd(&counts[local], atomicLoad(&own_counts[local]));
}
