// For a fold that does not ask where its values lie.

// Combines a tile's values in pairs, so that rounding grows with the logarithm of their number.
fn combine_tile(tile: array<Value, TILE>) -> Value {
  var tree: array<Value, 2 * TILE>;
  for (var k = 0u; k < TILE; k++) {
    tree[TILE + k] = tile[k];
  }
  for (var k = 1u; k < TILE; k++) {
    let node = TILE - k;
    tree[node] = combine(tree[2 * node], tree[2 * node + 1]);
  }
  return tree[1];
}

fn absorb_at(state: State, tile: array<Value, TILE>, first: Index, gap: Index) -> State {
  return absorb(state, tile);
}
