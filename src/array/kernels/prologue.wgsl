// An element-wise expression whose values another kernel takes in place of an array's elements.
//
// From the prelude: Index, Stored, RUN, params, fetch and compute.

// A run past the end gives the last.
fn finish(run: Index) -> array<Stored, RUN> {
  let values = compute(fetch(0, min(run, params.runs - 1)));
  var stored: array<Stored, RUN>;
  for (var k = 0u; k < RUN; k++) {
    stored[k] = Stored(values[k]);
  }
  return stored;
}
