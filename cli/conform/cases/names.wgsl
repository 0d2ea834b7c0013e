// Names that a target reserves or that are not ASCII, for every kind of declaration.
// groups: 1
// blockIdx: i32 2 3
// größe: i32 5
// dst: i32 41
struct dim3 { double: i32, 长度: i32 }
struct uint4 { char: dim3 }
var<storage> blockIdx: array<i32>;
var<uniform> größe: i32;
var<storage, read_write> dst: array<i32>;
var<workgroup> warpSize: i32;
var<private> errno = 1;

fn sinf(long: i32) -> i32 { return long + errno; }
fn 計算(unsigned: uint4) -> i32 { return unsigned.char.double * unsigned.char.长度; }
fn max(a: i32, b: i32) -> i32 { return a * b; }

@compute @workgroup_size(1)
fn memcpy() {
  let é = blockIdx[0];
  let è = blockIdx[1];
  let _1 = größe;
  let v1 = 計算(uint4(dim3(é, è)));
  {
    let v1 = sinf(v1);
    warpSize = max(v1, _1);
  }
  dst[0] = warpSize + v1;
}
