// 16-bit floats are held as bits, and computed in f32.
typedef ushort f16;
typedef ushort bf16;

static f32 widen(f16 bits) { return vload_half(0, (const half*)&bits); }

static f16 to_f16(f32 value) {
  f16 bits;
  vstore_half_rte(value, 0, (half*)&bits);
  return bits;
}
