// From the bits of a texel to its channels. `format_word` in words.cpp makes the format.

// In the order of `encodings` in words.cpp.
const unorm8 = 0;
const snorm8 = 1;
const uint8 = 2;
const sint8 = 3;
const unorm16 = 4;
const snorm16 = 5;
const uint16 = 6;
const sint16 = 7;
const float16 = 8;
const unorm10 = 9;
const uint10 = 10;
const ufloat11 = 11;
// Any other has a word for each channel.

const swaps_red_and_blue = 1u << 24;
const is_srgb = 1u << 25;

fn channels() -> u32 { return (format() >> 8) & 255; }
fn encoding() -> u32 { return (format() >> 16) & 255; }

const shifts_of_10 = vec4u(0, 10, 20, 30);
const most_of_10 = vec4u(1023, 1023, 1023, 3);

// The power 2.4, as a square times a polynomial in the fourth root, is within 1e-6.
fn linear_from_srgb(colour: vec3f) -> vec3f {
  let base = (colour + 0.055) * (1 / 1.055);
  let x = sqrt(sqrt(base)) - 1;
  let rest = 1.59999048 + x * (0.47972229 + x * (-0.06659392 + x * (0.01219881 - x * 0.02729538)));
  let curve = select(base * base * (1 + x * rest), vec3(1), colour == vec3(1));
  return select(curve, colour * (1 / 12.92), colour <= vec3(0.04045));
}

fn real_channels(bits: vec4u) -> vec4f {
  switch encoding() {
    case unorm8 {
      let stored = unpack4x8unorm(bits.x);
      let colour = select(stored, stored.bgra, (format() & swaps_red_and_blue) != 0);
      if (format() & is_srgb) != 0 { return vec4(linear_from_srgb(colour.rgb), colour.a); }
      return colour;
    }
    case snorm8 { return unpack4x8snorm(bits.x); }
    case unorm16 { return vec4(unpack2x16unorm(bits.x), unpack2x16unorm(bits.y)); }
    case snorm16 { return vec4(unpack2x16snorm(bits.x), unpack2x16snorm(bits.y)); }
    case float16 { return vec4(unpack2x16float(bits.x), unpack2x16float(bits.y)); }
    case unorm10 { return vec4f((bits.xxxx >> shifts_of_10) & most_of_10) / vec4f(most_of_10); }
    case ufloat11 {
      // These are halves that have lost their sign and their last digits.
      let red_green = ((bits.x << 4) & 0x7ff0) | ((bits.x << 9) & 0x7ff00000);
      return vec4(unpack2x16float(red_green), unpack2x16float((bits.x >> 17) & 0x7fe0));
    }
    default { return bitcast<vec4f>(bits); }
  }
}

fn integer_channels(bits: vec4u) -> vec4u {
  let raised = bits.xxyy << vec4(16, 0, 16, 0);
  switch encoding() {
    case uint8 { return unpack4xU8(bits.x); }
    case sint8 { return vec4u(unpack4xI8(bits.x)); }
    case uint16 { return raised >> vec4(16); }
    case sint16 { return vec4u(vec4i(raised) >> vec4(16)); }
    case uint10 { return (bits.xxxx >> shifts_of_10) & most_of_10; }
    default { return bits; }
  }
}

// What follows the texel's own bits is arbitrary.
fn bits_of_texel(index: u32) -> vec4u {
  let bytes = texel_bytes();
  let first = select(index * (bytes / 4), index >> (3 - bytes), bytes < 4);
  var bits = vec4(read_word(first) >> (index * bytes % 4 * 8), 0, 0, 0);
  if bytes > 4 { bits.y = read_word(first + 1); }
  if bytes > 8 { bits = vec4(bits.xy, read_word(first + 2), read_word(first + 3)); }
  return bits;
}

fn read_texel(index: u32) -> Texel {
  let bits = bits_of_texel(index);
  var texel: Texel;
  if is_real {
    texel = bitcast<Texel>(real_channels(bits));
  } else {
    texel = bitcast<Texel>(integer_channels(bits));
  }
  return select(Texel(0, 0, 0, 1), texel, vec4u(0, 1, 2, 3) < vec4(channels()));
}
