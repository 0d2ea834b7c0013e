// Uniforms and immediates arrive by value or in a buffer, and can be indexed at run time.
// groups: 1
// types: f32 f64
// buffered: stored
// given: f32 1 0 0 0  2 3 4 5  6 7 8 9  10 11 12 13
// stored: f32 2 0 0 0  20 30 40 50  60 70 80 90  100 110 120 130
// small: u8 3
// wide: T 0.5
// pushed: i32 1 -2
// dst: f32 7 80 13 110 3 0.5 -2
struct Settings { pick: f32, rows: array<vec4f, 2>, turn: mat2x2f }
var<uniform> given: Settings;
var<uniform> small: u8;
var<uniform> stored: Settings;
var<immediate> wide: T;
var<push_constant> pushed: vec2i;
var<storage, read_write> dst: array<f32, 7>;

fn corner(settings: ptr<uniform, Settings>, column: i32) -> f32 { return settings.turn[column].y; }

@compute @workgroup_size(1)
fn main() {
  let i = pushed.x;
  let copy = stored;
  dst = array(
    given.rows[i][u32(given.pick)], copy.rows[i][u32(stored.pick)], corner(&given, i),
    corner(&stored, i - 1), f32(small), f32(wide), f32(pushed[i]));
}
