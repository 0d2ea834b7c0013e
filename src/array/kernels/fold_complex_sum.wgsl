// The sum or mean of complex numbers, with the rounding error of each part kept as in pair.wgsl.

struct State {
  high: Value,
  low: Value,
}

fn empty() -> State {
  return State();
}

fn merge(a: State, b: State) -> State {
  let sum = a.high + b.high;
  let from_b = sum - a.high;
  let error = ((a.high - (sum - from_b)) + (b.high - from_b)) + (a.low + b.low);
  let low = select(Value(), error, abs(error) <= LARGEST);
  let high = sum + low;
  return State(high, low - (high - sum));
}

fn exchange(state: State, gap: u32) -> State {
  return State(subgroupShuffleXor(state.high, gap), subgroupShuffleXor(state.low, gap));
}

fn absorb(state: State, tile: array<Value, TILE>) -> State {
  return merge(state, State(combine_tile(tile), Value()));
}

fn finish(state: State) -> Value {
  return state.high / params.divisor.x;
}
