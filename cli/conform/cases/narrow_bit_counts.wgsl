// Bits are counted within a narrow integer, whatever lay above it in the word that it came from.
// groups: 1
// src: u32 4294967041 4294901763 152418687 4294967294
// dst: u32 1 2 1 2 7 7 14
var<storage> src: array<u32>;
var<storage, read_write> dst: array<u32, 7>;

@compute @workgroup_size(1)
fn main() {
  dst = array(
    u32(countOneBits(u8(src[0]))), u32(countOneBits(u16(src[1]))), countOneBits(u32(u8(src[0]))),
    u32(countOneBits(u64(u16(src[1])))), u32(countOneBits(max(i8(src[2]), i8(src[3])))),
    u32(countLeadingZeros(u8(src[0]))), u32(countLeadingZeros(u16(src[1]))));
}
