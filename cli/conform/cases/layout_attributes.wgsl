// @align and @size move members, and a store of the whole leaves every gap as it was.
// groups: 1
// src: u32 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
// dst before: u32 99*24
// dst: u32 0 99 99 3 99 99 99 99 8 9 99 99 12 13 14 99 16 17 18 99 99 99 99 99
struct Inner { pair: vec2u, triples: array<vec3u, 2> }
struct Outer { @size(12) first: u32, second: u32, @align(32) inner: Inner }
var<storage> src: Outer;
var<storage, read_write> dst: Outer;

@compute @workgroup_size(1)
fn main() {
  let whole = src;
  dst = whole;
}
