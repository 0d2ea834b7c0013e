// Invocations write neighbouring halves of a word through a view, and read them back as words.
// groups: 1
// scales: f32 1 2 3 4
// dst: u32 1073757184 1140867584
enable f16;
override width = 4;
var<uniform> scales: buffer<16>;
var<workgroup> tile: buffer<width * 2>;
var<storage, read_write> dst: array<u32>;

@compute @workgroup_size(width)
fn main(@builtin(local_invocation_index) me: u32) {
  bufferView<array<f16>>(&tile, 0)[me] = f16(*bufferView<f32>(&scales, 4 * me));
  let words = workgroupUniformLoad(bufferView<vec2u>(&tile, 0));
  if me < 2 { dst[me] = words[me]; }
}
