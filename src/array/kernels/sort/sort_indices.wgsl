// What a pass of a radix sort writes where each key takes along the column that it came from.
//
// From the prelude: Column, Result, and the switches FIRST_PASS and LAST_PASS.

var<storage> columns: array<Column>;
var<storage, read_write> sorted_keys: array<Stored>;
var<storage, read_write> sorted_columns: array<Result>;

var<workgroup> staged_columns: array<Column, TILE>;

fn stage_index(slot: u32, row: Index, column: Index) {
  if FIRST_PASS {
    staged_columns[slot] = Column(column);
  } else {
    staged_columns[slot] = columns[row * params.length + column];
  }
}

fn store(position: Index, key: Key, slot: u32) {
  if !LAST_PASS {
    sorted_keys[position] = Stored(key);
  }
  sorted_columns[position] = Result(staged_columns[slot]);
}
