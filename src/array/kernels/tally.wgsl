// Adds many elements to a small output, at computed positions. Each workgroup adds up its share in
// its own memory first, where contention costs little. A negative position is skipped.
//
// From the prelude: Index, Element, Value, GROUP, RUN, SLOTS, params, output, fetch, compute and
// update.

var<workgroup> totals: array<atomic<Element>, SLOTS>;

@compute @workgroup_size(GROUP)
fn tally(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = Index(group.x) * params.splits * Index(GROUP);
  let end = min(first + params.splits * Index(GROUP), params.runs);
  for (var run = first + Index(lane); run < end; run += Index(GROUP)) {
    let values = compute(fetch(0, run));
    for (var k = 0u; k < RUN; k++) {
      if run * RUN + Index(k) < params.minors && values[k].position >= 0 {
        atomicAdd(&totals[u32(values[k].position)], values[k].element);
      }
    }
  }
  workgroupBarrier();
  for (var slot = lane; slot < arrayLength(&output); slot += GROUP) {
    let total = atomicLoad(&totals[slot]);
    if total != 0 {
      update(Value(i64(slot), total));
    }
  }
}
