// A product in any semiring on a GPU's ordinary arithmetic. Slices of both factors pass through
// workgroup memory, two at a time, and each invocation keeps a part of the tile in registers.
//
// From the prelude: TILE_DEPTH, PART_ROWS, PART_COLUMNS, LEFT_DEEP and RIGHT_DEEP (whether a factor
// is contiguous along the depth), the semiring and accumulate; IS_CHEAP, if that is worth unrolling
// as accumulate_quickly; and HAS_QUICK, if that is wrong for the weights that is_unruly finds.
// RUN is 4.

const DOWN = TILE_ROWS / PART_ROWS;
const ACROSS = TILE_COLUMNS / PART_COLUMNS;
const GROUP = DOWN * ACROSS;
const LEFT_LOADS = TILE_ROWS * TILE_DEPTH / (RUN * GROUP);
const LOADS = LEFT_LOADS + TILE_COLUMNS * TILE_DEPTH / (RUN * GROUP);
// A slice has a line for each depth. The padding spreads the stores that cross lines over banks.
const LEFT_PITCH = TILE_ROWS + RUN;
const RIGHT_PITCH = TILE_COLUMNS + RUN;
const RIGHT_SLICE = TILE_DEPTH * LEFT_PITCH;
const STAGE = RIGHT_SLICE + TILE_DEPTH * RIGHT_PITCH;

var<workgroup> slices: array<Sum, 2 * STAGE>;
var<workgroup> met_unruly: atomic<u32>;

alias Part = array<array<Sum, PART_COLUMNS>, PART_ROWS>;
alias Loaded = vec4<Element>;
alias Fetched = array<Loaded, LOADS>;

// Where in its slice an invocation's load number `i` starts: along the tile, and in depth.
fn place_of(lane: u32, i: u32) -> vec2u {
  let is_left = i < LEFT_LOADS;
  let run = lane + GROUP * select(i - LEFT_LOADS, i, is_left);
  if select(RIGHT_DEEP, LEFT_DEEP, is_left) {
    return vec2(run / (TILE_DEPTH / RUN), run % (TILE_DEPTH / RUN) * RUN);
  }
  let runs = select(u32(TILE_COLUMNS / RUN), TILE_ROWS / RUN, is_left);
  return vec2(run % runs * RUN, run / runs);
}

// The run of a factor at `outer` and `k`. Past the edge it is the last, whose sums are not stored.
fn run_at(factor: Layout, is_deep: bool, outer: Index, count: Index, k: Index) -> Index {
  if is_deep { return min(outer, count - 1) * factor.outer + k / RUN; }
  return min(outer, count - 1) / RUN + k * factor.deep;
}

fn fetch(lane: u32, runs: ptr<function, array<Index, LOADS>>, remaining: Index) -> Fetched {
  var fetched: Fetched;
  @unroll for (var i = 0u; i < LOADS; i++) {
    fetched[i] = Loaded(Element(semiring_zero()));
    let is_inside = Index(place_of(lane, i).y) < remaining;
    if i < LEFT_LOADS {
      if is_inside { fetched[i] = left[runs[i]]; }
      runs[i] += select(TILE_DEPTH * params.left.deep, TILE_DEPTH / RUN, LEFT_DEEP);
    } else {
      if is_inside { fetched[i] = right[runs[i]]; }
      runs[i] += select(TILE_DEPTH * params.right.deep, TILE_DEPTH / RUN, RIGHT_DEEP);
    }
  }
  return fetched;
}

fn stash(lane: u32, stage: u32, fetched: Fetched) {
  var unruly = false;
  @unroll for (var i = 0u; i < LOADS; i++) {
    let is_left = i < LEFT_LOADS;
    let pitch = select(u32(RIGHT_PITCH), LEFT_PITCH, is_left);
    let place = place_of(lane, i);
    let at = stage + select(u32(RIGHT_SLICE), 0, is_left) + place.y * pitch + place.x;
    let run = array(Sum(fetched[i][0]), Sum(fetched[i][1]), Sum(fetched[i][2]), Sum(fetched[i][3]));
    if select(RIGHT_DEEP, LEFT_DEEP, is_left) {
      @unroll for (var j = 0u; j < RUN; j++) { slices[at + j * pitch] = run[j]; }
    } else {
      storeRun(&slices, at / RUN, run);
    }
    unruly |= is_unruly(run[0]) | is_unruly(run[1]) | is_unruly(run[2]) | is_unruly(run[3]);
  }
  if HAS_QUICK && unruly { atomicStore(&met_unruly, 1); }
}

// A part's rows are runs that lie DOWN runs apart, and its columns ACROSS; `own` has the first.
fn add_depth(sums: ptr<function, Part>, own: vec2u, k: u32, quickly: bool) {
  var a: array<array<Sum, RUN>, PART_ROWS / RUN>;
  var b: array<array<Sum, RUN>, PART_COLUMNS / RUN>;
  @unroll for (var i = 0u; i < PART_ROWS / RUN; i++) {
    a[i] = loadRun<RUN>(&slices, own.x + k * (LEFT_PITCH / RUN) + i * DOWN);
  }
  @unroll for (var j = 0u; j < PART_COLUMNS / RUN; j++) {
    b[j] = loadRun<RUN>(&slices, own.y + (RIGHT_SLICE + k * RIGHT_PITCH) / RUN + j * ACROSS);
  }
  @unroll for (var i = 0u; i < PART_ROWS; i++) {
    @unroll for (var j = 0u; j < PART_COLUMNS; j++) {
      let x = a[i / RUN][i % RUN];
      let y = b[j / RUN][j % RUN];
      if quickly {
        sums[i][j] = accumulate_quickly(sums[i][j], x, y);
      } else {
        sums[i][j] = accumulate(sums[i][j], x, y);
      }
    }
  }
}

@compute @workgroup_size(GROUP)
fn tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let task = task_of(Index(group.x));
  var runs: array<Index, LOADS>;
  @unroll for (var i = 0u; i < LOADS; i++) {
    let place = vec2<Index>(place_of(lane, i));
    let k = task.first + place.y;
    if i < LEFT_LOADS {
      runs[i] = task.left + run_at(params.left, LEFT_DEEP, task.row + place.x, params.rows, k);
    } else {
      runs[i] =
          task.right + run_at(params.right, RIGHT_DEEP, task.column + place.x, params.columns, k);
    }
  }
  // 32 neighbours take 4 by 8 runs, which they can read without a conflict.
  let own = vec2(lane / 8 % 4 + lane / 32 / (ACROSS / 8) * 4,
                 lane % 8 + lane / 32 % (ACROSS / 8) * 8);
  var sums: Part;
  @unroll for (var i = 0u; i < PART_ROWS; i++) {
    @unroll for (var j = 0u; j < PART_COLUMNS; j++) { sums[i][j] = semiring_zero(); }
  }

  var remaining = task.end - task.first;
  var fetched = fetch(lane, &runs, remaining);
  for (var turn = 0u; remaining > 0; turn++) {
    let stage = turn % 2 * STAGE;
    stash(lane, stage, fetched);
    // Before the barrier, so that no compiler puts the loads off until they are needed.
    remaining -= min(remaining, TILE_DEPTH);
    fetched = fetch(lane, &runs, remaining);
    workgroupBarrier();
    if IS_CHEAP && !(HAS_QUICK && atomicLoad(&met_unruly) != 0) {
      @unroll for (var k = 0u; k < TILE_DEPTH; k++) {
        add_depth(&sums, own + stage / RUN, k, true);
      }
    } else {
      for (var k = 0u; k < TILE_DEPTH; k++) { add_depth(&sums, own + stage / RUN, k, false); }
    }
  }

  @unroll for (var i = 0u; i < PART_ROWS; i++) {
    @unroll for (var j = 0u; j < PART_COLUMNS; j += RUN) {
      deliver(task, (i / RUN * DOWN + own.x) * RUN + i % RUN, j * ACROSS + own.y * RUN,
              array(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]));
    }
  }
}
