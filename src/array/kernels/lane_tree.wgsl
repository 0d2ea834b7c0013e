// The tree over a workgroup's lanes that every reduction uses. Its order is fixed, and does not
// depend on the device's subgroups, so each run gives the same bits.
//
// From the prelude: merge_neighbours, and NEIGHBOURS, the lanes that it spans.

var<workgroup> lane_states: array<State, GROUP>;

// Within each block of `high` lanes, merges the states that are a multiple of `low` lanes apart,
// and gives the results to the first `low` lanes. Both are powers of two.
fn merge_across(own: State, lane: u32, low: u32, high: u32) -> State {
  var state = own;
  let nearest = max(low, NEIGHBOURS);
  if high > nearest {
    let place = lane & (high - 1);
    for (var gap = high / 2; gap >= nearest; gap /= 2) {
      if place >= gap && place < 2 * gap {
        lane_states[lane] = state;
      }
      workgroupBarrier();
      if place < gap {
        state = merge(state, lane_states[lane + gap]);
      }
    }
    workgroupBarrier();
  }
  return merge_neighbours(state, low, high);
}
