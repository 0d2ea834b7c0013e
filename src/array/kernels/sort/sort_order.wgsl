// The order of keys, which are moved as their bits.
//
// From the prelude: Key, the unsigned type that holds them; SIGN, the sign bit, or 0 if there is
// none; INFINITY, the bits of a float's infinity, or 0 for integers; and FLIP, which has every bit
// set for a descending order.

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
