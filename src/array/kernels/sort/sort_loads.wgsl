// What a pass of an argsort writes: a load for each key, and the bytes of the key's word that later
// passes need.
//
// From the prelude: Load, Staged, which holds one, Result, and the switches KEEPS_NEXT, KEEPS_HIGH
// and LOADED, without which a key's load is its column.

const KEYS_ALONE = false;

var<storage> loads: array<Load>;
var<storage, read_write> sorted_loads: array<Result>;
var<storage, read_write> next_bytes: array<u8>;
var<storage, read_write> high_bytes: array<u16>;

var<workgroup> staged_loads: array<Staged, TILE>;

fn stage_load(slot: u32, row: Index, column: Index) {
  if LOADED {
    staged_loads[slot] = Staged(loads[row * params.length + column]);
  } else {
    staged_loads[slot] = Staged(column);
  }
}

fn store(position: Index, key: Key, slot: u32) {
  sorted_loads[position] = Result(staged_loads[slot]);
  if KEEPS_NEXT {
    next_bytes[position] = u8(ordinal(key) >> 8);
  }
  if KEEPS_HIGH {
    high_bytes[position] = u16(ordinal(key) >> 16);
  }
}
