// Runs of a computed sequence, each a whole number of the prologue's. `first` is a multiple of RUN.

fn elements(first: Index) -> array<Stored, RUN> {
  var run: array<Stored, RUN>;
  @unroll for (var j = 0u; j < RUN / prologue_RUN; j++) {
    let part = prologue(prologue_Index(first / prologue_RUN + Index(j)));
    for (var k = 0u; k < prologue_RUN; k++) {
      run[j * prologue_RUN + k] = part[k];
    }
  }
  return run;
}
