// The steps, up to a limit, that each point of a square takes to escape from the Mandelbrot set.
const LIMIT = 256u;

var<storage, read_write> steps: array<f32>;
var<uniform> side: u32;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= side || id.y >= side { return; }
  let c = vec2f(id.xy) * (3 / f32(side)) - vec2(2, 1.5);
  var z = vec2f();
  var count = 0u;
  while count < LIMIT && dot(z, z) <= 4 {
    z = vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    count++;
  }
  steps[id.y * side + id.x] = f32(count);
}
