// A narrow integer is held in 32 bits, within its range, and a 16-bit float as its bits.
typedef int i8;
typedef uint u8;
typedef int i16;
typedef uint u16;
typedef uint f16;
typedef uint bf16;

i8 wrap_i8(uint x) { return int(x << 24) >> 24; }
u8 wrap_u8(uint x) { return x & 0xffu; }
i16 wrap_i16(uint x) { return int(x << 16) >> 16; }
u16 wrap_u16(uint x) { return x & 0xffffu; }
