// Sorts short rows, as many to a workgroup as fit, by merging. Each invocation keeps one element, and
// finds its place in a merged block by a search of the other half.
//
// From the prelude: Index, Key, Stored, Result, GROUP, INDICES, for an argsort, and ROUNDS, the
// number of bits in a column.

struct Params {
  length: Index,
  inner: Index,  // The output's stride along a row.
}

var<uniform> params: Params;
var<storage, read_write> output: array<Result>;

// Blocks of 2^FIRST_ROUND elements are sorted by comparing all pairs.
const FIRST_ROUND = min(ROUNDS, 4);

// One round reads a half while the next is written to the other.
var<workgroup> ordinals: array<Key, 2 * GROUP>;

// How many of the `count` ordinals from `first` are less than `bound`. There are at most `2^round`.
fn count_below(first: u32, count: u32, round: u32, bound: Key) -> u32 {
  var end = first;
  @unroll for (var k = 0u; k < ROUNDS; k++) {
    if k <= round {
      let next = end + (1u << (round - k));
      if next <= first + count && ordinals[(next - 1) % (2 * GROUP)] < bound {
        end = next;
      }
    }
  }
  return end - first;
}

@compute @workgroup_size(GROUP)
fn sort_short(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let length = u32(params.length);
  let rows = GROUP / length;
  let row = Index(group.x) * Index(rows) + Index(lane / length);
  let column = lane % length;
  let position = row * params.length + Index(column);
  let is_there = (lane < rows * length) & (position <= walk.last);
  let key = element(position);
  let own = ordinal(Key(key));

  ordinals[lane] = own;
  workgroupBarrier();
  let block = (column >> FIRST_ROUND) << FIRST_ROUND;
  var place = block;
  @unroll for (var k = 0u; k < 1u << FIRST_ROUND; k++) {
    let other = ordinals[(lane - column + block + k) % GROUP];
    let is_ahead = (other < own) | ((other == own) & (k < column - block));
    place += u32(is_ahead & (k < length - block));
  }
  @unroll for (var round = FIRST_ROUND; round < ROUNDS; round++) {
    let start = (round + 1) % 2 * GROUP + lane - column;
    if is_there {
      ordinals[(start + place) % (2 * GROUP)] = own;
    }
    workgroupBarrier();
    if is_there {
      let width = 1u << round;
      let other = (place & ~(width - 1)) ^ width;
      let count = min(length - min(other, length), width);
      // Equal elements of the first half stay ahead.
      let is_second = (place & width) != 0;
      let ahead = count_below(start + other, count, round, own + Key(is_second));
      place = (place & ~width) + select(ahead, count, is_second & (own == ~Key(0)));
    }
  }
  if is_there {
    output[(row / params.inner * params.length + Index(place)) * params.inner + row % params.inner] =
        select(Result(key), Result(column), INDICES);
  }
}
