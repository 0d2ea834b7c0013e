// An element-wise expression of a value that another kernel has just computed.
//
// From the prelude: Index, Computed, Given, Stored, given, fetch and compute.

fn finish(row: Index, column: Index, value: Computed) -> Stored {
  given = Given(value);
  return Stored(compute(fetch(row, column))[0]);
}
