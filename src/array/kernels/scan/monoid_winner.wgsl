// The position of the first term that `plus` prefers to all others, or -1 among no terms.
//
// From the prelude: Index, Term, Bits, neutral_term and plus, which gives one of its arguments, and
// Word, which holds both Bits and an Index.

// The bits of a term, and its position.
alias Value = vec2<Word>;

const NOWHERE = ~Word(0);

fn neutral() -> Value {
  return Value(Word(bitcast<Bits>(neutral_term())), NOWHERE);
}

fn lift(term: Term, position: Index) -> Value {
  return Value(Word(bitcast<Bits>(term)), Word(position));
}

fn beats(challenger: Value, holder: Value) -> bool {
  let held = bitcast<Term>(Bits(holder.x));
  return (plus(held, bitcast<Term>(Bits(challenger.x))) != held) & (held == held);
}

fn combine(a: Value, b: Value) -> Value {
  return select(a, b, beats(b, a) | (!beats(a, b) & (b.y < a.y)));
}

fn finish(value: Value) -> i64 {
  return select(i64(value.y), -1, value.y == NOWHERE);
}
