// workgroupUniformLoad gives all one value, which the next store cannot overtake.
// groups: 1
// src: u32 5
// dst: u32 15*96
var<storage> src: array<u32>;
var<storage, read_write> dst: array<u32>;
var<workgroup> left: u32;

@compute @workgroup_size(96)
fn main(@builtin(local_invocation_index) i: u32) {
  if i == 95u { left = src[0]; }
  loop {
    let now = workgroupUniformLoad(&left);
    if now == 0u { break; }
    if i == now * 16u { left = now - 1u; }
    dst[i] += now;
  }
}
