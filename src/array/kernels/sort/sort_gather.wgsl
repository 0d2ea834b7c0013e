// Fetches a word of the key at each of the columns that an argsort has reached so far.
//
// From the prelude: Index, Key, Column and GROUP.

struct Params {
  length: Index,
  shift: u32,
}

var<uniform> params: Params;
var<storage> columns: array<Column>;
var<storage, read_write> words: array<u32>;

@compute @workgroup_size(GROUP)
fn gather_words(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let position = Index(group.x) * Index(GROUP) + Index(lane);
  if position <= walk.last {
    let key = element(position - position % params.length + Index(columns[position]));
    words[position] = u32(ordinal(Key(key)) >> params.shift);
  }
}
