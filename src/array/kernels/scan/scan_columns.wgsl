// Folds and scans along the middle axis of a sequence of shape (outer, length, inner). The axis is
// dealt to chunks, and an invocation walks one chunk of one column.
//
// From the prelude: Index, Result, GROUP, INITIAL, take_in and give_out.
// From a monoid: Value, neutral and combine. From a carry: Carry, carry_of, absorb and carried.

const LOADS = 8u;

struct Params {
  threads: Index,
  length: Index,
  inner: Index,
  chunks: Index,
  terms: Index,  // The most in one chunk.
  gap: Index,    // From the first row of a chunk to that of the next.
  step: Index,   // From a row to the next of its chunk.
}

var<uniform> params: Params;
var<storage, read_write> output: array<Result>;
// The scanned folds of the chunks, if there are several.
var<storage> chunk_totals: array<Value>;

struct Chunk {
  outer: Index,
  column: Index,
  first: Index,  // Its first row.
  end: Index,    // Past its last.
}

fn chunk_of(thread: Index) -> Chunk {
  let number = thread / params.inner;
  let first = number % params.chunks * params.gap;
  return Chunk(number / params.chunks, thread % params.inner, first,
               min(first + params.terms * params.step, params.length));
}

fn load(chunk: Chunk, first: Index) -> array<Value, LOADS> {
  var values: array<Value, LOADS>;
  for (var k = 0u; k < LOADS; k++) {
    let row = first + Index(k) * params.step;
    let stored = element((chunk.outer * params.length + row) * params.inner + chunk.column);
    values[k] = select(neutral(), take_in(stored, 0), row < chunk.end);
  }
  return values;
}

@compute @workgroup_size(GROUP)
fn fold_columns(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let thread = Index(group.x) * Index(GROUP) + Index(lane);
  if thread >= params.threads {
    return;
  }
  let chunk = chunk_of(thread);
  var carry = carry_of(neutral());
  for (var row = chunk.first; row < chunk.end; row += Index(LOADS) * params.step) {
    let values = load(chunk, row);
    var total = values[0];
    for (var k = 1u; k < LOADS; k++) {
      total = combine(total, values[k]);
    }
    carry = absorb(carry, total);
  }
  output[thread] = give_out(carried(carry));
}

@compute @workgroup_size(GROUP)
fn scan_columns(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let thread = Index(group.x) * Index(GROUP) + Index(lane);
  if thread >= params.threads {
    return;
  }
  let chunk = chunk_of(thread);
  let top = chunk.outer * (params.length + Index(INITIAL)) * params.inner + chunk.column;
  var carry = carry_of(neutral());
  if chunk.first > 0 {
    carry = carry_of(chunk_totals[thread - params.inner]);
  } else if INITIAL {
    output[top] = give_out(neutral());
  }
  for (var first = chunk.first; first < chunk.end; first += Index(LOADS)) {
    let values = load(chunk, first);
    var total = neutral();
    for (var k = 0u; k < LOADS; k++) {
      let row = first + Index(k);
      total = combine(total, values[k]);
      if row < chunk.end {
        output[top + (row + Index(INITIAL)) * params.inner] =
            give_out(combine(carried(carry), total));
      }
    }
    carry = absorb(carry, total);
  }
}
