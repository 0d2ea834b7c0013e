// One stage of fft_lanes.wgsl, which joins transforms of THIS.span points. The kernel has a copy of
// this file for each, with the name of that stage put for THIS.
//
// From the prelude: the stages, and dft_THIS, a transform of THIS.radix points.

fn join_THIS() {
  for (var block = 0u; block < THIS.butterflies / THIS.span; block++) {
    for (var phase = 0u; phase < THIS.span; phase++) {
      let first = block * THIS.radix * THIS.span + phase;
      var own: array<Complex, THIS.radix>;
      own[0] = points[first];
      @unroll for (var r = 1u; r < THIS.radix; r++) {
        own[r] = points[first + r * THIS.span];
        if THIS.span > 1 {
          own[r] = times(own[r], twiddles[THIS.twiddles + (r - 1) * THIS.span + phase]);
        }
      }
      own = dft_THIS(own);
      @unroll for (var r = 0u; r < THIS.radix; r++) {
        points[first + r * THIS.span] = own[r];
      }
    }
  }
}
