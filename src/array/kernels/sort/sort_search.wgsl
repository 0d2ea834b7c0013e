// Finds where each element of a sequence belongs among sorted keys.
//
// From the prelude: Index, Key, Stored and GROUP.

struct Params {
  length: Index,
  offset: Index,
  stride: Index,  // A negative one wraps.
  after_equals: u32,
}

var<uniform> params: Params;
var<storage> sorted: array<Stored>;
var<storage, read_write> output: array<i64>;

@compute @workgroup_size(GROUP)
fn search(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let position = Index(group.x) * Index(GROUP) + Index(lane);
  if position > walk.last {
    return;
  }
  let own = ordinal(Key(element(position)));
  var low = Index(0);
  var high = params.length;
  while low < high {
    let middle = low + (high - low) / 2;
    let other = ordinal(Key(sorted[params.offset + middle * params.stride]));
    if (other < own) | ((other == own) & (params.after_equals != 0)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  output[position] = i64(low);
}
