// Overrides take given values, by name or id, or their defaults, and size workgroups and arrays.
// groups: 1
// overrides: width=3 7=0.5 negate=1
// src: f32 2 4 6
// dst: f32 -13 -12 -11 0
var<storage> src: array<f32>;
var<storage, read_write> dst: array<f32>;
override width: u32;
@id(7) override scale: f32 = 100;
override negate = false;
override offset = scale * 20;
var<workgroup> tile: array<f32, width * 2>;

@compute @workgroup_size(width)
fn main(@builtin(local_invocation_index) i: u32) {
  tile[i * 2u] = src[i] * scale + offset;
  workgroupBarrier();
  dst[i] = tile[(width - 1u - i) * 2u] * select(1.0, -1.0, negate);
}
