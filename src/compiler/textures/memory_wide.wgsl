// The buffer of a texture that is written, where a texel has words of its own.

var<storage, read_write> words: array<u32>;

fn read_word(index: u32) -> u32 { return words[index]; }

fn write_texel(index: u32, bits: vec4u) {
  const count = (declared_format & 255) / 4;
  words[count * index] = bits.x;
  if count > 1 { words[count * index + 1] = bits.y; }
  if count > 2 {
    words[count * index + 2] = bits.z;
    words[count * index + 3] = bits.w;
  }
}
