// Sorts short rows, as many to a workgroup as fit: each element counts those that come before it.
//
// From the prelude: Index, Key, Stored, Result, GROUP and INDICES, for an argsort.

struct Params {
  length: Index,
  inner: Index,  // The output's stride along a row.
}

var<uniform> params: Params;
var<storage, read_write> output: array<Result>;

var<workgroup> ordinals: array<Key, GROUP>;

@compute @workgroup_size(GROUP)
fn sort_short(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let length = u32(params.length);
  let rows = GROUP / length;
  let row = Index(group.x) * Index(rows) + Index(lane / length);
  let column = lane % length;
  let position = row * params.length + Index(column);
  let key = element(position);
  let own = ordinal(Key(key));
  ordinals[lane] = own;
  workgroupBarrier();
  if (lane >= rows * length) | (position > walk.last) {
    return;
  }
  var place = 0u;
  for (var each = 0u; each < length; each++) {
    let other = ordinals[(lane - column + each) % GROUP];
    place += u32((other < own) | ((other == own) & (each < column)));
  }
  output[(row / params.inner * params.length + Index(place)) * params.inner + row % params.inner] =
      select(Result(key), Result(column), INDICES);
}
