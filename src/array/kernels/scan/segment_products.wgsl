// The terms of a sparse matrix's product with each column of a sequence: an entry's weight times
// the element that its column selects.
//
// From the prelude: Weight, Column, weight_term, stored_term and semiring_times.

var<storage> weights: array<Weight>;
var<storage> columns: array<Column>;

fn terms(batch: Index, first: Index) -> array<Value, RUN> {
  let factors = loadRun<RUN>(&weights, first / RUN);
  let rows = loadRun<RUN>(&columns, first / RUN);
  var run: array<Value, RUN>;
  for (var k = 0u; k < RUN; k++) {
    let other = stored_term(element(Index(rows[k]) * params.inner + batch));
    run[k] = lift(semiring_times(weight_term(factors[k]), other), first + Index(k));
  }
  return run;
}
