// A moving average. At either end of the signal, the window holds the samples that exist.

var<storage> signal: array<f32>;
var<storage, read_write> smoothed: array<f32>;
var<uniform> radius: u32;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let count = arrayLength(&signal);
  if id.x >= count { return; }

  let first = id.x - min(id.x, radius);
  let end = min(id.x + radius + 1, count);
  var total = 0.0;
  for (var i = first; i < end; i++) { total += signal[i]; }
  smoothed[id.x] = total / f32(end - first);
}
