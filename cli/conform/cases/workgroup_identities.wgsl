// An exclusive scan gives the first invocation the operation's identity, even when it is alone.
// groups: 1
// dst: u32 0 1 0xffffffff 0 0x7fffffff 0x80000000 0x7f800000 0xff800000 5 5
var<storage, read_write> dst: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let x = dst[0] + 5u;
  let results = array(
      workgroupExclusiveAdd(x), workgroupExclusiveMul(x), workgroupExclusiveMin(x),
      workgroupExclusiveMax(x), u32(workgroupExclusiveMin(i32(x))),
      u32(workgroupExclusiveMax(i32(x))), bitcast<u32>(workgroupExclusiveMin(f32(x))),
      bitcast<u32>(workgroupExclusiveMax(f32(x))), workgroupAdd(x), workgroupInclusiveMin(x));
  for (var k = 0; k < 10; k++) { dst[k] = results[k]; }
}
