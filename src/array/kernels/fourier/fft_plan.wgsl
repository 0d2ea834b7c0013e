// One stage of a plan. Only fft_pass.wgsl uses the members after `twiddles`.

struct Stage {
  radix: u32,
  butterflies: u32,   // in a line
  rounds: u32,        // butterflies for each member of a team
  span: u32,          // the length of the transforms that earlier stages have finished
  twiddles: u32,      // where its factors start
  line_lanes: u32,    // lanes from one line to the next
  member_lanes: u32,  // lanes from one member of a team to the next
  // Where its results go in `plane`. A block is `radix` spans.
  line_pitch: u32,
  block_pitch: u32,
  point_pitch: u32,
}
