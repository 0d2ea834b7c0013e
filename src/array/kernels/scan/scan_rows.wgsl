// Scans rows that follow one another in a sequence, in one pass. A workgroup takes a tile, whatever
// rows it holds; a subgroup takes a share of that, in strips of one run for each member.
//
// From the prelude: Index, Result, GROUP, WIDTH, RUN, STRIPS, take_in, give_out, and the switches
// ROWS (there are several), INITIAL (each starts with a neutral element), TICKETS and BACKWARDS.
// From a monoid: Value, neutral and combine.

const SUBGROUPS = GROUP / WIDTH;
const STRIP = WIDTH * RUN;
const SHARE = STRIP * STRIPS;
const TILE = SHARE * SUBGROUPS;

struct Params {
  length: Index,  // Of a row of the output.
  tiles: u32,
}

var<uniform> params: Params;
var<storage, read_write> output: array<Result>;

var<workgroup> ticket: u32;
var<workgroup> share_totals: array<Value, SUBGROUPS>;
var<workgroup> findings: array<Finding, LEVELS>;

alias Run = array<Value, RUN>;

fn column_of(position: Index) -> Index {
  if ROWS {
    return position % params.length;
  }
  return position;
}

// Whether the row goes on for `distance` elements before `column`. Before the only row, all is
// neutral.
fn reaches(column: Index, distance: u32) -> bool {
  return !ROWS | (column >= Index(distance));
}

// The tile in which the row starts that has the element `back` before the start of `tile`.
fn first_tile_of_row(tile: u32, back: u32) -> u32 {
  let position = Index(tile) * Index(TILE) - Index(back);
  return u32((position - column_of(position)) / Index(TILE));
}

fn load(first: Index) -> Run {
  var run: Run;
  if INITIAL {
    for (var k = 0u; k < RUN; k++) {
      let position = first + Index(k);
      let value = take_in(element(position - position / params.length - 1), 0);
      run[k] = select(value, neutral(), position % params.length == 0);
    }
    return run;
  }
  let stored = elements(first);
  for (var k = 0u; k < RUN; k++) {
    run[k] = take_in(stored[k], 0);
  }
  return run;
}

// Scans a strip, of which `run` starts at `first`. `carry` is the fold of the share before the
// strip, and the result is that with it.
fn scan_strip(run: ptr<function, Run>, first: Index, carry: Value, member: u32) -> Value {
  var columns: array<Index, RUN>;
  columns[0] = column_of(first);
  for (var k = 1u; k < RUN; k++) {
    columns[k] = select(columns[k - 1] + 1, 0, columns[k - 1] + 1 == params.length);
    run[k] = select(run[k], combine(run[k - 1], run[k]), reaches(columns[k], 1));
  }
  let last = columns[RUN - 1];
  var total = run[RUN - 1];
  for (var step = 1u; step < WIDTH; step *= 2) {
    let earlier = subgroupShuffleUp(total, step);
    total = select(total, combine(earlier, total), (member >= step) & reaches(last, step * RUN));
  }
  var before = select(subgroupShuffleUp(total, 1u), neutral(), member == 0);
  before = select(before, combine(carry, before), reaches(columns[0], member * RUN + 1));
  for (var k = 0u; k < RUN; k++) {
    run[k] = select(run[k], combine(before, run[k]), reaches(columns[k], k + 1));
  }
  return subgroupBroadcast(select(total, combine(carry, total), reaches(last, STRIP)), WIDTH - 1);
}

// The fold of the first `count` shares, as far as they are within `column` elements of their end.
fn fold_shares(count: u32, column: Index) -> Value {
  var total = neutral();
  for (var share = 0u; share < SUBGROUPS; share++) {
    if (share < count) & reaches(column, (count - 1 - share) * SHARE + 1) {
      total = combine(total, share_totals[share]);
    }
  }
  return total;
}

// Where workgroups may start in any order, tickets give them tiles whose forerunners have started.
fn own_tile(group: u32, lane: u32) -> u32 {
  if !TICKETS {
    return select(group, params.tiles - 1 - group, BACKWARDS);
  }
  if lane == 0 {
    ticket = atomicAdd(&nodes[arrayLength(&nodes) - 1], 1u);
  }
  return workgroupUniformLoad(&ticket);
}

@compute @workgroup_size(GROUP)
fn scan_rows(@builtin(workgroup_id) group: vec3u, @builtin(subgroup_id) share: u32,
             @builtin(subgroup_invocation_id) member: u32) {
  let lane = share * WIDTH + member;
  let own = own_tile(group.x, lane);
  var runs: array<Run, STRIPS>;
  var before_tile = neutral();

  // This runs once, unless it has to stand in for a stalled tile and then return to its own.
  var tile = own;
  loop {
    let first = Index(tile) * Index(TILE) + Index(share * SHARE + member * RUN);
    @unroll for (var j = 0u; j < STRIPS; j++) {
      runs[j] = load(first + Index(j * STRIP));
    }
    var carry = neutral();
    @unroll for (var j = 0u; j < STRIPS; j++) {
      carry = scan_strip(&runs[j], first + Index(j * STRIP), carry, member);
    }
    if member == 0 {
      share_totals[share] = carry;
    }
    workgroupBarrier();
    if lane == 0 {
      publish(0, tile, fold_shares(SUBGROUPS, column_of(Index(tile + 1) * Index(TILE) - 1) + 1));
    }
    if tile != own {
      tile = own;
      workgroupBarrier();
      continue;
    }
    if share == SUBGROUPS - 1 {
      close_nodes(own, member);
    }
    for (var level = share; level < LEVELS; level += SUBGROUPS) {
      let found = look_back(own, level, member);
      if member == 0 {
        findings[level] = found;
      }
    }
    let found = workgroupUniformLoad(&findings);
    before_tile = neutral();
    for (var level = 0u; level < LEVELS; level++) {
      before_tile = combine(found[level].value, before_tile);
      tile = min(tile, found[level].missing);
    }
    if tile == own {
      break;
    }
  }

  let start = Index(own) * Index(TILE) + Index(share * SHARE);
  let column = column_of(start);
  var before = fold_shares(share, column);
  before = select(before, combine(before_tile, before), reaches(column, share * SHARE + 1));
  let unfinished = select(params.length - column, 0, column == 0);
  @unroll for (var j = 0u; j < STRIPS; j++) {
    var results: array<Result, RUN>;
    for (var k = 0u; k < RUN; k++) {
      let continues = !ROWS | (Index(j * STRIP + member * RUN + k) < unfinished);
      results[k] = give_out(select(runs[j][k], combine(before, runs[j][k]), continues));
    }
    storeRun(&output, start / RUN + Index(j * WIDTH + member), results);
  }
}
