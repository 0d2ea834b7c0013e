// Forward transforms on a CPU, where each lane of a vector has a line to itself. All lanes then go
// to the same places and take the same factors, and none waits for another. A line is loaded in
// digit-reversed order, and transformed in place by decimation in time (fft_lanes_stage.wgsl).
//
// If UNFOLDS, the points are pairs of a real line, and the results are the first half of its
// spectrum. If STREAMS, each lane takes neighbouring lines in its turns, which a core prefetches.
//
// From the prelude: LINES, TURNS, POINTS, TWIDDLES, IN_PLACE, STREAMS, UNFOLDS, reversed and
// run_stages.

var<storage> twiddles: array<Complex, TWIDDLES>;
// The loops over a shorter array would be unrolled whole, to keep it in registers that are too few.
var<private> points: array<Complex, max(POINTS, 129)>;

fn store(line: Line) {
  if !UNFOLDS {
    for (var point = 0u; point < POINTS; point++) {
      deliver(line, point, points[point]);
    }
    return;
  }
  for (var low = 0u; low <= POINTS / 2; low++) {
    let results = unfolded(points[low], points[(POINTS - low) % POINTS], Index(low));
    deliver(line, low, results[0]);
    deliver(line, POINTS - low, results[1]);
  }
}

@compute @workgroup_size(LINES)
fn fft_lanes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  for (var turn = 0u; turn < TURNS; turn++) {
    let first = Index(group.x) * (LINES * TURNS) + Index(turn * select(LINES, 1u, STREAMS));
    if first >= params.lines {
      return;
    }
    let number = first + Index(lane * select(1u, TURNS, STREAMS));
    // A lane past the end repeats the last line, so that the loops need no mask.
    var line = find_line(min(number, params.lines - 1));
    line.source_position = 0;
    line.sink_position = 0;
    for (var point = 0u; point < POINTS; point++) {
      points[reversed(point)] = fetch(line, point);
    }
    run_stages();
    if IN_PLACE {
      storageBarrier();
    }
    if number < params.lines {
      store(line);
    }
  }
}
