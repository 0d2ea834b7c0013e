// lane_tree.wgsl for a CPU, where a workgroup merges all of its states or none. Each lane walks the
// whole tree, which therefore compiles to scalar code. Lanes that took one merge each would have
// to scatter and gather their states.
//
// From the prelude: MERGED, the number of states, which is GROUP or 1.

var<workgroup> lane_states: array<State, MERGED>;

fn merge_across(own: State, lane: u32, low: u32, high: u32) -> State {
  if MERGED == 1 {
    return own;
  }
  lane_states[lane] = own;
  workgroupBarrier();
  var states: array<State, MERGED>;
  @unroll for (var i = 0u; i < MERGED; i++) {
    states[i] = lane_states[i];
  }
  @unroll for (var i = 1u; i < MERGED; i++) {
    let place = MERGED - i;
    let first = place - (1u << firstLeadingBit(place));
    states[first] = merge(states[first], states[place]);
  }
  return states[0];
}
