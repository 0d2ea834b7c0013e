// The sum or mean of floats. Only the additions within a tile round, so the error does not grow
// with the length.

alias State = Pair;

fn empty() -> State {
  return Pair();
}

fn merge(a: State, b: State) -> State {
  return add_pairs(a, b);
}

fn exchange(state: State, gap: u32) -> State {
  return subgroupShuffleXor(state, gap);
}

fn absorb(state: State, tile: array<Value, TILE>) -> State {
  return add_pairs(state, Pair(combine_tile(tile), 0));
}

fn finish(state: State) -> Value {
  return state.x / params.divisor;
}
