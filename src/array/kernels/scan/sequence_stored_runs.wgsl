// Runs of a sequence that is dense and aligned. `first` is a multiple of RUN.
//
// From the prelude: WHOLE_RUNS, if the binding ends where a run does, and bound_elements.

fn elements(first: Index) -> array<Stored, RUN> {
  let run = first / RUN;
  // `loadRun` starts with the same test, so the compiler drops its path for a broken run.
  if !WHOLE_RUNS | (run < bound_elements() / RUN) {
    return loadRun<RUN>(&input, run);
  }
  return array<Stored, RUN>();
}
