// Computes an element-wise expression whose result lies along the minor axis, while an input lies
// along the last major one. A workgroup takes a tile of both, and so uses whole cache lines of each.
//
// From the prelude: Index, Inputs, GROUP, TEAM, LOADS, params, fetch, compute and store.

const LEVELS = GROUP / TEAM;

@compute @workgroup_size(GROUP)
fn map_tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let across = (params.runs + Index(TEAM - 1)) / Index(TEAM);
  let band = Index(group.x) / across;
  let run = (Index(group.x) - band * across) * Index(TEAM) + Index(lane % TEAM);
  let top = band * Index(LEVELS * LOADS) + Index(lane / TEAM);
  if run >= params.runs || top >= params.majors {
    return;
  }
  // Every load is issued before any is used. One past the end repeats the invocation's first, as
  // another invocation might be writing to any other row.
  var inputs: array<Inputs, LOADS>;
  @unroll for (var j = 0u; j < LOADS; j++) {
    let row = top + Index(j * LEVELS);
    inputs[j] = fetch(select(top, row, row < params.majors), run);
  }
  @unroll for (var j = 0u; j < LOADS; j++) {
    let row = top + Index(j * LEVELS);
    if row < params.majors {
      store(row, run, compute(inputs[j]));
    }
  }
}
