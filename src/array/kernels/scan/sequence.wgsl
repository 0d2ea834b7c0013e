// Reads an array with any strides as the sequence of its elements in C order.
//
// From the prelude: Index, Stored, stored_at, and RANK, which is 0 if the elements lie in that order.

const AXES = max(RANK, 1);

// A negative stride wraps.
struct Walk {
  last: Index,
  offset: Index,
  lengths: array<Index, AXES>,
  strides: array<Index, AXES>,
}

var<uniform> walk: Walk;

// A position past the end gives the last element.
fn element(position: Index) -> Stored {
  var rest = min(position, walk.last);
  if RANK == 0 {
    return stored_at(rest);
  }
  var place = walk.offset;
  for (var axis = AXES - 1; axis > 0; axis--) {
    let outer = rest / walk.lengths[axis];
    place += (rest - outer * walk.lengths[axis]) * walk.strides[axis];
    rest = outer;
  }
  return stored_at(place + rest * walk.strides[0]);
}
