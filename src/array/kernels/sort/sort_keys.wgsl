// What a pass of a radix sort writes where there are only keys.

const KEYS_ALONE = true;

var<storage, read_write> sorted_keys: array<Stored>;

fn stage_load(slot: u32, row: Index, column: Index) {}

fn store(position: Index, key: Key, slot: u32) {
  sorted_keys[position] = Stored(key);
}
