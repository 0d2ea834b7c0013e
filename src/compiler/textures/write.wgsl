// From the channels of a texel to its bits. A value that the format cannot hold becomes the nearest
// one that it can.

fn packed_10(values: vec4u) -> u32 {
  let placed = min(values, most_of_10) << shifts_of_10;
  return placed.x | placed.y | placed.z | placed.w;
}

fn packed_16(values: vec4u) -> vec4u {
  return vec4((values.xz & vec2(0xffff)) | (values.yw << vec2(16)), 0, 0);
}

// The bits of the nearest float that is a half without its sign and `dropped` of its digits.
fn short_float(value: f32, dropped: u32) -> u32 {
  const infinity = 0x7c00u;
  let bits = bitcast<u32>(value);
  if (bits & 0x7fffffff) > 0x7f800000 { return 0x7fffu >> dropped; }
  if bits == 0x7f800000 { return infinity >> dropped; }
  let half = pack2x16float(vec2(clamp(value, 0, 65504), 0)) & 0x7fff;
  return min(half + (1u << (dropped - 1)), infinity - 1) >> dropped;
}

fn bits_of_reals(texel: vec4f) -> vec4u {
  switch encoding() {
    case unorm8 {
      return vec4(pack4x8unorm(select(texel, texel.bgra, (format() & swaps_red_and_blue) != 0)));
    }
    case snorm8 { return vec4(pack4x8snorm(texel)); }
    case unorm16 { return vec4(pack2x16unorm(texel.xy), pack2x16unorm(texel.zw), 0, 0); }
    case snorm16 { return vec4(pack2x16snorm(texel.xy), pack2x16snorm(texel.zw), 0, 0); }
    case float16 { return vec4(pack2x16float(texel.xy), pack2x16float(texel.zw), 0, 0); }
    case unorm10 { return vec4(packed_10(vec4u(saturate(texel) * vec4f(most_of_10) + 0.5))); }
    case ufloat11 {
      let red_green = short_float(texel.r, 4) | (short_float(texel.g, 4) << 11);
      return vec4(red_green | (short_float(texel.b, 5) << 22));
    }
    default { return bitcast<vec4u>(texel); }
  }
}

fn bits_of_integers(texel: vec4u) -> vec4u {
  switch encoding() {
    case uint8 { return vec4(pack4xU8Clamp(texel)); }
    case sint8 { return vec4(pack4xI8Clamp(vec4i(texel))); }
    case uint16 { return packed_16(min(texel, vec4(0xffff))); }
    case sint16 { return packed_16(vec4u(clamp(vec4i(texel), vec4(-32768), vec4(32767)))); }
    case uint10 { return vec4(packed_10(texel)); }
    default { return texel; }
  }
}

fn texture_store(place: vec3u, texel: Texel) {
  if !texel_exists(place, 0, 0) { return; }
  let index = index_in(level_at(0), place);
  if is_real {
    write_texel(index, bits_of_reals(bitcast<vec4f>(texel)));
  } else {
    write_texel(index, bits_of_integers(bitcast<vec4u>(texel)));
  }
}
