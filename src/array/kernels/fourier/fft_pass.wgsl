// Forward transforms of LINES lines in each workgroup, by Stockham's method. A team of TEAM
// invocations holds a line in registers, and trades points through workgroup memory between the
// stages (fft_stage.wgsl). The first stage loads the line, and the last stores it.
//
// If CHIRPED, the line is shorter than the transform, and goes by Bluestein's method: times a
// chirp, transformed, times the chirp's spectrum, transformed back, and times the chirp again.
//
// From the prelude: LINES, TEAM, HELD, PLANE, TWIDDLES, the stages FIRST, MIDDLE and LAST,
// CHIRPED, TWISTED, IN_PLACE, and run_stages.

// The real or the imaginary parts of an invocation's points: `radix` for each round.
alias Parts = array<Real, HELD>;

var<storage> twiddles: array<Complex, TWIDDLES>;
var<storage> chirp: array<Complex>;
var<storage> chirp_spectrum: array<Complex>;  // conjugated, and divided by its length
var<workgroup> plane: array<Real, PLANE>;

fn in_line(point: u32) -> bool {
  return !CHIRPED || Index(point) < params.length;
}

fn load(re: ptr<function, Parts>, im: ptr<function, Parts>, line: Line, first: u32, slot: u32) {
  @unroll for (var r = 0u; r < FIRST.radix; r++) {
    let point = first + r * FIRST.butterflies;
    var value = Complex();
    // A chirped line fills at most half of the points.
    if !CHIRPED || (2 * r < FIRST.radix && in_line(point)) {
      value = fetch(line, point);
      if CHIRPED {
        value = times(value, chirp[point]);
      }
    }
    re[slot + r] = value.x;
    im[slot + r] = value.y;
  }
}

fn twist_at(line: Line, point: u32) -> Complex {
  return root(line.source_position * select(0, Index(point), in_line(point)));
}

// Applies the factors between two passes. Scattered loads cost more than products, so each factor
// is made from one of a few near ones and one of a few far ones.
fn twist(re: ptr<function, Parts>, im: ptr<function, Parts>, line: Line, first: u32, slot: u32) {
  const NEAR = min(FIRST.radix, 4);
  var near: array<Complex, NEAR>;
  @unroll for (var r = 1u; r < NEAR; r++) {
    near[r] = twist_at(line, r * FIRST.butterflies);
  }
  @unroll for (var group = 0u; group < FIRST.radix; group += NEAR) {
    let far = twist_at(line, first + group * FIRST.butterflies);
    @unroll for (var r = 0u; r < NEAR; r++) {
      if group + r < FIRST.radix {
        let at = slot + group + r;
        let value = times(Complex(re[at], im[at]), select(times(far, near[r]), far, r == 0));
        re[at] = value.x;
        im[at] = value.y;
      }
    }
  }
}

// The conjugate makes the forward stages that follow run backward.
fn apply_spectrum(re: ptr<function, Parts>, im: ptr<function, Parts>, lane: u32) {
  @unroll for (var round = 0u; round < MIDDLE.rounds; round++) {
    let first = min(lane / MIDDLE.member_lanes % TEAM + round * TEAM, MIDDLE.butterflies - 1);
    @unroll for (var r = 0u; r < MIDDLE.radix; r++) {
      let at = round * MIDDLE.radix + r;
      let value = times(Complex(re[at], -im[at]), chirp_spectrum[first + r * MIDDLE.butterflies]);
      re[at] = value.x;
      im[at] = value.y;
    }
  }
}

fn store(re: ptr<function, Parts>, im: ptr<function, Parts>, line: Line, first: u32, slot: u32) {
  @unroll for (var r = 0u; r < LAST.radix; r++) {
    let point = first + r * LAST.butterflies;
    let value = Complex(re[slot + r], im[slot + r]);
    if !CHIRPED {
      deliver(line, point, value);
    } else if 2 * r < LAST.radix && in_line(point) {
      deliver(line, point, times(conjugate(value), chirp[point]));
    }
  }
}

@compute @workgroup_size(LINES * TEAM)
fn fft_pass(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  var re: Parts;
  var im: Parts;

  let loaded = Index(group.x) * LINES + Index(lane / FIRST.line_lanes % LINES);
  if loaded < params.lines {
    let line = find_line(loaded);
    @unroll for (var round = 0u; round < FIRST.rounds; round++) {
      let first = lane / FIRST.member_lanes % TEAM + round * TEAM;
      if (round + 1) * TEAM <= FIRST.butterflies || first < FIRST.butterflies {
        load(&re, &im, line, first, round * FIRST.radix);
        if TWISTED {
          twist(&re, &im, line, first, round * FIRST.radix);
        }
      }
    }
  }
  if IN_PLACE && TEAM > 1 {
    storageBarrier();
  }

  run_stages(&re, &im, lane);

  let stored = Index(group.x) * LINES + Index(lane / LAST.line_lanes % LINES);
  if stored < params.lines {
    let line = find_line(stored);
    @unroll for (var round = 0u; round < LAST.rounds; round++) {
      let first = lane / LAST.member_lanes % TEAM + round * TEAM;
      if (round + 1) * TEAM <= LAST.butterflies || first < LAST.butterflies {
        store(&re, &im, line, first, round * LAST.radix);
      }
    }
  }
}
