// Runs of a sequence, read element by element.

fn elements(first: Index) -> array<Stored, RUN> {
  var run: array<Stored, RUN>;
  for (var k = 0u; k < RUN; k++) {
    run[k] = element(first + Index(k));
  }
  return run;
}
