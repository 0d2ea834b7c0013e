// Computes an element-wise expression, one run of elements to an invocation.
//
// From the prelude: Index, GROUP, params, fetch, compute and store.

@compute @workgroup_size(GROUP)
fn map(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let run = Index(group.x) * Index(GROUP) + Index(lane);
  if run < params.runs {
    store(run, compute(fetch(0, run)));
  }
}
