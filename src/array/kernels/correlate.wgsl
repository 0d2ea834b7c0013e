// Correlation by direct sums: output[p] is the sum over t of taps[t] * signal[p + t + origin].
//
// A workgroup makes a tile of WIDTH columns and STRIPS * RUN rows, and takes the taps a block at a
// time. An invocation makes RUN results in one column, so that each value that it loads serves up
// to BLOCK_ROWS taps. If FLAT, the arrays have one axis, which is folded into rows of WIDTH.
//
// If MENDS, `estimate` is the result by FFT. One NaN or infinity in an input spoils all of that,
// and only then are the sums made.
//
// From the prelude: Value, Index, product, is_finite, and the constants named here.

alias Place = vec2<Index>;  // A column and a row.

struct Plane {
  offset: Index,
  strides: Place,
  size: Place,
}

struct Params {
  signal: Plane,
  taps: Plane,
  estimate: Plane,  // Its size is the output's.
  origin: Place,    // Negative numbers wrap, and so lie outside the signal.
  tiles_across: Index,
  blocks_across: Index,
  first_block: Index,  // If not 0, which takes RESUMES, the output holds the earlier sums.
  end_block: Index,
}

var<uniform> params: Params;
var<storage> signal: array<Value>;
var<storage> taps: array<Value>;
var<storage> estimate: array<Value>;
var<storage, read_write> output: array<Value>;

const GROUP = WIDTH * STRIPS;
const WINDOW = RUN + BLOCK_ROWS - 1;
const PITCH = select(WIDTH + BLOCK_COLUMNS, WIDTH, FLAT);
const TILE_ROWS = STRIPS * RUN + BLOCK_ROWS - select(1, 0, FLAT);
const ROUNDS = (TILE_ROWS + STRIPS - 1) / STRIPS;
const CELLS = ROUNDS * STRIPS * PITCH;
const BLOCK_CELLS = BLOCK_ROWS * BLOCK_COLUMNS;
var<workgroup> tile: array<Value, CELLS>;
var<workgroup> block: array<Value, BLOCK_CELLS>;

alias Sums = array<Value, RUN>;

fn place(column: Index, row: Index) -> Place {
  return select(Place(column, row), Place(column + row * WIDTH, 0), FLAT);
}

fn shift(column: u32, row: u32) -> Place {
  return place(Index(column), Index(row));
}

fn holds(plane: Plane, at: Place) -> bool {
  return (at.x < plane.size.x) & (FLAT | (at.y < plane.size.y));
}

fn address(plane: Plane, at: Place) -> Index {
  return plane.offset + at.x * plane.strides.x + at.y * plane.strides.y;
}

// It has no branch, so that many of these loads can be in flight at once.
fn value_at(at: Place) -> Value {
  let inside = holds(params.signal, at);
  return select(Value(), signal[select(0, address(params.signal, at), inside)], inside);
}

// Every load is issued before the first value is stored, so that they take one wait.
fn load_block(first_value: Place, first_tap: Place, lane: u32) {
  var values: array<Value, ROUNDS>;
  let own = first_value + shift(lane % WIDTH, lane / WIDTH);
  @unroll for (var round = 0u; round < ROUNDS; round++) {
    values[round] = value_at(own + shift(0, round * STRIPS));
  }
  // The columns to the right of the tile. In one dimension they are the next row.
  const MARGIN_ROWS = GROUP / BLOCK_COLUMNS;
  const MARGIN_ROUNDS = (TILE_ROWS + MARGIN_ROWS - 1) / MARGIN_ROWS;
  var margin: array<Value, MARGIN_ROUNDS>;
  let column = WIDTH + lane % BLOCK_COLUMNS;
  @unroll for (var round = 0u; round < select(MARGIN_ROUNDS, 0, FLAT); round++) {
    let row = min(lane / BLOCK_COLUMNS + round * MARGIN_ROWS, TILE_ROWS - 1);
    margin[round] = value_at(first_value + shift(column, row));
  }
  for (var cell = lane; cell < BLOCK_CELLS; cell += GROUP) {
    let at = first_tap + shift(cell % BLOCK_COLUMNS, cell / BLOCK_COLUMNS);
    if holds(params.taps, at) {
      block[cell] = taps[address(params.taps, at)];
    }
  }

  @unroll for (var round = 0u; round < ROUNDS; round++) {
    tile[(lane / WIDTH + round * STRIPS) * PITCH + lane % WIDTH] = values[round];
  }
  @unroll for (var round = 0u; round < select(MARGIN_ROUNDS, 0, FLAT); round++) {
    let row = lane / BLOCK_COLUMNS + round * MARGIN_ROWS;
    if row < TILE_ROWS {
      tile[row * PITCH + column] = margin[round];
    }
  }
}

// The invocation's first cell for the taps of column `j`. The limit changes nothing, but shows
// compilers that offsets from it cannot wrap.
fn top_cell(lane: u32, j: u32) -> u32 {
  return min(lane / WIDTH * RUN * PITCH + lane % WIDTH + j, CELLS - 1 - (WINDOW - 1) * PITCH);
}

// In one dimension, as in NumPy, there are no zeros beyond the ends for these taps to spoil.
fn add_infinite_taps(sums: ptr<function, Sums>, first_value: Place, first_tap: Place, lane: u32) {
  for (var cell = 0u; cell < BLOCK_CELLS; cell++) {
    let tap = block[cell];
    if holds(params.taps, first_tap + shift(cell, 0)) && !is_finite(tap) {
      @unroll for (var r = 0u; r < RUN; r++) {
        let term = product(tap, tile[top_cell(lane, 0) + cell + r * PITCH]);
        sums[r] += select(Value(), term, holds(params.signal, first_value + shift(cell, r)));
      }
    }
  }
}

// Each block has sums of its own, which keeps the rounding error of many taps small.
fn add_block(totals: ptr<function, Sums>, first_value: Place, first_tap: Place, lane: u32) {
  var sums: Sums;
  var has_skipped = false;
  let columns = u32(min(params.taps.size.x - first_tap.x, BLOCK_COLUMNS));
  for (var j = 0u; j < min(columns, BLOCK_COLUMNS); j++) {
    let top = top_cell(lane, j);
    var window: array<Value, WINDOW>;
    @unroll for (var r = 0u; r < WINDOW; r++) {
      window[r] = tile[top + r * PITCH];
    }
    var column: array<Value, BLOCK_ROWS>;
    @unroll for (var i = 0u; i < BLOCK_ROWS; i++) {
      column[i] = block[i * BLOCK_COLUMNS + j];
    }
    @unroll for (var i = 0u; i < BLOCK_ROWS; i++) {
      let is_plain = !FLAT || is_finite(column[i]);
      has_skipped |= !is_plain;
      if is_plain & holds(params.taps, first_tap + shift(j, i)) {
        @unroll for (var r = 0u; r < RUN; r++) {
          sums[r] += product(column[i], window[r + i]);
        }
      }
    }
  }
  if has_skipped {
    add_infinite_taps(&sums, first_value, first_tap, lane);
  }
  @unroll for (var r = 0u; r < RUN; r++) {
    totals[r] += sums[r];
  }
}

@compute @workgroup_size(GROUP)
fn correlate(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let corner = place(Index(group.x) % params.tiles_across * WIDTH,
                     Index(group.x) / params.tiles_across * (STRIPS * RUN));
  let own = corner + shift(lane % WIDTH, lane / WIDTH * RUN);
  let result = Plane(0, Place(1, params.estimate.size.x), params.estimate.size);
  let is_sound = MENDS && is_finite(estimate[params.estimate.offset]);

  var totals: Sums;
  if is_sound || (RESUMES && params.first_block != 0) {
    @unroll for (var r = 0u; r < RUN; r++) {
      let at = own + shift(0, r);
      if holds(result, at) && (is_sound || !RESUMES) {
        totals[r] = estimate[address(params.estimate, at)];
      } else if holds(result, at) {
        totals[r] = output[address(result, at)];
      }
    }
  }
  let end = select(params.end_block, 1, ONE_BLOCK);
  for (var number = select(params.first_block, 0, ONE_BLOCK); number < end && !is_sound; number++) {
    let first_tap = place(number % params.blocks_across * BLOCK_COLUMNS,
                          number / params.blocks_across * BLOCK_ROWS);
    load_block(corner + params.origin + first_tap, first_tap, lane);
    workgroupBarrier();
    add_block(&totals, own + params.origin + first_tap, first_tap, lane);
    workgroupBarrier();
  }
  @unroll for (var r = 0u; r < RUN; r++) {
    let at = own + shift(0, r);
    if holds(result, at) {
      output[address(result, at)] = totals[r];
    }
  }
}
