// Reduces along the major axes, which are the far ones in memory. Neighbouring lanes take
// neighbouring runs of columns. The rows are dealt to the levels of a workgroup, and to
// `params.splits` workgroups.
//
// From the prelude: Index, Value, Inputs, GROUP, RUN, LOADS, params, fetch, compute and deliver.
// From the shares: width_log2, to_fetch, level_of, share_of, walks, reads and keep_in_step.
// From a fold: State, empty and absorb_at.

const TILE = LOADS;
const TILE_RUN = 1;

@compute @workgroup_size(GROUP)
fn reduce_columns(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let width = 1u << width_log2();
  let depth = Index(GROUP >> width_log2());
  let level = Index(level_of(lane));
  let run = Index(group.x) * Index(width) + Index(lane & (width - 1));
  let part = Index(group.y);

  var states: array<State, RUN>;
  for (var k = 0u; k < RUN; k++) {
    states[k] = empty();
  }
  if walks(run) {
    let share = share_of(part, params.majors, depth * LOADS);
    for (var first = share.x + level; first < share.y; first += share.z) {
      if reads(run) {
        // Every load is issued before any is used. One past the end is masked.
        var inputs: array<Inputs, LOADS>;
        for (var j = 0u; j < LOADS; j++) {
          inputs[j] = fetch(to_fetch(first + Index(j) * depth, params.majors), run);
        }
        var tiles: array<array<Value, TILE>, RUN>;
        for (var j = 0u; j < LOADS; j++) {
          let values = compute(inputs[j]);
          let is_there = first + Index(j) * depth < params.majors;
          for (var k = 0u; k < RUN; k++) {
            tiles[k][j] = select(params.neutral, values[k], is_there);
          }
        }
        for (var k = 0u; k < RUN; k++) {
          states[k] = absorb_at(states[k], tiles[k], first, depth);
        }
      }
      keep_in_step();
    }
  }

  for (var k = 0u; k < RUN; k++) {
    let state = merge_across(states[k], lane, width, GROUP);
    let column = run * RUN + Index(k);
    if level == 0 && column < params.minors {
      deliver(0, column, part * params.minors + column, state);
    }
  }
}
