// Feeds product_subgroups.wgsl where a copy would wait for its load. There is one stage, and the
// next slices are on their way to registers while the units work. An Element has 16 bits.

// A run stays packed, since taking it apart would wait for it.
alias Loaded = vec4u;
alias Ahead = array<Loaded, LOADS>;

fn fetch_run(i: u32, run: Index, k: Index) -> Loaded {
  if i < LEFT_LOADS { return left[run + select(k * params.left.deep, k / RUN, LEFT_DEEP)]; }
  return right[run + select(k * params.right.deep, k / RUN, RIGHT_DEEP)];
}

// An invocation's runs of the slices that begin `k` into the span of `length`.
fn fetch(lane: u32, runs: array<Index, LOADS>, k: Index, length: Index) -> Ahead {
  var fetched: Ahead;
  if k + TILE_DEPTH <= length {
    @unroll for (var i = 0u; i < LOADS; i++) { fetched[i] = fetch_run(i, runs[i], k); }
  } else if k < length {
    @unroll for (var i = 0u; i < LOADS; i++) {
      if k + depth_of(lane, i) < length { fetched[i] = fetch_run(i, runs[i], k); }
    }
  }
  return fetched;
}

fn start_feed(lane: u32, runs: array<Index, LOADS>, length: Index) -> Ahead {
  return fetch(lane, runs, 0, length);
}

fn feed(lane: u32, runs: array<Index, LOADS>, ahead: Ahead, stage: u32, k: Index,
        length: Index) -> Ahead {
  workgroupBarrier();
  @unroll for (var i = 0u; i < LOADS; i++) {
    let low = bitcast<vec4<Element>>(ahead[i].xy);
    let high = bitcast<vec4<Element>>(ahead[i].zw);
    storeRun(&slices, destination(lane, i, stage),
             array(low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w));
  }
  workgroupBarrier();
  return fetch(lane, runs, k + TILE_DEPTH, length);
}
