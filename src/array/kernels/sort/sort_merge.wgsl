// One round of a stable merge sort of the rows of a sequence. Blocks of `params.width` elements are
// in order, and WAYS neighbours become one. Each invocation places one element, by searching all of
// those blocks side by side.
//
// From the prelude: Index, Key, Result, GROUP, WAYS, and the switches INDICES, for an argsort, and
// FIRST, for the round that starts from the sequence itself. What moves is a Held: a key's bits, or
// in an argsort its column.

struct Params {
  length: u32,
  width: u32,    // A power of two.
  inner: Index,  // The output's stride along a row.
}

var<uniform> params: Params;
var<storage> blocks: array<Held>;
var<storage, read_write> output: array<Result>;

fn held_at(start: Index, column: u32) -> Held {
  if !FIRST {
    return blocks[start + Index(column)];
  }
  if INDICES {
    return Held(column);
  }
  return Held(element(start + Index(column)));
}

fn ordinal_of(start: Index, held: Held) -> Key {
  if INDICES {
    return ordinal(Key(element(start + Index(held))));
  }
  return ordinal(Key(held));
}

@compute @workgroup_size(GROUP)
fn merge_blocks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let position = Index(group.x) * Index(GROUP) + Index(lane);
  if position > walk.last {
    return;
  }
  let length = Index(params.length);
  let row = position / length;
  let start = row * length;
  let column = u32(position - start);
  let held = held_at(start, column);
  let own = ordinal_of(start, held);
  let first = column & ~(WAYS * params.width - 1);

  // How many of each block's elements stay ahead. Equal ones do if they are ahead now.
  var ahead: array<u32, WAYS>;
  for (var step = params.width; step > 0; step /= 2) {
    @unroll for (var way = 0u; way < WAYS; way++) {
      let next = ahead[way] + step;
      let probe = first + way * params.width + next - 1;
      let other = ordinal_of(start, held_at(start, min(probe, params.length - 1)));
      let is_there = (next <= params.width) & (probe < params.length);
      let is_ahead = (other < own) | ((other == own) & (probe < column));
      ahead[way] = select(ahead[way], next, is_there & is_ahead);
    }
  }
  var place = first;
  @unroll for (var way = 0u; way < WAYS; way++) {
    place += ahead[way];
  }
  output[(row / params.inner * length + Index(place)) * params.inner + row % params.inner] =
      Result(held);
}
