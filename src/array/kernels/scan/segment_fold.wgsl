// Folds any number of segments in one dispatch.
//
// Think of a path that has each segment's terms followed by a mark for its end. Every workgroup
// takes an equal span of it, so neither long segments nor empty ones unbalance the work. It scans
// the span's terms a tile at a time, starting afresh after each end, and picks the results out.
// Of the workgroups that share a segment, the last to finish joins their pieces, in a fixed order.
//
// From the prelude: Index, Offset, Result, GROUP, WIDTH, RUN, ITEMS and give_out. From a monoid:
// Value, neutral and combine. From a carry: carry_of, absorb and carried. From another file: terms.

const SUBGROUPS = GROUP / WIDTH;
const TILE = GROUP * ITEMS;
const TILE_ALIGNMENT = 32;

struct Params {
  segments: Index,
  length: Index,  // Of the axis that is cut into segments.
  span: Index,
  spans: Index,
  batches: Index,  // The indices of the other axes,
  inner: Index,    // and of those that follow.
}

var<uniform> params: Params;
var<storage> offsets: array<Offset>;
var<storage, read_write> output: array<Result>;
// For each span, its pieces of the segment that it starts in and of the one that it ends in.
var<storage, read_write> pieces: array<Value>;
// For each span, how many pieces are ready of the segment that starts in it and goes on.
var<storage, read_write> arrivals: array<atomic<u32>>;

var<workgroup> bounds: array<Index, 2>;
var<workgroup> is_last: bool;
// For each lane, a bit for each of its terms that ends a segment.
var<workgroup> ends: array<atomic<u32>, GROUP>;
// The folds since the last end: at each term within its lane, and after each lane within its
// subgroup.
var<workgroup> item_folds: array<Value, TILE>;
var<workgroup> lane_folds: array<Value, GROUP>;
var<workgroup> subgroup_has_end: array<u32, SUBGROUPS>;

// The terms from `first` up to `end`, and the ends of the segments from `head` up to `tail`.
struct Span {
  number: Index,
  batch: Index,
  head: Index,
  tail: Index,
  first: Index,
  end: Index,
}

fn offset(segment: Index) -> Index {
  return Index(offsets[segment]);
}

// Where on the path a segment starts.
fn path_start(segment: Index) -> Index {
  return offset(segment) - offset(0) + segment;
}

// The segment that is under way at a place on the path.
fn segment_at(place: Index) -> Index {
  var low = Index(0);
  var high = params.segments;
  while low < high {
    let middle = high - (high - low) / 2;
    if path_start(middle) <= place {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

fn deliver(batch: Index, segment: Index, value: Value) {
  let outer = batch / params.inner;
  output[(outer * params.segments + segment) * params.inner + (batch - outer * params.inner)] =
      give_out(value);
}

fn load(span: Span, first: Index) -> array<Value, ITEMS> {
  var values: array<Value, ITEMS>;
  if first < span.end {
    @unroll for (var j = 0u; j < ITEMS / RUN; j++) {
      let run = terms(span.batch, first + Index(j * RUN));
      for (var k = 0u; k < RUN; k++) {
        values[j * RUN + k] = run[k];
      }
    }
  }
  return values;
}

// Fills the three arrays of folds, from a lane's `loaded` terms, which start at `first`.
fn scan_tile(span: Span, first: Index, loaded: array<Value, ITEMS>, subgroup: u32, member: u32) {
  let lane = (subgroup * WIDTH + member) % GROUP;
  var values = loaded;
  if (first < span.first) | (first + Index(ITEMS) > span.end) {
    @unroll for (var k = 0u; k < ITEMS; k++) {
      let position = first + Index(k);
      values[k] = select(neutral(), values[k], (position >= span.first) & (position < span.end));
    }
  }
  let own_ends = atomicExchange(&ends[lane], 0u);
  var total = neutral();
  @unroll for (var k = 0u; k < ITEMS; k++) {
    total = combine(total, values[k]);
    if (own_ends & (1u << k)) != 0 {
      item_folds[k * GROUP + lane] = total;
      total = neutral();
    }
  }
  var has_end = own_ends;
  for (var step = 1u; step < WIDTH; step *= 2) {
    let earlier = subgroupShuffleUp(total, step);
    let earlier_has_end = subgroupShuffleUp(has_end, step);
    if (member >= step) & (has_end == 0) {
      total = combine(earlier, total);
      has_end = earlier_has_end;
    }
  }
  lane_folds[lane] = total;
  if member == WIDTH - 1 {
    subgroup_has_end[subgroup] = has_end;
  }
}

// The fold of the tile's terms from `first`, where a segment or the tile starts, to `last`.
fn fold_in_tile(first: u32, last: u32) -> Value {
  var lane = last / ITEMS;
  var total = item_folds[last % ITEMS * GROUP + lane];
  for (; first < lane * ITEMS; lane = (lane - 1) / WIDTH * WIDTH) {
    total = combine(lane_folds[lane - 1], total);
  }
  return total;
}

fn carry_past_tile(before: Carry) -> Carry {
  var total = neutral();
  var any_end = false;
  for (var subgroup = 0u; subgroup < SUBGROUPS; subgroup++) {
    let has_end = subgroup_has_end[subgroup] != 0;
    let fold = lane_folds[subgroup * WIDTH + WIDTH - 1];
    total = select(combine(total, fold), fold, has_end);
    any_end |= has_end;
  }
  return select(absorb(before, total), carry_of(total), any_end);
}

// Delivers the segments that lie within the span, and leaves its two pieces.
fn fold_span(span: Span, subgroup: u32, member: u32) {
  let lane = subgroup * WIDTH + member;
  let own_pieces = 2 * (span.batch * params.spans + span.number);
  var segment = span.head + Index(lane);
  var carry = carry_of(neutral());
  for (var first = span.first / TILE_ALIGNMENT * TILE_ALIGNMENT; ; first += Index(TILE)) {
    let end = first + Index(TILE);
    let values = load(span, first + Index(lane * ITEMS));
    for (var each = segment; each < span.tail && offset(each + 1) <= end; each += Index(GROUP)) {
      if offset(each + 1) > max(offset(each), span.first) {
        let last = u32(offset(each + 1) - 1 - first);
        atomicOr(&ends[last / ITEMS], 1u << (last % ITEMS));
      }
    }
    workgroupBarrier();
    scan_tile(span, first + Index(lane * ITEMS), values, subgroup, member);
    workgroupBarrier();
    for (; segment < span.tail && offset(segment + 1) <= end; segment += Index(GROUP)) {
      let start = max(offset(segment), span.first);
      var total = neutral();
      if start < offset(segment + 1) {
        total = fold_in_tile(u32(max(start, first) - first), u32(offset(segment + 1) - 1 - first));
        total = select(total, combine(carried(carry), total), start < first);
      }
      if path_start(segment) < span.number * params.span {
        pieces[own_pieces] = total;
      } else {
        deliver(span.batch, segment, total);
      }
    }
    carry = carry_past_tile(carry);
    if end >= span.end {
      break;
    }
  }
  if (lane == 0) & (params.spans > 1) {
    pieces[own_pieces + 1] = carried(carry);
  }
}

// Notes that the span's piece of `segment` is ready, and delivers it if no other is awaited.
fn join_pieces(span: Span, segment: Index, lane: u32) {
  let first = path_start(segment) / params.span;
  let last = (path_start(segment + 1) - 1) / params.span;
  if first == last {
    return;
  }
  let base = span.batch * params.spans;
  if lane == 0 {
    is_last = Index(atomicAdd<acquire_release>(&arrivals[base + first], 1u)) == last - first;
  }
  if !workgroupUniformLoad(&is_last) {
    return;
  }
  storageBarrier();
  var carry = carry_of(neutral());
  for (var each = first + Index(lane); each <= last; each += Index(GROUP)) {
    carry = absorb(carry, pieces[2 * (base + each) + Index(each < last)]);
  }
  lane_folds[lane] = carried(carry);
  for (var step = 1u; step < GROUP && Index(step) <= last - first; step *= 2) {
    workgroupBarrier();
    if lane % (2 * step) == 0 {
      lane_folds[lane] = combine(lane_folds[lane], lane_folds[lane + step]);
    }
  }
  if lane == 0 {
    deliver(span.batch, segment, lane_folds[0]);
  }
}

@compute @workgroup_size(GROUP)
fn fold_segments(@builtin(workgroup_id) group: vec3u, @builtin(subgroup_id) subgroup: u32,
                 @builtin(subgroup_invocation_id) member: u32) {
  let lane = subgroup * WIDTH + member;
  let number = Index(group.x) / params.batches;
  let start = number * params.span;
  let stop = min(start + params.span, path_start(params.segments));
  if start >= stop {
    return;
  }
  if lane < 2 {
    bounds[lane] = segment_at(select(start, stop, lane == 1));
  }
  let segments = workgroupUniformLoad(&bounds);
  // The bound ends the work even if the offsets were changed after their check.
  let span = Span(number, Index(group.x) % params.batches, segments[0], segments[1],
                  offset(0) + start - segments[0],
                  min(offset(0) + stop - segments[1], params.length));
  fold_span(span, subgroup, member);
  if span.head < span.tail {
    join_pieces(span, span.head, lane);
  }
  if path_start(span.tail) < stop {
    join_pieces(span, span.tail, lane);
  }
}
