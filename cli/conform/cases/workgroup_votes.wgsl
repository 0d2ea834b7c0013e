// Votes and bitwise reductions over a workgroup of three dimensions. Their results are uniform, so
// they can decide whether a barrier or another collective runs. Scans follow the local index.
// groups: 1
// dst: u32 1 0 0 1 0x100 0x17f 0x60 7 96 4560 96
var<storage, read_write> dst: array<atomic<u32>>;

fn rounds_until_done(start: u32) -> u32 {
  var left = start;
  var rounds = 0u;
  while workgroupAny(left != 0u) {
    left /= 2u;
    rounds++;
  }
  return rounds;
}

@compute @workgroup_size(4, 8, 3)
fn main(@builtin(local_invocation_index) i: u32) {
  let pair = workgroupAdd(vec2u(1u, i));
  let results = array(u32(workgroupAny(i == 95u)), u32(workgroupAny(i == 96u)),
                      u32(workgroupAll(i != 40u)), u32(workgroupAll(i < 96u)),
                      workgroupAnd(i | 0x100u), workgroupOr(i | 0x100u), workgroupXor(i + 1u),
                      rounds_until_done(i), pair.x, pair.y);
  if i % 9u == 0u && i < 90u { atomicStore(&dst[i / 9u], results[i / 9u]); }
  atomicAdd(&dst[10], u32(workgroupExclusiveAdd(i) == (i * i - i) / 2u));
}
