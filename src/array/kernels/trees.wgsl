// The two trees that every reduction uses. Their order is fixed, and does not depend on the
// device's subgroups, so each run gives the same bits.

// Combines a tile's values in pairs, so that rounding grows with the logarithm of their number.
fn combine_tile(tile: array<Value, TILE>) -> Value {
  var tree: array<Value, 2 * TILE>;
  for (var k = 0u; k < TILE; k++) {
    tree[TILE + k] = tile[k];
  }
  for (var k = 1u; k < TILE; k++) {
    let node = TILE - k;
    tree[node] = combine(tree[2 * node], tree[2 * node + 1]);
  }
  return tree[1];
}

var<workgroup> lane_states: array<State, GROUP>;

// Within each block of `high` lanes, merges the states that are a multiple of `low` lanes apart,
// and gives the results to the first `low` lanes. Both are powers of two.
fn merge_across(own: State, lane: u32, low: u32, high: u32) -> State {
  var state = own;
  let place = lane & (high - 1);
  for (var gap = high / 2; gap >= low; gap /= 2) {
    if place >= gap && place < 2 * gap {
      lane_states[lane] = state;
    }
    workgroupBarrier();
    if place < gap {
      state = merge(state, lane_states[lane + gap]);
    }
  }
  workgroupBarrier();
  return state;
}
