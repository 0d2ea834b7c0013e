// A member may have the name of a type that later members use, or of its own structure.
// groups: 1
// src: i32 1 2 3 4 5
// dst: i32 2 1 4 3 5
struct light { power: i32 }
struct scene { light: light, other: light, spares: array<light, 2>, scene: i32 }
var<storage> src: scene;
var<storage, read_write> dst: scene;

@compute @workgroup_size(1)
fn main() {
  dst = scene(src.other, src.light, array(src.spares[1], src.spares[0]), src.scene);
}
