// The second stage of a reduction that was split: merges `params.splits` states for each of
// `params.minors` results. It is the same for every expression.
//
// From the prelude: Index, GROUP, LOADS, params, partials and deliver.
// From the shares: width_log2.
// From a fold: State, empty and merge.

const TILE = 1;
const TILE_RUN = 1;

@compute @workgroup_size(GROUP)
fn reduce_partials(@builtin(workgroup_id) group: vec3u,
                   @builtin(local_invocation_index) lane: u32) {
  let width = 1u << width_log2();
  let depth = Index(GROUP >> width_log2());
  let level = Index(lane >> width_log2());
  let result = Index(group.x) * Index(width) + Index(lane & (width - 1));

  var state = empty();
  if result < params.minors {
    for (var first = level; first < params.splits; first += depth * LOADS) {
      var parts: array<State, LOADS>;
      for (var j = 0u; j < LOADS; j++) {
        let part = min(first + Index(j) * depth, params.splits - 1);
        parts[j] = partials[part * params.minors + result];
      }
      for (var j = 0u; j < LOADS; j++) {
        if first + Index(j) * depth < params.splits {
          state = merge(state, parts[j]);
        }
      }
    }
  }

  state = merge_across(state, lane, width, GROUP);
  if level == 0 && result < params.minors {
    deliver(0, result, 0, state);
  }
}
