// Each workgroup looks back for a total that an earlier one has published, and works out for itself
// what lies between, so that none waits. A lock that is only tried guards a plain count.
// groups: 512
// types: u32 u64
// totals: u32 0*512
// ready: T 0*512
// lock: T 0
// dst: u32 512
// count: u32 0
// taken: u32 0
// dst_wrong: u32 0
var<storage, read_write> totals: array<u32>;
var<storage, read_write> ready: array<atomic<T>>;
var<storage, read_write> lock: atomic<T>;
var<storage, read_write> count: u32;
var<storage, read_write> taken: atomic<u32>;
var<storage, read_write> dst: atomic<u32>;
var<storage, read_write> dst_wrong: atomic<u32>;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) group: vec3u) {
  var total = group.x;
  for (var k = group.x; k > 0; k--) {
    if atomicLoad<acquire>(&ready[k - 1]) != 0 {
      total += totals[k - 1];
      break;
    }
    total += k - 1;
  }
  totals[group.x] = total;
  atomicStore<release>(&ready[group.x], 1);
  atomicAdd(&dst, u32(total == group.x * (group.x + 1) / 2));

  if atomicCompareExchangeWeak<acquire>(&lock, 0, 1).exchanged {
    atomicAdd(&dst_wrong, u32(count != atomicAdd(&taken, 1)));
    count++;
    atomicExchange<release>(&lock, 0);
  }
}
