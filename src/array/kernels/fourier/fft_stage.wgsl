// One stage of fft_pass.wgsl. The kernel has a copy of this file for each, with the names of that
// stage and the next put for THIS and NEXT, so that every loop has constant bounds and the points
// stay in registers.
//
// From the prelude: the stages, and dft_THIS, a transform of THIS.radix points.

fn butterflies_THIS(re: ptr<function, Parts>, im: ptr<function, Parts>, lane: u32) {
  @unroll for (var round = 0u; round < THIS.rounds; round++) {
    let phase = (lane / THIS.member_lanes % TEAM + round * TEAM) % THIS.span;
    let slot = round * THIS.radix;
    var points: array<Complex, THIS.radix>;
    points[0] = Complex(re[slot], im[slot]);
    @unroll for (var r = 0u; r < THIS.radix - 1; r++) {
      var point = Complex(re[slot + r + 1], im[slot + r + 1]);
      if THIS.span > 1 {
        point = times(point, twiddles[THIS.twiddles + r * THIS.span + phase]);
      }
      points[r + 1] = point;
    }
    points = dft_THIS(points);
    @unroll for (var r = 0u; r < THIS.radix; r++) {
      re[slot + r] = points[r].x;
      im[slot + r] = points[r].y;
    }
  }
}

// Hands one part of each result to the invocation that needs it next. Moving the parts in turn
// halves the workgroup memory.
fn trade_THIS(parts: ptr<function, Parts>, lane: u32) {
  @unroll for (var round = 0u; round < THIS.rounds; round++) {
    let butterfly = lane / THIS.member_lanes % TEAM + round * TEAM;
    if (round + 1) * TEAM <= THIS.butterflies || butterfly < THIS.butterflies {
      let known = min(butterfly, THIS.butterflies - 1);
      let first = lane / THIS.line_lanes % LINES * THIS.line_pitch +
                  known / THIS.span * THIS.block_pitch + known % THIS.span * THIS.point_pitch;
      @unroll for (var r = 0u; r < THIS.radix; r++) {
        plane[first + r * THIS.span * THIS.point_pitch] = parts[round * THIS.radix + r];
      }
    }
  }
  workgroupBarrier();
  @unroll for (var round = 0u; round < NEXT.rounds; round++) {
    let butterfly = min(lane / NEXT.member_lanes % TEAM + round * TEAM, NEXT.butterflies - 1);
    let first = lane / NEXT.line_lanes % LINES * THIS.line_pitch +
                butterfly / NEXT.span * THIS.block_pitch + butterfly % NEXT.span * THIS.point_pitch;
    @unroll for (var r = 0u; r < NEXT.radix; r++) {
      parts[round * NEXT.radix + r] =
          plane[first + r * (NEXT.butterflies / NEXT.span) * THIS.block_pitch];
    }
  }
  workgroupBarrier();
}
