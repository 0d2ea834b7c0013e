// Reduces along the minor axes, which are the near ones in memory. A team of neighbouring lanes
// walks each row, and `params.splits` workgroups share it.
//
// From the prelude: Index, Value, Inputs, GROUP, RUN, LOADS, params, fetch, compute and deliver.
// From the shares: width_log2, to_fetch, share_of_row and is_before.
// From a fold: State, empty and absorb_at.

const TILE = RUN * LOADS;
const TILE_RUN = RUN;

@compute @workgroup_size(GROUP)
fn reduce_rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let width = 1u << width_log2();
  let team = Index(width);
  let member = Index(lane & (width - 1));
  let row = Index(group.x) * Index(GROUP >> width_log2()) + Index(lane >> width_log2());
  let part = Index(group.y);

  var state = empty();
  if row < params.majors {
    let share = share_of_row(part, team);
    let gap = share.w;
    for (var first = share.x + member; is_before(first, member, share.y); first += share.z) {
      // Every load is issued before any is used. One past the end is masked.
      var inputs: array<Inputs, LOADS>;
      for (var j = 0u; j < LOADS; j++) {
        inputs[j] = fetch(row, to_fetch(first + Index(j) * gap, params.runs));
      }
      var tile: array<Value, TILE>;
      for (var j = 0u; j < LOADS; j++) {
        let values = compute(inputs[j]);
        for (var k = 0u; k < RUN; k++) {
          tile[j * RUN + k] = values[k];
        }
      }
      if (first + (LOADS - 1) * gap + 1) * RUN > params.minors {
        for (var i = 0u; i < TILE; i++) {
          let column = (first + Index(i / RUN) * gap) * RUN + Index(i % RUN);
          tile[i] = select(params.neutral, tile[i], column < params.minors);
        }
      }
      state = absorb_at(state, tile, first * RUN, gap * RUN);
    }
  }

  state = merge_across(state, lane, 1, width);
  if member == 0 && row < params.majors {
    deliver(row, 0, part * params.majors + row, state);
  }
}
