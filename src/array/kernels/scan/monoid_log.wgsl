// The sum in a log semiring, and its Carry. Only a result takes a logarithm.
//
// From the prelude: Index, Term and neutral_term, which is infinity if the terms are negated.

// A peak, and the sum of exp(term - peak).
alias Value = vec2<Term>;

fn directed(term: Term) -> Term {
  return select(0 - term, term, neutral_term() < 0);
}

// Two equal infinities have no difference.
fn ratio(term: Term, peak: Term) -> Term {
  return exp(select(term - peak, 0, term == peak));
}

fn neutral() -> Value {
  return Value(directed(neutral_term()), 0);
}

fn lift(term: Term, position: Index) -> Value {
  return Value(directed(term), 1);
}

fn combine(a: Value, b: Value) -> Value {
  let higher = select(a, b, a.x < b.x);
  let lower = select(b, a, a.x < b.x);
  return Value(higher.x, fma(lower.y, ratio(lower.x, higher.x), higher.y));
}

fn finish(value: Value) -> Term {
  return directed(value.x + log(value.y));
}

// A Value, and the rounding error of its sum.
alias Carry = vec3<Term>;

fn carry_of(value: Value) -> Carry {
  return Carry(value, 0);
}

// Raising the peak rounds the whole sum, so it is done only by steps of more than 1.
fn absorb(carry: Carry, value: Value) -> Carry {
  let peak = select(carry.x, value.x, value.x > carry.x + 1);
  let scaled = carry.yz * ratio(carry.x, peak);
  let term = value.y * ratio(value.x, peak) + scaled.y;
  let sum = scaled.x + term;
  return Carry(peak, sum, term - (sum - scaled.x));
}

fn carried(carry: Carry) -> Value {
  return carry.xy;
}
