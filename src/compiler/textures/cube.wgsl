// The faces of a cube, in the order +x, -x, +y, -y, +z, -z.

fn face_towards(direction: vec3f) -> u32 {
  let length = abs(direction);
  if length.z >= max(length.x, length.y) { return 4 + u32(direction.z < 0); }
  if length.y >= length.x { return 2 + u32(direction.y < 0); }
  return u32(direction.x < 0);
}

// A vector in a face's own axes: to the right, downwards and outwards.
fn seen_from(face: u32, v: vec3f) -> vec3f {
  let sign = select(1.0, -1.0, face % 2 == 1);
  if face < 2 { return vec3(-sign * v.z, -v.y, sign * v.x); }
  if face < 4 { return vec3(v.x, sign * v.z, sign * v.y); }
  return vec3(sign * v.x, -v.y, sign * v.z);
}

// The inverse of `seen_from`.
fn direction_from(face: u32, v: vec3f) -> vec3f {
  let sign = select(1.0, -1.0, face % 2 == 1);
  if face < 2 { return vec3(sign * v.z, -v.y, -sign * v.x); }
  if face < 4 { return vec3(v.x, sign * v.z, sign * v.y); }
  return vec3(sign * v.x, -v.y, sign * v.z);
}

// A texel and its face, for a place that may be one step past an edge of `face`. In units of half a
// texel the centre of each is whole, so this is exact.
fn across_edge(face: u32, place: vec2i, side: i32) -> vec3u {
  let is_past = vec2u(place) >= vec2(u32(side));
  if !any(is_past) { return vec3(vec2u(place), face); }
  let near = clamp(place, vec2(-1, select(-1, 0, is_past.x)), vec2(side, side - i32(is_past.x)));
  let direction = direction_from(face, vec3(vec2f(2 * near + 1 - side), f32(side)));
  let next = face_towards(direction);
  let there = (vec2i(seen_from(next, direction).xy) + side) >> vec2(1);
  return vec3(vec2u(min(there, vec2(side - 1))), next);
}
