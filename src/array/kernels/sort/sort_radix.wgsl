// One pass of a stable radix sort of the rows of a sequence, by one byte of the keys.
//
// A workgroup takes a span of a row. `count_digits` counts each span's digits, a scan makes those
// counts the places where its keys go, and `move_keys` moves them there, sorting each tile on the
// way so that neighbours are written together. No workgroup waits for another.
//
// From the prelude: Index, Key, Stored, GROUP, WIDTH, ITEMS, Members, members_where, and the
// switches SHARED_ROWS (a row has several spans), SCANNED (so many that it takes that scan) and
// STRIDED (the output's rows are). From sort_keys.wgsl or sort_loads.wgsl: KEYS_ALONE, stage_load
// and store.

const DIGITS = 256u;
const SUBGROUPS = GROUP / WIDTH;
const SHARE = WIDTH * ITEMS;
const TILE = GROUP * ITEMS;
const COUNTERS = SUBGROUPS * DIGITS;
// The digits that a lane keeps the books for.
const OWNED = (DIGITS + GROUP - 1) / GROUP;

struct Params {
  length: Index,
  span: Index,
  spans: Index,
  inner: Index,  // The output's stride along a row.
  shift: u32,
  one: u32,  // Compilers make a test of a constant bit into a shift, a mask and a comparison.
}

var<uniform> params: Params;
// How many keys each row has with a digit in a span; and then the same, perhaps after the scan.
var<storage, read_write> counts: array<Index>;
var<storage> found_counts: array<Index>;

// By subgroup and digit: first how many keys of the tile it has, then where in the tile they go.
var<workgroup> counters: array<atomic<u32>, COUNTERS>;
var<workgroup> subgroup_totals: array<u32, SUBGROUPS>;
var<workgroup> staged_keys: array<Key, TILE>;
// For each digit, how much further on its keys are in the row than in the sorted tile.
var<workgroup> displacements: array<Index, DIGITS>;

alias Keys = array<Key, ITEMS>;

// The columns of a row from `first` up to `end`.
struct Span {
  row: Index,
  number: Index,
  first: Index,
  end: Index,
}

fn span_of(group: u32) -> Span {
  let number = Index(group) % params.spans;
  let first = number * params.span;
  return Span(Index(group) / params.spans, number, first, min(first + params.span, params.length));
}

fn count_place(span: Span, digit: u32) -> Index {
  if !SCANNED {
    return (span.row * params.spans + span.number) * Index(DIGITS) + Index(digit);
  }
  return (span.row * Index(DIGITS) + Index(digit)) * params.spans + span.number;
}

fn digit_of(key: Key) -> u32 {
  return u32(ordinal(key) >> params.shift) % DIGITS;
}

// A lane's keys, which are WIDTH apart.
fn load(span: Span, first: Index) -> Keys {
  var keys: Keys;
  @unroll for (var k = 0u; k < ITEMS; k++) {
    keys[k] = Key(element(span.row * params.length + first + Index(k * WIDTH)));
  }
  return keys;
}

// Adds the span's digits to the first counters.
fn count_span(span: Span, slot: u32) {
  for (var first = span.first + Index(slot); first < span.end; first += Index(TILE)) {
    let keys = load(span, first);
    @unroll for (var k = 0u; k < ITEMS; k++) {
      if first + Index(k * WIDTH) < span.end {
        atomicAdd(&counters[digit_of(keys[k])], 1u);
      }
    }
  }
  workgroupBarrier();
}

@compute @workgroup_size(GROUP)
fn count_digits(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let span = span_of(group.x);
  count_span(span, lane / WIDTH * SHARE + lane % WIDTH);
  for (var digit = lane; digit < DIGITS; digit += GROUP) {
    counts[count_place(span, digit)] = Index(atomicLoad(&counters[digit]));
  }
}

// The sum of `own` over the lanes before this one.
fn sum_before(own: u32, subgroup: u32, member: u32) -> u32 {
  var sum = subgroupExclusiveAdd(own);
  if member == WIDTH - 1 {
    subgroup_totals[subgroup] = sum + own;
  }
  workgroupBarrier();
  for (var each = 0u; each < min(SUBGROUPS, DIGITS / WIDTH); each++) {
    sum += select(0, subgroup_totals[each], each < subgroup);
  }
  return sum;
}

// The keys with a digit in the spans before this one, and in all of its row.
fn count_in_row(span: Span, digit: u32) -> vec2u {
  const LOADS = 8u;
  var found = vec2u();
  for (var first = Index(0); first < params.spans; first += Index(LOADS)) {
    @unroll for (var k = 0u; k < LOADS; k++) {
      let number = first + Index(k);
      let other = Span(span.row, min(number, params.spans - 1), 0, 0);
      let count = u32(found_counts[count_place(other, digit)]);
      found += select(vec2u(), vec2(count), vec2(number) < vec2(span.number, params.spans));
    }
  }
  return found;
}

// For each of a lane's digits, the column where the span's first such key goes.
fn first_places(span: Span, subgroup: u32, member: u32) -> array<Index, OWNED> {
  let lane = subgroup * WIDTH + member;
  var places: array<Index, OWNED>;
  if SCANNED {
    @unroll for (var j = 0u; j < OWNED; j++) {
      let digit = lane * OWNED + j;
      if (digit < DIGITS) & ((digit > 0) | (span.number > 0)) {
        places[j] = found_counts[count_place(span, digit) - 1];
      }
    }
    return places;
  }
  if !SHARED_ROWS {
    count_span(span, subgroup * SHARE + member);
  }
  var total = 0u;
  @unroll for (var j = 0u; j < OWNED; j++) {
    let digit = lane * OWNED + j;
    places[j] = Index(total);
    if !SHARED_ROWS {
      total += atomicExchange(&counters[digit], 0u);
    } else if digit < DIGITS {
      let found = count_in_row(span, digit);
      places[j] += Index(found.x);
      total += found.y;
    }
  }
  let before = sum_before(total, subgroup, member);
  @unroll for (var j = 0u; j < OWNED; j++) {
    places[j] += Index(before);
  }
  return places;
}

// How many keys before this one in the subgroup's share have its digit.
fn rank_in_share(digit: u32, counter: u32, member: u32) -> u32 {
  var peers = ~Members(0) >> (max(WIDTH, 32) - WIDTH);
  for (var bit = 0u; bit < 8; bit++) {
    let is_set = (digit & (params.one << bit)) != 0;
    peers &= members_where(is_set) ^ select(~Members(0), 0, is_set);
  }
  let leader = u32(firstLeadingBit(peers));
  let ahead = u32(countOneBits(peers & ((Members(1) << member) - 1)));
  var earlier = 0u;
  if member == leader {
    earlier = atomicAdd(&counters[counter], ahead + 1);
  }
  return subgroupShuffle(earlier, leader) + ahead;
}

// Whether the keys of a subgroup's share may simply be counted off, in any order. Their order holds
// only what earlier passes found, which is nothing if the first and the last have the same lower
// bytes. Where many have one digit, they would wait for each other at its counter.
fn may_count_off(keys: Keys) -> bool {
  if !KEYS_ALONE {
    return false;
  }
  let first = subgroupBroadcast(keys[0], 0);
  let lower_bytes = (Key(1) << params.shift) - 1;
  var has_order = ((ordinal(keys[ITEMS - 1]) ^ ordinal(first)) & lower_bytes) != 0;
  @unroll for (var k = 0u; k < ITEMS; k++) {
    has_order |= has_twin(keys[k]);
  }
  let alike = countOneBits(members_where(digit_of(keys[0]) == digit_of(first)));
  return !subgroupAny(has_order | (alike > Members(max(WIDTH / 4, 2))));
}

// Turns the counters into slots of the sorted tile, and moves `places` past the tile.
fn assign_slots(places: ptr<function, array<Index, OWNED>>, subgroup: u32, member: u32) {
  let first_digit = (subgroup * WIDTH + member) * OWNED;
  var found: array<u32, OWNED * SUBGROUPS>;
  var total = 0u;
  if first_digit < DIGITS {
    @unroll for (var i = 0u; i < OWNED * SUBGROUPS; i++) {
      found[i] = atomicLoad(&counters[i % SUBGROUPS * DIGITS + first_digit + i / SUBGROUPS]);
      total += found[i];
    }
  }
  var slot = sum_before(total, subgroup, member);
  if first_digit < DIGITS {
    @unroll for (var j = 0u; j < OWNED; j++) {
      let displacement = places[j] - Index(slot);
      displacements[first_digit + j] = displacement;
      for (var each = 0u; each < SUBGROUPS; each++) {
        atomicStore(&counters[each * DIGITS + first_digit + j], slot);
        slot += found[j * SUBGROUPS + each];
      }
      places[j] = displacement + Index(slot);
    }
  }
}

// Sorts the `count` keys of the tile that starts at column `first` into workgroup memory.
fn stage_tile(keys: Keys, row: Index, first: Index, count: u32,
              places: ptr<function, array<Index, OWNED>>, subgroup: u32, member: u32) {
  let own = subgroup * SHARE + member;
  // A key's digit; then its counter below its rank; then its slot.
  var tags: array<u32, ITEMS>;
  @unroll for (var k = 0u; k < ITEMS; k++) {
    tags[k] = digit_of(keys[k]);
  }
  if count < TILE {
    @unroll for (var k = 0u; k < ITEMS; k++) {
      tags[k] = select(DIGITS - 1, tags[k], own + k * WIDTH < count);
    }
  }
  let first_counter = (subgroup % SUBGROUPS) * DIGITS;
  if may_count_off(keys) & (count == TILE) {
    @unroll for (var k = 0u; k < ITEMS; k++) {
      let counter = first_counter + tags[k];
      tags[k] = counter + atomicAdd(&counters[counter], 1u) * COUNTERS;
    }
  } else {
    @unroll for (var k = 0u; k < ITEMS; k++) {
      let counter = first_counter + tags[k];
      tags[k] = counter + rank_in_share(tags[k], counter, member) * COUNTERS;
    }
  }
  workgroupBarrier();
  assign_slots(places, subgroup, member);
  workgroupBarrier();
  @unroll for (var k = 0u; k < ITEMS; k++) {
    tags[k] = atomicLoad(&counters[tags[k] % COUNTERS]) + tags[k] / COUNTERS;
  }
  @unroll for (var k = 0u; k < ITEMS; k++) {
    staged_keys[tags[k]] = keys[k];
    stage_load(tags[k], row, first + Index(min(own + k * WIDTH, count - 1)));
  }
}

// Writes a key of the sorted tile to its place in the row that starts at `start`.
fn scatter(start: Index, slot: u32) {
  let key = staged_keys[slot];
  let column = displacements[digit_of(key)] + Index(slot);
  store(start + column * select(1, params.inner, STRIDED), key, slot);
}

@compute @workgroup_size(GROUP)
fn move_keys(@builtin(workgroup_id) group: vec3u, @builtin(subgroup_id) subgroup: u32,
             @builtin(subgroup_invocation_id) member: u32) {
  let span = span_of(group.x);
  let lane = subgroup * WIDTH + member;
  let own = subgroup * SHARE + member;
  var start = span.row * params.length;
  if STRIDED {
    start = span.row / params.inner * params.length * params.inner + span.row % params.inner;
  }
  var keys = load(span, span.first + Index(own));
  var places = first_places(span, subgroup, member);
  for (var first = span.first; first < span.end; first += Index(TILE)) {
    let count = u32(min(span.end - first, Index(TILE)));
    stage_tile(keys, span.row, first, count, &places, subgroup, member);
    if first + Index(TILE) < span.end {
      keys = load(span, first + Index(TILE + own));
    }
    workgroupBarrier();
    for (var j = 0u; j < COUNTERS / GROUP; j++) {
      atomicStore(&counters[j * GROUP + lane], 0u);
    }
    if count == TILE {
      @unroll for (var k = 0u; k < ITEMS; k++) {
        scatter(start, k * GROUP + lane);
      }
    } else {
      for (var slot = lane; slot < count; slot += GROUP) {
        scatter(start, slot);
      }
    }
    workgroupBarrier();
  }
}
