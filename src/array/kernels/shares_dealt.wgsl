// How a GPU shares out a reduction. Tiles are dealt to the workgroups in turn, so that all of them
// together move through memory in one front. The host chooses the shape of a workgroup.

fn width_log2() -> u32 {
  return params.width_log2;
}

fn level_of(lane: u32) -> u32 {
  return lane >> params.width_log2;
}

// What to fetch for a step, which may be past the end.
fn to_fetch(step: Index, count: Index) -> Index {
  return min(step, count - 1);
}

// Where workgroup `part` starts among `count` steps, where it ends, and its stride.
fn share_of(part: Index, count: Index, tile: Index) -> vec3<Index> {
  return vec3(part * tile, count, params.splits * tile);
}

// `share_of` along a row, and then the gap between a lane's loads.
fn share_of_row(part: Index, team: Index) -> vec4<Index> {
  return vec4(share_of(part, params.runs, team * LOADS), team);
}

// Whether a member of a team goes on along its row.
fn is_before(first: Index, member: Index, end: Index) -> bool {
  return first < end;
}

// Whether a lane goes down its columns, and whether it then reads them.
fn walks(run: Index) -> bool {
  return run < params.runs;
}

fn reads(run: Index) -> bool {
  return true;
}

fn keep_in_step() {}
