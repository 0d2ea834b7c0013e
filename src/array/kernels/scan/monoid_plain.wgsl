// A monoid says how terms are folded: `lift` makes a term a Value, `combine` joins two neighbouring
// Values, of which `neutral` changes none, and `finish` gives the result. A Value is a scalar or a
// vector, so that subgroups can pass it. This one folds the terms as they are.
//
// From the prelude: Index, Term, neutral_term and plus.

alias Value = Term;

fn neutral() -> Value {
  return neutral_term();
}

fn lift(term: Term, position: Index) -> Value {
  return term;
}

fn combine(a: Value, b: Value) -> Value {
  return plus(a, b);
}

fn finish(value: Value) -> Term {
  return value;
}
