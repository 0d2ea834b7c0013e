// A Carry that keeps its rounding error, so that this does not grow with the number of Values.
//
// From the prelude: LOGARITHMS, for the log semirings, where otherwise Values are added.

alias Carry = Pair;

fn carry_of(value: Value) -> Carry {
  return Pair(value, 0);
}

fn absorb(carry: Carry, value: Value) -> Carry {
  if !LOGARITHMS {
    return add_pairs(carry, carry_of(value));
  }
  let direction = select(Value(-1), 1, neutral() < 0);
  let leader = select(carry_of(value), carry, direction * carry.x >= direction * value);
  // Two equal infinities have no difference.
  let gap = select(abs(carry.x - value), 0, carry.x == value);
  return add_pairs(leader, carry_of(direction * log1p(exp(-gap))));
}

fn carried(carry: Carry) -> Value {
  return carry.x;
}
