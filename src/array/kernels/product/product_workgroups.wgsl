// A product of 16-bit floats on workgroup matrices. One workgroup stays on each compute unit and
// takes task after task. While the matrix units work on one slice, later ones are on their way.
//
// From the prelude: STAGES, and LEFT_DEEP and RIGHT_DEEP (whether a factor is contiguous along the
// depth). TILE_DEPTH is 64 and RUN is 8, so a slice is made of swizzled lines of eight runs.

const GROUP = 2 * TILE_ROWS;
const LEFT_LOADS = TILE_ROWS * 8 / GROUP;
const LOADS = (TILE_ROWS + TILE_COLUMNS) * 8 / GROUP;
const RIGHT_SLICE = TILE_ROWS * 64;
const STAGE = (TILE_ROWS + TILE_COLUMNS) * 64;
// Two stages are in the units' hands at any time. The others can be filled.
const AHEAD = STAGES - 2;
// The finished tile passes through those two, while the next task's first slices arrive.
const FINISHED = AHEAD * STAGE;
const PITCH = TILE_COLUMNS + RUN;
const_assert TILE_ROWS * PITCH <= 2 * STAGE;

var<workgroup> slices: array<Element, STAGES * STAGE>;

alias Sums = array<f32, TILE_COLUMNS / 2>;

// The line of its slice that an invocation's copy number `i` fills a run of.
fn line_of(lane: u32, i: u32) -> u32 {
  return lane / 8 + GROUP / 8 * select(i - LEFT_LOADS, i, i < LEFT_LOADS);
}

// The run of a factor for a line. Past the edge it is the last, whose sums are not stored.
fn run_at(factor: Layout, is_deep: bool, line: Index, run: Index, corner: Index,
          count: Index) -> Index {
  if is_deep { return min(corner + line, count - 1) * factor.outer + run; }
  return min(corner / RUN + line / 64 * 8 + run, (count - 1) / RUN) + line % 64 * factor.deep;
}

fn runs_of(task: Task, lane: u32) -> array<Index, LOADS> {
  var runs: array<Index, LOADS>;
  @unroll for (var i = 0u; i < LOADS; i++) {
    let line = Index(line_of(lane, i));
    let run = Index(lane % 8);
    if i < LEFT_LOADS {
      runs[i] = task.left + run_at(params.left, LEFT_DEEP, line, run, task.row, params.rows);
    } else {
      runs[i] =
          task.right + run_at(params.right, RIGHT_DEEP, line, run, task.column, params.columns);
    }
  }
  return runs;
}

// Starts to copy the slices at depth `k`.
fn copy(lane: u32, runs: array<Index, LOADS>, stage: u32, k: Index) {
  let first = stage * (STAGE / RUN) + (lane ^ (lane / 8 % 8));
  if k + 64 <= params.depth {
    @unroll for (var i = 0u; i < LOADS; i++) { copy_run(first + i * GROUP, i, runs[i], k); }
  } else if k < params.depth {
    @unroll for (var i = 0u; i < LOADS; i++) {
      let is_deep = select(RIGHT_DEEP, LEFT_DEEP, i < LEFT_LOADS);
      if k + Index(select(line_of(lane, i) % 64, lane % 8 * RUN, is_deep)) < params.depth {
        copy_run(first + i * GROUP, i, runs[i], k);
      } else {
        storeRun(&slices, first + i * GROUP, array<Element, RUN>());
      }
    }
  }
  copyCommit();
}

fn multiply(a: u32, sums: Sums) -> Sums {
  let b = a + RIGHT_SLICE;
  if LEFT_DEEP && RIGHT_DEEP {
    return workgroupMatrixMultiplyAccumulate<row_major, col_major>(&slices, a, b, sums);
  } else if LEFT_DEEP {
    return workgroupMatrixMultiplyAccumulate<row_major, row_major>(&slices, a, b, sums);
  } else if RIGHT_DEEP {
    return workgroupMatrixMultiplyAccumulate<col_major, col_major>(&slices, a, b, sums);
  }
  return workgroupMatrixMultiplyAccumulate<col_major, row_major>(&slices, a, b, sums);
}

// An invocation holds pairs of sums, and memory wants whole lines.
fn deliver_tile(task: Task, lane: u32, sums: Sums) {
  let first = FINISHED + (lane / 32 * 16 + lane % 32 / 4) * PITCH + lane % 4 * 2;
  @unroll for (var i = 0u; i < TILE_COLUMNS / 2; i += 2) {
    storeRun(&slices, first / 2 + (i / 2 % 2 * 8 * PITCH + i / 4 * 8) / 2,
             array(Element(sums[i]), Element(sums[i + 1])));
  }
  workgroupBarrier();
  let column = lane % (TILE_COLUMNS / RUN) * RUN;
  @unroll for (var top = 0u; top < TILE_ROWS; top += GROUP * RUN / TILE_COLUMNS) {
    let row = top + lane / (TILE_COLUMNS / RUN);
    let rounded = loadRun<RUN>(&slices, (FINISHED + row * PITCH + column) / RUN);
    var run: array<Sum, RUN>;
    @unroll for (var i = 0u; i < RUN; i++) { run[i] = Sum(rounded[i]); }
    deliver(task, row, column, run);
  }
}

@compute @workgroup_size(GROUP)
fn workgroups(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
              @builtin(local_invocation_index) lane: u32) {
  var task = task_of(Index(group.x));
  var runs = runs_of(task, lane);
  @unroll for (var i = 0u; i < AHEAD; i++) { copy(lane, runs, i, Index(i * 64)); }

  for (var number = Index(group.x); number < params.tasks; number += Index(groups.x)) {
    var sums: Sums;
    var stage = 0u;
    for (var k = Index(0); k < params.depth; k += 64) {
      copyWait<AHEAD - 1>();
      workgroupBarrier();
      // Half of the workgroup copies while the other half keeps the units busy, and then they swap.
      let copies_first = lane < GROUP / 2;
      if copies_first { copy(lane, runs, (stage + AHEAD) % STAGES, k + AHEAD * 64); }
      sums = multiply(stage * STAGE, sums);
      if !copies_first { copy(lane, runs, (stage + AHEAD) % STAGES, k + AHEAD * 64); }
      sums = workgroupMatrixWait<1>(sums);
      stage = (stage + 1) % STAGES;
    }
    sums = workgroupMatrixWait<0>(sums);
    workgroupBarrier();

    let done = task;
    if number + Index(groups.x) < params.tasks {
      task = task_of(number + Index(groups.x));
      runs = runs_of(task, lane);
      @unroll for (var i = 0u; i < AHEAD; i++) { copy(lane, runs, i, Index(i * 64)); }
    }
    deliver_tile(done, lane, sums);
  }
}
