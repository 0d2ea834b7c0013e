// One step of diffusion on a square grid: a five-point stencil, with the border held fixed.
var<storage> before: array<f32>;
var<storage, read_write> after: array<f32>;
var<uniform> side: u32;

@compute @workgroup_size(32, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= side || id.y >= side { return; }
  let i = id.y * side + id.x;
  var value = before[i];
  if id.x > 0u && id.y > 0u && id.x < side - 1u && id.y < side - 1u {
    value = 0.2 * (value + before[i - 1u] + before[i + 1u] + before[i - side] + before[i + side]);
  }
  after[i] = value;
}
