// Each atomic operation gives the old value and leaves the new, in both address spaces.
// groups: 1
// types: i32 u32 i64 u64
// src: T 12 max
// dst: T 12 17 14 max 6 4 13 8 3 0 3 1 20  12 17 14 max 6 4 13 8 3 0 3 1 20
// dst_cell: T 20
var<storage> src: array<T>;
var<storage, read_write> dst: array<array<T, 13>, 2>;
var<storage, read_write> dst_cell: atomic<T>;
var<workgroup> cell: atomic<T>;

@compute @workgroup_size(1)
fn main() {
  let p = &dst_cell;
  atomicStore(p, src[0]);
  dst[0] = array(
    atomicAdd(p, 5), atomicSub(p, 3), atomicMax(p, src[1]), atomicMin(p, 6), atomicAnd(p, 12),
    atomicOr(p, 9), atomicXor(p, 5), atomicExchange(p, 3),
    atomicCompareExchangeWeak(p, 4, 10).old_value, T(atomicCompareExchangeWeak(p, 4, 10).exchanged),
    atomicLoad(p), T(atomicCompareExchangeWeak(p, 3, 20).exchanged), atomicLoad(p));
  let q = &cell;
  atomicStore(q, src[0]);
  dst[1] = array(
    atomicAdd(q, 5), atomicSub(q, 3), atomicMax(q, src[1]), atomicMin(q, 6), atomicAnd(q, 12),
    atomicOr(q, 9), atomicXor(q, 5), atomicExchange(q, 3),
    atomicCompareExchangeWeak(q, 4, 10).old_value, T(atomicCompareExchangeWeak(q, 4, 10).exchanged),
    atomicLoad(q), T(atomicCompareExchangeWeak(q, 3, 20).exchanged), atomicLoad(q));
}
