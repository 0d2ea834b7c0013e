// Pointers into every address space pass through calls, to different variables each time.
// groups: 1
// src: i32 1 2 3
// more: i32 10 20
// dst: i32 6 30 5 7 9 11 4
var<storage> src: array<i32>;
var<storage> more: array<i32>;
var<storage, read_write> dst: array<i32>;
var<workgroup> tile: array<vec2i, 2>;
var<workgroup> counter: atomic<i32>;
var<private> own: array<i32, 2>;

fn last(p: ptr<storage, array<i32>>) -> u32 { return arrayLength(p) - 1u; }
fn total(p: ptr<storage, array<i32>>) -> i32 {
  var sum = 0;
  for (var i = 0u; i <= last(p); i++) { sum += p[i]; }
  return sum;
}
fn put(p: ptr<storage, i32, read_write>, value: i32) { *p = value; }
fn set_shared(p: ptr<workgroup, vec2i>) { p.y = 5; }
fn set_own(p: ptr<private, i32>) { *p = 7; }
fn count(p: ptr<workgroup, atomic<i32>>) { atomicAdd(p, 2); }
fn swap(p: ptr<function, i32>, q: ptr<function, i32>) {
  let kept = *p;
  *p = *q;
  *q = kept;
}

@compute @workgroup_size(1)
fn main() {
  let i = src[0];
  put(&dst[i - 1], total(&src));
  put(&dst[i], total(&more));
  set_shared(&tile[i]);
  set_own(&own[i]);
  var x = 11;
  var cells = array(0, 9);
  swap(&x, &cells[i]);
  count(&counter);
  count(&counter);
  dst[2] = tile[1].y;
  dst[3] = own[1];
  dst[4] = x;
  dst[5] = cells[1];
  dst[6] = atomicLoad(&counter);
}
