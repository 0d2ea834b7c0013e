// NumPy's functions of floats, where WGSL's differ or are missing. One copy is made for each type,
// with the type for T and its greatest finite value for T_LARGEST.

const largest_T: T = T_LARGEST;

fn minimum_T(a: T, b: T) -> T {
  return select(b, a, (a < b) | (a != a));
}

fn maximum_T(a: T, b: T) -> T {
  return select(b, a, (a > b) | (a != a));
}

fn sign_T(x: T) -> T {
  return select(T(x > 0) - T(x < 0), x, x != x);
}

fn remainder_T(a: T, b: T) -> T {
  let rest = a % b;
  if rest == 0 {
    return select(abs(rest), -abs(rest), b < 0);
  }
  return select(rest, rest + b, (rest < 0) != (b < 0));
}

// floor(a / b) is wrong where the quotient rounds up to an integer, so the remainder goes first.
fn floor_divide_T(a: T, b: T) -> T {
  let quotient = a / b;
  if b == 0 {
    return quotient;
  }
  let rest = a % b;
  let exact = (a - rest) / b - T((rest != 0) & ((rest < 0) != (b < 0)));
  if exact == 0 {
    return quotient * 0;
  }
  let below = floor(exact);
  return select(below, below + 1, exact - below > 0.5);
}

fn logaddexp_T(a: T, b: T) -> T {
  // Two equal infinities have no difference.
  let gap = select(abs(a - b), T(0), a == b);
  return max(a, b) + log1p(exp(-gap));
}
