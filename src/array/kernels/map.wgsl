// Computes an element-wise expression, LOADS runs of elements to an invocation.
//
// From the prelude: Index, Inputs, GROUP, LOADS, params, fetch, compute and store.

@compute @workgroup_size(GROUP)
fn map(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = Index(group.x) * Index(GROUP * LOADS) + Index(lane);
  if first + (LOADS - 1) * Index(GROUP) < params.runs {
    // Every load is issued before any is used.
    var inputs: array<Inputs, LOADS>;
    @unroll for (var j = 0u; j < LOADS; j++) {
      inputs[j] = fetch(0, first + Index(j * GROUP));
    }
    @unroll for (var j = 0u; j < LOADS; j++) {
      store(0, first + Index(j * GROUP), compute(inputs[j]));
    }
  } else if LOADS > 1 {
    for (var run = first; run < params.runs; run += Index(GROUP)) {
      store(0, run, compute(fetch(0, run)));
    }
  }
}
