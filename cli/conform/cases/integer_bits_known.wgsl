// The bit functions give the specification's values at zero, at -1 and past the width.
// groups: 1
// src: i32 0 -1 -256 40 4 30 8
// dst: i32 32 32 -1 -1 7 5 3 24 335544320 -16 -1 3 0 248 -1073741784 40 31
var<storage> src: array<i32>;
var<storage, read_write> dst: array<i32, 17>;

@compute @workgroup_size(1)
fn main() {
  let zero = u32(src[0]);
  let four = u32(src[4]);
  let thirty = u32(src[5]);
  let eight = u32(src[6]);
  dst = array(
    countLeadingZeros(src[0]), countTrailingZeros(src[0]), firstLeadingBit(src[1]),
    firstTrailingBit(src[0]), firstLeadingBit(src[2]), firstLeadingBit(src[3]),
    firstTrailingBit(src[3]), countOneBits(src[2]), reverseBits(src[3]),
    extractBits(src[2], four, eight), extractBits(src[2], thirty, eight),
    i32(extractBits(u32(src[2]), thirty, eight)), extractBits(src[1], four, zero),
    insertBits(src[3], src[1], four, four), insertBits(src[3], src[1], thirty, eight),
    insertBits(src[3], src[1], 40u + zero, eight), i32(firstLeadingBit(u32(src[1]))));
}
