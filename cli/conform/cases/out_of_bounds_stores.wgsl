// A store or an atomic out of bounds changes nothing, not even a neighbour in the same buffer.
// groups: 1
// strays: yes
// types: i32 u32 i64 u64
// index: i64 2 -1 3 -2147483648
// dst before: u32 7*10
// dst: u32 7*10
// dst_seen: u32 0*4
struct Cells { before: u32, pair: array<u32, 2>, counts: array<atomic<u32>, 2>, rest: array<vec2u> }
var<storage> index: array<i64>;
var<storage, read_write> dst: Cells;
var<storage, read_write> dst_seen: array<u32>;
var<workgroup> tile: array<array<u32, 2>, 3>;

fn put(p: ptr<storage, u32, read_write>) { *p = 1u; }

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) me: u32) {
  let i = T(index[me]);
  dst.pair[i] = 1u;
  put(&dst.pair[i]);
  dst.rest[i] = vec2(1u);
  dst.rest[0][i] += 1u;
  atomicStore(&dst.counts[i], 1u);
  tile[1][i] = 1u;
  var local: array<vec2u, 3>;
  local[1][i] = 1u;
  workgroupBarrier();
  dst_seen[me] = atomicAdd(&dst.counts[i], 1u) + tile[0][1] + tile[1][1] + tile[2][0] + tile[2][1] +
                 dot(local[0] + local[1] + local[2], vec2(1u));
}
