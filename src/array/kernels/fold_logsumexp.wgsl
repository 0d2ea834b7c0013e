// log(sum(exp(x))) in one pass. A state holds the sum of exp(x - peak). The peak is always finite,
// so infinities reach the result through the sum, and never meet in a subtraction.

struct State {
  sum: Pair,
  peak: Value,
}

fn empty() -> State {
  return State(Pair(), -LARGEST);
}

fn raised(state: State, peak: Value) -> State {
  return State(state.sum * exp(state.peak - peak), peak);
}

fn merge(a: State, b: State) -> State {
  let swap = a.peak < b.peak;
  let lower = State(select(b.sum, a.sum, swap), min(a.peak, b.peak));
  let peak = max(a.peak, b.peak);
  return State(add_pairs(select(a.sum, b.sum, swap), raised(lower, peak).sum), peak);
}

fn exchange(state: State, gap: u32) -> State {
  return State(subgroupShuffleXor(state.sum, gap), subgroupShuffleXor(state.peak, gap));
}

fn absorb(before: State, tile: array<Value, TILE>) -> State {
  var highest = tile[0];
  for (var k = 1u; k < TILE; k++) {
    highest = max(highest, tile[k]);
  }
  // Raising the peak rounds the whole sum. Doing so only by steps of more than 1 makes it rare,
  // and makes the earlier errors shrink, even where the values rise all the way.
  var state = before;
  if highest > state.peak + 1 {
    state = raised(state, min(highest, LARGEST));
  }
  var terms: array<Value, TILE>;
  for (var k = 0u; k < TILE; k++) {
    terms[k] = exp(tile[k] - state.peak);
  }
  return State(add_pairs(state.sum, Pair(combine_tile(terms), 0)), state.peak);
}

fn finish(state: State) -> Value {
  return state.peak + log(state.sum.x);
}
