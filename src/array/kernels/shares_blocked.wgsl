// How a CPU shares out a reduction. Each workgroup takes one long block, which its thread can
// prefetch. Its shape is a constant, so that the compiler sees which lanes read neighbours.
//
// From the prelude: TEAM, IN_ORDER, and TAKES_ANY, which says whether the expression may be
// computed from values that are not its inputs'.

fn width_log2() -> u32 {
  return countTrailingZeros(TEAM);
}

fn level_of(lane: u32) -> u32 {
  return 0;
}

// What to fetch for a step, which may be past the end. Bounds checks make any load safe, and a
// clamp would cost each a test.
fn to_fetch(step: Index, count: Index) -> Index {
  return select(min(step, count - 1), step, TAKES_ANY);
}

fn block_of(count: Index, tile: Index) -> Index {
  return ((count + tile - 1) / tile + params.splits - 1) / params.splits * tile;
}

// Where workgroup `part` starts among `count` steps, where it ends, and its stride.
fn share_of(part: Index, count: Index, tile: Index) -> vec3<Index> {
  let block = block_of(count, tile);
  return vec3(part * block, min(part * block + block, count), tile);
}

// `share_of` along a row, and then the gap between a lane's loads. A core reads several streams
// faster than one, so each load has its own stretch of the block, unless the fold needs order.
fn share_of_row(part: Index, team: Index) -> vec4<Index> {
  let share = share_of(part, params.runs, team * LOADS);
  if IN_ORDER {
    return vec4(share, team);
  }
  let gap = block_of(params.runs, team * LOADS) / LOADS;
  return vec4(share.x, min(share.x + gap, share.y), team, gap);
}

// Whether a member of a team goes on along its row. All end together, so the loop needs no mask.
fn is_before(first: Index, member: Index, end: Index) -> bool {
  return first - member < end;
}

// Whether a lane goes down its columns, and whether it then reads them.
fn walks(run: Index) -> bool {
  return true;
}

// Whole vectors read, so that they need no mask. What a lane finds past the end is not delivered.
fn reads(run: Index) -> bool {
  return select(run, run / 16 * 16, TAKES_ANY) < params.runs;
}

// A workgroup's lanes run one vector after another. Kept in step, they cross each row before they
// go down to the next.
fn keep_in_step() {
  workgroupBarrier();
}
