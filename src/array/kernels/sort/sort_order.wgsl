// The order of keys, which are moved as their bits.
//
// From the prelude: Key, the unsigned type that holds them; SIGN, the sign bit, or 0 if there is
// none; INFINITY, the bits of a float's infinity, or 0 for integers; and FLIP, which has every bit
// set for a descending order.

// Whether a key with other bits can be equal to this one.
fn has_twin(key: Key) -> bool {
  return INFINITY != 0 && (key & (SIGN - select(Key(1), 0, SIGN == 0))) - 1 >= INFINITY;
}

// An unsigned number that compares as the key does. All NaNs are equal and last, and the two zeros
// are equal.
fn ordinal(key: Key) -> Key {
  if INFINITY == 0 {
    return key ^ SIGN ^ FLIP;
  }
  let magnitude = key & (SIGN - 1);
  let number = select(SIGN + magnitude, SIGN - magnitude, key >= SIGN);
  return select(number, ~Key(0), magnitude > INFINITY) ^ FLIP;
}
