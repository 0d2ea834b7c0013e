// The buffer of a texture that is only read.

var<storage> words: array<u32>;

fn read_word(index: u32) -> u32 { return words[index]; }
