// A product in any semiring on a processor. A workgroup is one vector, whose lanes are neighbouring
// columns, and its sums stay in registers over the whole depth. The right factor has been packed
// into panels of TILE_COLUMNS; the left one is read where it lies.
//
// From the prelude: PART_ROWS, PART_COLUMNS, the semiring and accumulate. RUN is 1.

alias Loaded = Element;
const GROUP = TILE_COLUMNS / PART_COLUMNS;

// `x`, in a form that LLVM cannot see through. It would otherwise repeat the divisions that gave a
// position inside the innermost loop.
fn settled(x: Index) -> Index { return x | Index(params.rows == 0); }

@compute @workgroup_size(GROUP)
fn panels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let found = task_of(Index(group.x));
  let task = Task(settled(found.left), settled(found.right), settled(found.row),
                  settled(found.column), settled(found.first), found.end, found.above);
  let panel = task.right + task.column * params.depth;
  for (var top = 0u; top < TILE_ROWS && task.row + Index(top) < params.rows; top += PART_ROWS) {
    var rows: array<Index, PART_ROWS>;
    var sums: array<array<Sum, PART_COLUMNS>, PART_ROWS>;
    @unroll for (var i = 0u; i < PART_ROWS; i++) {
      rows[i] = task.left + min(task.row + Index(top + i), params.rows - 1) * params.left.outer;
      @unroll for (var j = 0u; j < PART_COLUMNS; j++) { sums[i][j] = semiring_zero(); }
    }
    for (var k = task.first; k < task.end; k++) {
      var b: array<Sum, PART_COLUMNS>;
      @unroll for (var j = 0u; j < PART_COLUMNS; j++) {
        b[j] = Sum(right[panel + k * TILE_COLUMNS + Index(j * GROUP) + Index(lane)]);
      }
      @unroll for (var i = 0u; i < PART_ROWS; i++) {
        let a = Sum(left[rows[i] + k * params.left.deep]);
        @unroll for (var j = 0u; j < PART_COLUMNS; j++) {
          sums[i][j] = accumulate(sums[i][j], a, b[j]);
        }
      }
    }
    @unroll for (var i = 0u; i < PART_ROWS; i++) {
      @unroll for (var j = 0u; j < PART_COLUMNS; j++) {
        deliver(task, top + i, j * GROUP + lane, array(sums[i][j]));
      }
    }
  }
}
