// A Carry takes in any number of Values, one after another. This one is just their fold.

alias Carry = Value;

fn carry_of(value: Value) -> Carry {
  return value;
}

fn absorb(carry: Carry, value: Value) -> Carry {
  return combine(carry, value);
}

fn carried(carry: Carry) -> Value {
  return carry;
}
