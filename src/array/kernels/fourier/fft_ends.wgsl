// Where the points of a pass come from and where they go. A pass works on lines. In a transform of
// several passes, a line is every `step`th position of the transformed axis.
//
// From the prelude: RANK, SOURCE and SINK (each a form), SOURCE_PADDED, SINK_CROPPED,
// SOURCE_WEIGHTED, SINK_WEIGHTED, and read and write, which reach one real or complex element.
// SOURCE_GAP and SINK_GAP are the first axis's offsets, or 0.

const PLAIN = 0;      // A point is an element.
const HERMITIAN = 1;  // Only the first half is stored: the rest is its mirrored conjugate.
const PAIRS = 2;      // A point is two neighbouring real elements.
const FOLDED = 3;     // A Hermitian source, folded so that its transform comes out as pairs.

struct End {
  offset: Index,  // of the first line
  stride: Index,  // between elements
  step: Index,    // positions between the points of a line
  count: Index,   // positions that are stored
}

// An axis that numbers the lines, with what a step along it adds to each member of `Line`.
struct Axis {
  length: Index,
  steps: Line,
}

// Where a line's first point is: in memory, and along the transformed axis.
struct Line {
  source_offset: Index,
  sink_offset: Index,
  source_position: Index,
  sink_position: Index,
}

struct Params {
  source_sign: Real,  // of the imaginary part
  sink_sign: Real,
  scale: Real,
  root_bits: u32,
  lines: Index,
  length: Index,       // of a line
  real_length: Index,  // of the whole that a Hermitian end is half of
  weights: Index,      // positions of a weighted source that are not zero
  source: End,
  sink: End,
  axes: array<Axis, RANK>,  // the fastest first
}

var<uniform> params: Params;
var<storage> source_weights: array<Complex>;
var<storage> sink_weights: array<Complex>;

fn find_line(number: Index) -> Line {
  var line = Line(params.source.offset, params.sink.offset, 0, 0);
  var rest = number;
  @unroll for (var a = 0u; a < RANK; a++) {
    var axis = params.axes[a];
    if a == 0 && SOURCE_GAP != 0 {
      axis.steps.source_offset = SOURCE_GAP;
    }
    if a == 0 && SINK_GAP != 0 {
      axis.steps.sink_offset = SINK_GAP;
    }
    var digit = rest;
    if a + 1 < RANK {
      rest /= axis.length;
      digit -= rest * axis.length;
    }
    line.source_offset += digit * axis.steps.source_offset;
    line.sink_offset += digit * axis.steps.sink_offset;
    line.source_position += digit * axis.steps.source_position;
    line.sink_position += digit * axis.steps.sink_position;
  }
  return line;
}

// Element `number` of the transformed axis, which lies `ahead` of the line's first.
fn element(line: Line, number: Index, ahead: Index) -> Complex {
  var value = Complex();
  if !SOURCE_PADDED || number < params.source.count {
    value = read(line.source_offset + ahead * params.source.stride);
  }
  return Complex(value.x, fma(value.y, params.source_sign, 0));
}

// Whether a position of a Hermitian sequence is its own mirror image, and so is real.
fn is_real(position: Index) -> bool {
  return position == 0 || 2 * position == params.real_length;
}

fn unweighted(line: Line, ahead: Index) -> Complex {
  let position = line.source_position + ahead;
  if SOURCE == HERMITIAN {
    let stored = min(position, params.real_length - position);
    let value = element(line, stored, stored - line.source_position);
    let imaginary = select(-value.y, value.y, stored == position);
    return Complex(value.x, select(imaginary, 0, is_real(stored)));
  } else if SOURCE == PAIRS {
    return Complex(element(line, 2 * position, 2 * ahead).x,
                   element(line, 2 * position + 1, 2 * ahead + 1).x);
  } else if SOURCE == FOLDED {
    let mirror = params.real_length / 2 - position;
    var low = element(line, position, ahead);
    var high = conjugate(element(line, mirror, mirror - line.source_position));
    low.y = select(low.y, 0, position == 0);
    high.y = select(high.y, 0, position == 0);
    return low + high + times_i(times(root(position), low - high));
  }
  return element(line, position, ahead);
}

fn fetch(line: Line, point: u32) -> Complex {
  let ahead = Index(point) * params.source.step;
  if !SOURCE_WEIGHTED {
    return unweighted(line, ahead);
  } else if line.source_position + ahead < params.weights {
    return times(unweighted(line, ahead), source_weights[line.source_position + ahead]);
  }
  return Complex();
}

fn deliver(line: Line, point: u32, result: Complex) {
  let ahead = Index(point) * params.sink.step;
  let position = line.sink_position + ahead;
  if SINK_CROPPED && position >= params.sink.count {
    return;
  }
  var value = result;
  if SINK_WEIGHTED {
    value = times(value, conjugate(sink_weights[position]));
  }
  value = scaled(value, Complex(params.scale, params.scale * params.sink_sign));
  if SINK == HERMITIAN && is_real(position) {
    value.y = 0;
  }
  if SINK == PAIRS {
    write(line.sink_offset + 2 * ahead * params.sink.stride, value.xx);
    write(line.sink_offset + (2 * ahead + 1) * params.sink.stride, value.yy);
  } else {
    write(line.sink_offset + ahead * params.sink.stride, value);
  }
}
