// Structures and arrays are values: a copy does not follow its original.
// groups: 1
// src: i32 1 2
// dst: i32 2 9 20 0 4 7 1 2
var<storage> src: array<i32>;
var<storage, read_write> dst: array<i32, 8>;
struct Inner { flag: bool, cells: array<vec2i, 3> }
struct Outer { first: i32, inner: Inner }

fn changed(given: Outer, at: i32) -> Outer {
  var copy = given;
  copy.inner.cells[at][at] = 9;
  copy.inner.flag = !copy.inner.flag;
  return copy;
}

@compute @workgroup_size(1)
fn main() {
  let i = src[0];
  let before = Outer(i, Inner(false, array(vec2(i), vec2(i, src[1]), vec2(10, 20))));
  let after = changed(before, i);
  var v = vec4(i, 2, 3, 4);
  v[src[1]] += 4;
  var pair = array(i, src[1]);
  pair = array(pair[1], pair[0]);
  dst = array(
    before.inner.cells[i].y, after.inner.cells[i].y, after.inner.cells[src[1]][i],
    Outer().inner.cells[i].x, v.wzyx[i - 1], v.z, pair[1] * i32(after.inner.flag), pair[0]);
}
