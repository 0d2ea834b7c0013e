// The terms of a segmented fold that are the elements of a sequence, a row of it for each batch.

fn terms(batch: Index, first: Index) -> array<Value, RUN> {
  let stored = elements(batch * params.length + first);
  var run: array<Value, RUN>;
  for (var k = 0u; k < RUN; k++) {
    run[k] = take_in(stored[k], first + Index(k));
  }
  return run;
}
