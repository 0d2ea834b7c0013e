// The functions on vectors.
// groups: 1
// types: floats
// tolerance: 4
// src: T 3 4 0 0  0 -1 0 0  1 2 2 0
// dst: T 11 5 3 0  8 -6 2 0  0.6 0.8 0 0  3 -4 0 0  0 -1 0 0  -1 -2 -2 0  0 0 0 0  2 3 1 0
var<storage> src: array<vec3<T>>;
var<storage, read_write> dst: array<vec3<T>, 8>;

@compute @workgroup_size(1)
fn main() {
  let v = src[0];
  let down = src[1];
  let w = src[2];
  dst = array(
    vec3(dot(v, w), length(v), distance(v + w, v)), cross(v, w), normalize(v), reflect(v, down),
    refract(down, -down, w.x / 2), faceForward(w, v, w), refract(down.yxz, -down, w.y),
    mix(v, w, w.x / 2));
}
