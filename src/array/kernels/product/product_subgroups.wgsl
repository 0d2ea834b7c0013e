// A product on subgroup matrices. Slices of both factors are copied as they lie into
// workgroup memory, and each subgroup keeps a part of the tile.
//
// From the prelude: TILE_DEPTH, PART_ROWS, PART_COLUMNS, STAGES, LEFT_DEEP and RIGHT_DEEP (whether
// a factor is contiguous along the depth), LANES, and UNIT, the side of a subgroup matrix.
// From a feed: Ahead, start_feed, and feed, after which a stage holds the slices at a given depth.

alias Left = subgroup_matrix_left<Element, UNIT, UNIT>;
alias Right = subgroup_matrix_right<Element, UNIT, UNIT>;
alias Result = subgroup_matrix_result<Sum, UNIT, UNIT>;

const DOWN = PART_ROWS / UNIT;
const ACROSS = PART_COLUMNS / UNIT;
const SUBGROUPS = TILE_ROWS / PART_ROWS * TILE_COLUMNS / PART_COLUMNS;
const GROUP = SUBGROUPS * LANES;
const LEFT_LOADS = TILE_ROWS * TILE_DEPTH / (RUN * GROUP);
const LOADS = LEFT_LOADS + TILE_COLUMNS * TILE_DEPTH / (RUN * GROUP);
const LEFT_LINE = select(TILE_ROWS, TILE_DEPTH, LEFT_DEEP);
const RIGHT_LINE = select(TILE_COLUMNS, TILE_DEPTH, RIGHT_DEEP);
// Padding puts the lines that one load reads in different banks.
const DEEP_PADDING = max(RUN, 4);
const FLAT_PADDING = min(2 * RUN, 8);
const LEFT_PITCH = LEFT_LINE + select(FLAT_PADDING, DEEP_PADDING, LEFT_DEEP);
const RIGHT_PITCH = RIGHT_LINE + select(FLAT_PADDING, DEEP_PADDING, RIGHT_DEEP);
const RIGHT_SLICE = select(TILE_DEPTH, TILE_ROWS, LEFT_DEEP) * LEFT_PITCH;
const STAGE = RIGHT_SLICE + select(TILE_DEPTH, TILE_COLUMNS, RIGHT_DEEP) * RIGHT_PITCH;

var<workgroup> slices: array<Element, STAGES * STAGE>;
var<workgroup> finished: array<Sum, SUBGROUPS * UNIT * UNIT>;

// The line of its slice, and the run of that line, that an invocation's copy number `i` fills.
fn place_of(lane: u32, i: u32) -> vec2u {
  let is_left = i < LEFT_LOADS;
  let run = lane + GROUP * select(i - LEFT_LOADS, i, is_left);
  let runs = select(u32(RIGHT_LINE), LEFT_LINE, is_left) / RUN;
  return vec2(run / runs, run % runs);
}

// The run of a factor for `place`. Past the edge it is the last, whose sums are not stored.
fn run_at(factor: Layout, is_deep: bool, place: vec2<Index>, corner: Index, count: Index,
          first: Index) -> Index {
  if is_deep { return min(corner + place.x, count - 1) * factor.outer + first / RUN + place.y; }
  return min(corner / RUN + place.y, (count - 1) / RUN) + (first + place.x) * factor.deep;
}

// Where in workgroup memory a copy goes.
fn destination(lane: u32, i: u32, stage: u32) -> u32 {
  let place = place_of(lane, i);
  let line = select(RIGHT_SLICE + place.x * RIGHT_PITCH, place.x * LEFT_PITCH, i < LEFT_LOADS);
  return stage * (STAGE / RUN) + line / RUN + place.y;
}

// How deep in its slice a copy starts.
fn depth_of(lane: u32, i: u32) -> Index {
  let place = place_of(lane, i);
  return Index(select(place.x, place.y * RUN, select(RIGHT_DEEP, LEFT_DEEP, i < LEFT_LOADS)));
}

fn left_at(stage: u32, row: u32, k: u32) -> Left {
  if LEFT_DEEP {
    return subgroupMatrixLoad<Left, row_major>(&slices, stage + row * LEFT_PITCH + k, LEFT_PITCH);
  }
  return subgroupMatrixLoad<Left, col_major>(&slices, stage + k * LEFT_PITCH + row, LEFT_PITCH);
}

fn right_at(stage: u32, column: u32, k: u32) -> Right {
  let at = stage + RIGHT_SLICE +
           select(k * RIGHT_PITCH + column, column * RIGHT_PITCH + k, RIGHT_DEEP);
  if RIGHT_DEEP {
    return subgroupMatrixLoad<Right, col_major>(&slices, at, RIGHT_PITCH);
  }
  return subgroupMatrixLoad<Right, row_major>(&slices, at, RIGHT_PITCH);
}

@compute @workgroup_size(GROUP)
fn subgroups(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32,
             @builtin(subgroup_id) subgroup: u32, @builtin(subgroup_invocation_id) member: u32) {
  let task = task_of(Index(group.x));
  var runs: array<Index, LOADS>;
  @unroll for (var i = 0u; i < LOADS; i++) {
    let place = vec2<Index>(place_of(lane, i));
    if i < LEFT_LOADS {
      runs[i] = task.left +
                run_at(params.left, LEFT_DEEP, place, task.row, params.rows, task.first);
    } else {
      runs[i] = task.right +
                run_at(params.right, RIGHT_DEEP, place, task.column, params.columns, task.first);
    }
  }
  let length = task.end - task.first;
  var ahead = start_feed(lane, runs, length);

  let top = subgroup / (TILE_COLUMNS / PART_COLUMNS) * PART_ROWS;
  let side = subgroup % (TILE_COLUMNS / PART_COLUMNS) * PART_COLUMNS;
  var sums: array<Result, DOWN * ACROSS>;
  var stage = 0u;
  for (var done = Index(0); done < length; done += TILE_DEPTH) {
    ahead = feed(lane, runs, ahead, stage, done, length);
    @unroll for (var k = 0u; k < TILE_DEPTH; k += UNIT) {
      var b: array<Right, ACROSS>;
      @unroll for (var j = 0u; j < ACROSS; j++) {
        b[j] = right_at(stage * STAGE, side + j * UNIT, k);
      }
      @unroll for (var i = 0u; i < DOWN; i++) {
        let a = left_at(stage * STAGE, top + i * UNIT, k);
        @unroll for (var j = 0u; j < ACROSS; j++) {
          sums[i * ACROSS + j] = subgroupMatrixMultiplyAccumulate(a, b[j], sums[i * ACROSS + j]);
        }
      }
    }
    stage = (stage + 1) % STAGES;
  }

  // No invocation can see into a subgroup matrix, so each passes through memory. Only constants
  // may index the sums, or they would not stay in registers.
  for (var piece = 0u; piece < DOWN * ACROSS; piece++) {
    @unroll for (var i = 0u; i < DOWN * ACROSS; i++) {
      if i == piece {
        subgroupMatrixStore<row_major>(&finished, subgroup * UNIT * UNIT, sums[i], UNIT);
      }
    }
    workgroupBarrier();
    for (var at = member * RUN; at < UNIT * UNIT; at += LANES * RUN) {
      deliver(task, top + piece / ACROSS * UNIT + at / UNIT,
              side + piece % ACROSS * UNIT + at % UNIT,
              loadRun<RUN>(&finished, (subgroup * UNIT * UNIT + at) / RUN));
    }
    workgroupBarrier();
  }
}
