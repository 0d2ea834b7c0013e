// Updates the output at computed positions, one element to an invocation. A negative position is
// skipped.
//
// From the prelude: Index, GROUP, params, fetch, compute and update.

@compute @workgroup_size(GROUP)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let run = Index(group.x) * Index(GROUP) + Index(lane);
  if run < params.runs {
    let value = compute(fetch(0, run))[0];
    if value.position >= 0 {
      update(value);
    }
  }
}
