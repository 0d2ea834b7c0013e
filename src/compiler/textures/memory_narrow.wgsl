// The buffer of a texture that is written, where texels share a word.

var<storage, read_write> words: array<atomic<u32>>;

fn read_word(index: u32) -> u32 { return atomicLoad(&words[index]); }

// Invocations that write one value to one texel leave that value, however their steps interleave.
fn write_texel(index: u32, bits: vec4u) {
  const bytes = declared_format & 255;
  let shift = index * bytes % 4 * 8;
  let mask = ((1u << (8 * bytes)) - 1) << shift;
  let word = &words[index / (4 / bytes)];
  atomicAnd(word, ~mask | (bits.x << shift));
  atomicOr(word, mask & (bits.x << shift));
}
