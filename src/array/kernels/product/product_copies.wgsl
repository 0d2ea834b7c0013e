// The copies that fill a ring of slices, for the kernels on matrix units.
//
// From the kernel: slices, and LEFT_LOADS, the copies of an invocation that are of the left factor.

alias Loaded = Element;

// Starts an invocation's copy number `i`: of the run that lies a depth of `k` after `run`.
fn copy_run(to: u32, i: u32, run: Index, k: Index) {
  if i < LEFT_LOADS {
    let along = select(k * params.left.deep, k / RUN, LEFT_DEEP);
    copyRunAsync<RUN>(&slices, to, &left, run + along);
  } else {
    let along = select(k * params.right.deep, k / RUN, RIGHT_DEEP);
    copyRunAsync<RUN>(&slices, to, &right, run + along);
  }
}
