// Feeds product_subgroups.wgsl through a ring of STAGES, which copies fill while the units work.

// Nothing is held between slices.
alias Ahead = bool;

// Starts to copy the slices that begin `k` into the span of `length`.
fn copy(lane: u32, runs: array<Index, LOADS>, stage: u32, k: Index, length: Index) {
  if k + TILE_DEPTH <= length {
    @unroll for (var i = 0u; i < LOADS; i++) {
      copy_run(destination(lane, i, stage), i, runs[i], k);
    }
  } else if k < length {
    @unroll for (var i = 0u; i < LOADS; i++) {
      if k + depth_of(lane, i) < length {
        copy_run(destination(lane, i, stage), i, runs[i], k);
      } else {
        storeRun(&slices, destination(lane, i, stage), array<Element, RUN>());
      }
    }
  }
  copyCommit();
}

fn start_feed(lane: u32, runs: array<Index, LOADS>, length: Index) -> Ahead {
  @unroll for (var stage = 0u; stage < STAGES - 1; stage++) {
    copy(lane, runs, stage, Index(stage * TILE_DEPTH), length);
  }
  return Ahead();
}

fn feed(lane: u32, runs: array<Index, LOADS>, ahead: Ahead, stage: u32, k: Index,
        length: Index) -> Ahead {
  copyWait<STAGES - 2>();
  workgroupBarrier();
  copy(lane, runs, (stage + STAGES - 1) % STAGES, k + (STAGES - 1) * TILE_DEPTH, length);
  return ahead;
}
