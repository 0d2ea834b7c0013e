// The last levels of lane_tree.wgsl, where each NEIGHBOURS lanes in a row share a subgroup. They
// need no barrier.
//
// From a fold: exchange.

fn merge_neighbours(own: State, low: u32, high: u32) -> State {
  var state = own;
  for (var gap = min(high, NEIGHBOURS) / 2; gap >= low; gap /= 2) {
    state = merge(state, exchange(state, gap));
  }
  return state;
}
