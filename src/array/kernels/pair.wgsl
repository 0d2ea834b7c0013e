// A sum and its rounding error, which together hold about twice the digits of a Value.
alias Pair = vec2<Value>;

// Adds by the two-sum algorithm. The result's `x` is the rounded sum of all four parts.
fn add_pairs(a: Pair, b: Pair) -> Pair {
  let sum = a.x + b.x;
  let from_b = sum - a.x;
  let error = ((a.x - (sum - from_b)) + (b.x - from_b)) + (a.y + b.y);
  // The error of an infinite sum is NaN, which must not reach the sum.
  let low = select(Value(0), error, abs(error) <= LARGEST);
  let high = sum + low;
  return Pair(high, low - (high - sum));
}
