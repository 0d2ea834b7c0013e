// Sorts short rows: each element counts those that come before it.
//
// From the prelude: Index, Key, Stored, Result, GROUP and INDICES, for an argsort.

struct Params {
  length: Index,
  inner: Index,  // The output's stride along a row.
}

var<uniform> params: Params;
var<storage, read_write> output: array<Result>;

@compute @workgroup_size(GROUP)
fn sort_short(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let position = Index(group.x) * Index(GROUP) + Index(lane);
  if position > walk.last {
    return;
  }
  let row = position / params.length;
  let column = position - row * params.length;
  let key = element(position);
  let own = ordinal(Key(key));
  var place = Index(0);
  for (var each = Index(0); each < params.length; each++) {
    let other = ordinal(Key(element(row * params.length + each)));
    place += Index((other < own) | ((other == own) & (each < column)));
  }
  output[(row / params.inner * params.length + place) * params.inner + row % params.inner] =
      select(Result(key), Result(column), INDICES);
}
