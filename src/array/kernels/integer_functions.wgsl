// NumPy's functions of integers, where WGSL's differ or are missing. One copy is made for each
// type, signed or not, with the type for T and its width for T_BITS.

fn remainder_T(a: T, b: T) -> T {
  let rest = a % b;
  return select(rest, rest + b, (rest != 0) & ((rest < 0) != (b < 0)));
}

fn floor_divide_T(a: T, b: T) -> T {
  let rest = a % b;
  let quotient = a / b - T((rest != 0) & ((rest < 0) != (b < 0)));
  return select(quotient, T(0), b == 0);
}

fn pow_T(base: T, exponent: T) -> T {
  if exponent < 0 {
    return select(T(0), select(T(1), base, (exponent & 1) != 0), abs(base) == 1);
  }
  var result = T(1);
  var factor = base;
  for (var left = exponent; left != 0; left /= 2) {
    if (left & 1) != 0 {
      result *= factor;
    }
    factor *= factor;
  }
  return result;
}

fn left_shift_T(x: T, count: T) -> T {
  return select(x << u32(count), T(0), (count < 0) | (count >= T_BITS));
}

fn right_shift_T(x: T, count: T) -> T {
  return select(x >> u32(count), T(0) - T(x < 0), (count < 0) | (count >= T_BITS));
}
