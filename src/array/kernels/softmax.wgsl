// The softmax of each row, in one read and one write: a team of neighbouring lanes keeps the row in
// its registers.
//
// From the prelude: Index, Value, Inputs, GROUP, TEAM, RUN, LOADS, LOGARITHM, params, fetch,
// compute and store.

const TILE = RUN * LOADS;
// A team combines its values as a table of about as many columns as rows.
const COLUMNS = 1u << (countTrailingZeros(TEAM) / 2);

var<workgroup> cells: array<Value, GROUP>;
var<workgroup> columns: array<Value, GROUP / TEAM * COLUMNS>;

fn combine(a: Value, b: Value, adding: bool) -> Value {
  return select(max(a, b), a + b, adding);
}

// The sum or the maximum over a team, for all of its lanes and in a fixed order.
fn across_team(own: Value, lane: u32, adding: bool) -> Value {
  if TEAM == 1 {
    return own;
  }
  let first_column = lane / TEAM * COLUMNS;
  cells[lane] = own;
  workgroupBarrier();
  if lane % TEAM < COLUMNS {
    var column = own;
    for (var k = COLUMNS; k < TEAM; k += COLUMNS) {
      column = combine(column, cells[lane + k], adding);
    }
    columns[first_column + lane % TEAM] = column;
  }
  workgroupBarrier();
  var total = columns[first_column];
  for (var k = 1u; k < COLUMNS; k++) {
    total = combine(total, columns[first_column + k], adding);
  }
  return total;
}

@compute @workgroup_size(GROUP)
fn softmax(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let member = Index(lane % TEAM);
  let row = Index(group.x) * Index(GROUP / TEAM) + Index(lane / TEAM);

  // Every load is issued before any is used. One past the end repeats the last, and is masked.
  var inputs: array<Inputs, LOADS>;
  @unroll for (var j = 0u; j < LOADS; j++) {
    inputs[j] = fetch(min(row, params.majors - 1), min(member + Index(j * TEAM), params.runs - 1));
  }
  var tile: array<Value, TILE>;
  var highest = params.neutral;
  @unroll for (var j = 0u; j < LOADS; j++) {
    let values = compute(inputs[j]);
    @unroll for (var k = 0u; k < RUN; k++) {
      let column = (member + Index(j * TEAM)) * RUN + Index(k);
      tile[j * RUN + k] = select(params.neutral, values[k], column < params.minors);
      highest = max(highest, tile[j * RUN + k]);
    }
  }

  let peak = across_team(highest, lane, false);
  var sum = Value(0);
  @unroll for (var i = 0u; i < TILE; i++) {
    let term = exp(tile[i] - peak);
    tile[i] = select(term, tile[i] - peak, LOGARITHM);
    sum += term;
  }
  let total = across_team(sum, lane, true);
  let scale = select(1 / total, log(total), LOGARITHM);

  @unroll for (var j = 0u; j < LOADS; j++) {
    var values: array<Value, RUN>;
    @unroll for (var k = 0u; k < RUN; k++) {
      values[k] = select(tile[j * RUN + k] * scale, tile[j * RUN + k] - scale, LOGARITHM);
    }
    let run = member + Index(j * TEAM);
    if row < params.majors && run < params.runs {
      store(row, run, values);
    }
  }
}
