// A fold by the prelude's `combine` alone: min, max, products, and sums of integers.

alias State = Value;

fn empty() -> State {
  return params.neutral;
}

fn merge(a: State, b: State) -> State {
  return combine(a, b);
}

fn exchange(state: State, gap: u32) -> State {
  return State(subgroupShuffleXor(Widened(state), gap));
}

fn absorb(state: State, tile: array<Value, TILE>) -> State {
  return combine(state, combine_tile(tile));
}

fn finish(state: State) -> Value {
  return state;
}
