// What the product kernels share: a task is one tile of one matrix, over a span of the depth.
//
// From the prelude: Index, Element, Sum, Stored, TILE_ROWS, TILE_COLUMNS, RUN, WHOLE_RUNS, finish.
// From the kernel: Loaded.

struct Parameters {
  rows: Index,
  columns: Index,
  depth: Index,
  span: Index,
  matrices: Index,
  tasks: Index,
  batch: array<Index, BATCH_AXES>,
  left: Layout,  // in runs
  right: Layout,
}
var<immediate> params: Parameters;
var<storage> left: array<Loaded>;
var<storage> right: array<Loaded>;
var<storage, read_write> output: array<Stored>;

struct Task {
  left: Index,    // where its factors start
  right: Index,
  row: Index,     // its tile's corner
  column: Index,
  first: Index,   // its span
  end: Index,
  above: Index,   // the output's rows that come before its matrix
}

// Tasks go down bands of this many tiles, so that those which run together share their factors.
const BAND = 8;

fn task_of(number: Index) -> Task {
  let down = (params.rows + TILE_ROWS - 1) / TILE_ROWS;
  let across = (params.columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
  let slab = number / (down * across);
  let tile = number % (down * across);
  let top = tile / (BAND * across) * BAND;
  let height = min(BAND, down - top);
  let within = tile - top * across;
  let matrix = slab % params.matrices;
  let first = slab / params.matrices * params.span;
  return Task(start_of(params.left, matrix), start_of(params.right, matrix),
              (top + within % height) * TILE_ROWS, within / height * TILE_COLUMNS,
              first, min(first + params.span, params.depth), slab * params.rows);
}

// Stores a run of sums, given their place in the tile.
fn deliver(task: Task, tile_row: u32, tile_column: u32, sums: array<Sum, RUN>) {
  let row = task.row + Index(tile_row);
  let column = task.column + Index(tile_column);
  if row >= params.rows || column >= params.columns { return; }
  let at = (task.above + row) * params.columns + column;
  var values: array<Stored, RUN>;
  @unroll for (var i = 0u; i < RUN; i++) {
    if WHOLE_RUNS || column + Index(i) < params.columns {
      values[i] = finish(task.above + row, column + Index(i), sums[i]);
      if !WHOLE_RUNS { output[at + Index(i)] = values[i]; }
    }
  }
  if WHOLE_RUNS { storeRun(&output, at / RUN, values); }
}
