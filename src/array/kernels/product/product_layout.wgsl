// Where the matrices of a batch lie.
//
// From the prelude: Index, BATCH_AXES, and params with the batch's lengths.

// Negative strides wrap, and so does the arithmetic on them.
struct Layout {
  offset: Index,
  outer: Index,  // to the next row of a left factor, or the next column of a right one
  deep: Index,   // to the next term of a sum
  batch: array<Index, BATCH_AXES>,
}

fn start_of(factor: Layout, number: Index) -> Index {
  var start = factor.offset;
  var rest = number;
  @unroll for (var axis = BATCH_AXES - 1; axis > 0; axis--) {
    start += rest % params.batch[axis] * factor.batch[axis];
    rest /= params.batch[axis];
  }
  return start + rest * factor.batch[0];
}
