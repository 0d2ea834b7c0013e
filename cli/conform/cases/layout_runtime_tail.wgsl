// A runtime-sized array after other members has the length that is left over.
// groups: 1
// src: u32 7 0 0 0  1 2 3 4  5 6 7 8  9 10 11 12
// dst: u32 3 3 12 6 7
struct Item { place: vec3u, weight: u32 }
struct List { count: u32, items: array<Item> }
struct Result { length: u32, values: array<u32> }
var<storage> src: List;
var<storage, read_write> dst: Result;

@compute @workgroup_size(1)
fn main() {
  dst.length = arrayLength(&src.items);
  dst.values[0] = u32(arrayLength64(&src.items));
  dst.values[1] = src.items[dst.length - 1u].weight;
  dst.values[2] = src.items[1].place.y;
  dst.values[arrayLength(&dst.values) - 1u] = src.count;
}
