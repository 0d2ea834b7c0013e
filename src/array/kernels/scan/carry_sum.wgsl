// A Carry of sums, which keeps its rounding error so that this does not grow with their number.

alias Carry = Pair;

fn carry_of(value: Value) -> Carry {
  return Pair(value, 0);
}

fn absorb(carry: Carry, value: Value) -> Carry {
  return add_pairs(carry, carry_of(value));
}

fn carried(carry: Carry) -> Value {
  return carry.x;
}
