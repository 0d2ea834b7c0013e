// The place of the first extreme value, or of the first NaN: argmin and argmax.
//
// From the prelude: Index, Value, Widened, params and reaches.
// From the skeleton: TILE and TILE_RUN.

struct State {
  value: Value,
  place: Index,
}

// If this is never beaten, every value is the neutral one, and the first place is right.
fn empty() -> State {
  return State(params.neutral, 0);
}

fn beats(challenger: Value, holder: Value) -> bool {
  return !reaches(holder, challenger) & (holder == holder);
}

fn merge(a: State, b: State) -> State {
  let wins = beats(b.value, a.value) | (!beats(a.value, b.value) & (b.place < a.place));
  return State(select(a.value, b.value, wins), select(a.place, b.place, wins));
}

fn exchange(state: State, gap: u32) -> State {
  return State(Value(subgroupShuffleXor(Widened(state.value), gap)),
               subgroupShuffleXor(state.place, gap));
}

// The tile is runs of TILE_RUN places, `gap` apart. An invocation meets its places in rising order.
fn absorb_at(before: State, tile: array<Value, TILE>, first: Index, gap: Index) -> State {
  var state = before;
  for (var k = 0u; k < TILE; k++) {
    if beats(tile[k], state.value) {
      state = State(tile[k], first + Index(k / TILE_RUN) * gap + Index(k % TILE_RUN));
    }
  }
  return state;
}

fn finish(state: State) -> i64 {
  return i64(state.place);
}
