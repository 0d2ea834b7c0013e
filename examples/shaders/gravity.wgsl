// Moves particles under a constant force.

struct Particle {
  position: vec3f,
  mass: f32,
  velocity: vec3f,
}

struct Step {
  seconds: f32,
  force: vec3f,
}

var<storage, read_write> particles: array<Particle>;
var<uniform> step: Step;

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&particles) { return; }
  let particle = &particles[id.x];
  particle.velocity += step.force / particle.mass * step.seconds;
  particle.position += particle.velocity * step.seconds;
}
