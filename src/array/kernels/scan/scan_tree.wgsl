// How the tiles of a one-pass scan learn the fold of those before them.
//
// Tiles are the leaves of a tree with WIDTH children to a node. A node holds the fold of its
// elements, as far as they are in the row of its last one. What precedes a tile is then its earlier
// siblings, those of its parent, and so on: one subgroup's load for each level. Whoever computes a
// node does so from its children in one order, so the bits do not depend on timing.
//
// No workgroup relies on another's progress. After PATIENCE tries, it computes a node itself.
//
// From the prelude: WIDTH, LEVELS, PATIENCE, Term, Bits, TERM_HALVES and HALVES, the 16-bit pieces
// of a Term and of a Value; from_parts. From scan_rows.wgsl: params and first_tile_of_row.

const LEVEL_SHIFT = countTrailingZeros(WIDTH);
const NONE = 0xffffffffu;
const READY = 0x10000u;

// Each word has READY beside 16 bits of a node. It only ever gets one value, so it needs no order.
var<storage, read_write> nodes: array<atomic<u32>>;

// The fold of some nodes, unless one is missing.
struct Finding {
  value: Value,
  missing: u32,
}

fn first_word(level: u32, node: u32) -> u32 {
  // Each level has at most half the nodes of the one below.
  return (2 * (params.tiles - (params.tiles >> level)) + node) * HALVES;
}

fn publish(level: u32, node: u32, value: Value) {
  let parts = bitcast<vec2<Bits>>(vec2<Term>(value));
  for (var k = 0u; k < HALVES; k++) {
    let half = u32(parts[k / TERM_HALVES] >> (16 * (k % TERM_HALVES))) & 0xffff;
    atomicStore(&nodes[first_word(level, node) + k], READY | half);
  }
}

fn inspect(level: u32, node: u32) -> Finding {
  var parts = vec2<Bits>();
  var ready = READY;
  for (var k = 0u; k < HALVES; k++) {
    let word = atomicLoad(&nodes[first_word(level, node) + k]);
    ready &= word;
    parts[k / TERM_HALVES] |= Bits(word & 0xffff) << (16 * (k % TERM_HALVES));
  }
  return Finding(from_parts(bitcast<vec2<Term>>(parts)), select(node, NONE, ready != 0));
}

// The siblings from `eldest` up to `end`, but for those that end before `first_tile`.
fn gather(level: u32, eldest: u32, end: u32, first_tile: u32, member: u32) -> Finding {
  let node = eldest + member;
  let wanted = (node < end) & (node >= first_tile >> (level * LEVEL_SHIFT));
  var found = Finding(neutral(), select(NONE, node, wanted));
  for (var tries = 0u; subgroupAny(found.missing != NONE); tries++) {
    if tries == PATIENCE {
      return Finding(neutral(), subgroupMin(found.missing));
    }
    if found.missing != NONE {
      found = inspect(level, node);
    }
  }
  var value = found.value;
  for (var step = 1u; step < WIDTH; step *= 2) {
    let other = subgroupShuffleXor(value, step);
    let is_later = (member & step) != 0;
    value = combine(select(value, other, is_later), select(other, value, is_later));
  }
  return Finding(value, NONE);
}

// Publishes the node or one below it, and gives NONE; or gives a tile that has to come first.
fn advance(top_level: u32, top: u32, member: u32) -> u32 {
  var node = top;
  for (var level = top_level; level > 0; level--) {
    let first_tile = first_tile_of_row((node + 1) << (level * LEVEL_SHIFT), 1);
    let found = gather(level - 1, node * WIDTH, (node + 1) * WIDTH, first_tile, member);
    if subgroupAll(found.missing == NONE) {
      if member == 0 {
        publish(level, node, found.value);
      }
      return NONE;
    }
    node = subgroupMin(found.missing);
  }
  return node;
}

// Publishes the nodes that end with `tile`.
fn close_nodes(tile: u32, member: u32) {
  for (var level = 1u; level <= countTrailingZeros(tile + 1) / LEVEL_SHIFT; level++) {
    _ = advance(level, tile >> (level * LEVEL_SHIFT), member);
  }
}

// What precedes `tile` in its row on one level. What may be missing is a tile.
fn look_back(tile: u32, level: u32, member: u32) -> Finding {
  let own = tile >> (level * LEVEL_SHIFT);
  loop {
    let found = gather(level, own & ~(WIDTH - 1), own, first_tile_of_row(tile, 0), member);
    if subgroupAll(found.missing == NONE) {
      return found;
    }
    let stalled = advance(level, subgroupMin(found.missing), member);
    if subgroupAny(stalled != NONE) {
      return Finding(neutral(), stalled);
    }
  }
}
