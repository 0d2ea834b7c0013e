// Reduces so few elements that one invocation takes all of them, in LOADS runs. It does so for SHARE
// rows, or else for SHARE runs of columns.
//
// From the prelude: Index, Value, Inputs, GROUP, RUN, LOADS, SHARE, ALONG_ROWS, params, fetch,
// compute and deliver. From a fold: empty and absorb_at.

const TILE_RUN = select(1, RUN, ALONG_ROWS);
const TILE = LOADS * TILE_RUN;
// The results that come of one load.
const RESULTS = RUN / TILE_RUN;

fn finish_unit(unit: Index, inputs: array<Inputs, LOADS>) {
  var tiles: array<array<Value, TILE>, RESULTS>;
  @unroll for (var j = 0u; j < LOADS; j++) {
    let values = compute(inputs[j]);
    @unroll for (var k = 0u; k < RUN; k++) {
      let is_there = !ALONG_ROWS || k == 0 || j + 1 < LOADS || Index(j * RUN + k) < params.minors;
      tiles[k / TILE_RUN][j * TILE_RUN + k % TILE_RUN] = select(params.neutral, values[k], is_there);
    }
  }
  @unroll for (var k = 0u; k < RESULTS; k++) {
    let state = absorb_at(empty(), tiles[k], 0, TILE_RUN);
    if ALONG_ROWS {
      deliver(unit, 0, 0, state);
    } else if unit * RUN + Index(k) < params.minors {
      deliver(0, unit * RUN + Index(k), 0, state);
    }
  }
}

@compute @workgroup_size(GROUP)
fn reduce_short(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let units = select(params.runs, params.majors, ALONG_ROWS);
  let first = Index(group.x) * Index(GROUP * SHARE) + Index(lane);
  // Every load is issued before any is used. One past the end repeats the last.
  var inputs: array<array<Inputs, LOADS>, SHARE>;
  @unroll for (var i = 0u; i < SHARE; i++) {
    let unit = min(first + Index(i * GROUP), units - 1);
    @unroll for (var j = 0u; j < LOADS; j++) {
      inputs[i][j] = fetch(select(Index(j), unit, ALONG_ROWS), select(unit, Index(j), ALONG_ROWS));
    }
  }
  @unroll for (var i = 0u; i < SHARE; i++) {
    if first + Index(i * GROUP) < units {
      finish_unit(first + Index(i * GROUP), inputs[i]);
    }
  }
}
