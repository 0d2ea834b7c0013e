// So little to draw that the time is all the host's: each draw colours one square.
struct Sprite {
  // The square's top left corner and its size, in clip space.
  corner: vec2f,
  size: vec2f,
  color: vec4f,
}
var<immediate> sprite: Sprite;

@vertex
fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(sprite.corner + sprite.size * vec2f(f32(index & 1u), f32(index >> 1u)), 0.0, 1.0);
}

@fragment
fn paint() -> @location(0) vec4f {
  return sprite.color;
}
