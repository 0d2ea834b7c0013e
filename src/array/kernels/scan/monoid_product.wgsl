// The product of floats, as a fraction and a power of two. The product of a stretch in the middle
// may be out of range where no product from the start is, as after a zero.
//
// From the prelude: Index, Term and LARGEST.

alias Value = vec2<Term>;

fn neutral() -> Value {
  return Value(0.5, 1);
}

fn lift(term: Term, position: Index) -> Value {
  let parts = frexp(term);
  return select(Value(term, 0), Value(parts.fract, Term(parts.exp)), abs(term) <= LARGEST);
}

fn combine(a: Value, b: Value) -> Value {
  let product = Value(a.x * b.x, a.y + b.y);
  return select(product, Value(2 * product.x, product.y - 1), abs(product.x) < 0.5);
}

fn finish(value: Value) -> Term {
  return ldexp(value.x, i32(clamp(value.y, -4096, 4096)));
}
