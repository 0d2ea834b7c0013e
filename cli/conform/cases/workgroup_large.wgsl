// Workgroup memory beyond 48 KiB and within 64, in several variables of different alignments.
// groups: 2
// src: u32[256] random 0 1000
// dst: u32[512]
var<storage> src: array<u32>;
var<storage, read_write> dst: array<u32>;
var<workgroup> bytes: array<u8, 3>;
var<workgroup> large: array<vec4u, 3072>;
var<workgroup> words: array<u32, 1024>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) i: u32, @builtin(global_invocation_id) id: vec3u) {
  for (var k = i; k < 3072u; k += 512u) { large[k] = vec4(src[i], k, id.x, 1u); }
  words[i * 4u] = src[i];
  if i < 3u { bytes[i] = u8(i + 1u); }
  workgroupBarrier();
  var sum = words[1020u - i * 4u] + words[i] + u32(bytes[i % 3u]);
  for (var k = 0u; k < 12u; k++) { sum += dot(large[3071u - i * 12u - k], vec4(1u, 2u, 3u, 4u)); }
  dst[id.x] = sum;
}
