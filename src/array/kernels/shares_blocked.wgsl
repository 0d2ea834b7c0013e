// How a CPU shares out a reduction. Each workgroup takes one long block, which its thread can
// prefetch. Its shape is a constant, so that the compiler sees which lanes read neighbours.
//
// From the prelude: TEAM.

fn width_log2() -> u32 {
  return countTrailingZeros(TEAM);
}

fn level_of(lane: u32) -> u32 {
  return 0;
}

// Where workgroup `part` starts among `count` steps, where it ends, and its stride.
fn share_of(part: Index, count: Index, tile: Index) -> vec3<Index> {
  let block = ((count + tile - 1) / tile + params.splits - 1) / params.splits * tile;
  return vec3(part * block, min(part * block + block, count), tile);
}

// Whether a member of a team goes on along its row. All end together, so the loop needs no mask.
fn is_before(first: Index, member: Index, end: Index) -> bool {
  return first - member < end;
}

// Whether a lane goes down its columns, and whether it then reads them.
fn walks(run: Index) -> bool {
  return true;
}

fn reads(run: Index) -> bool {
  return run < params.runs;
}

// A workgroup's lanes run one vector after another. Kept in step, they cross each row before they
// go down to the next.
fn keep_in_step() {
  workgroupBarrier();
}
