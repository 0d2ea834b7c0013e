// Adds up the sums of a product whose depth was split into spans.
//
// From the prelude: Index, Sum, Stored, GROUP, the semiring and finish.

struct Parameters {
  count: Index,
  columns: Index,
  spans: Index,
}
var<immediate> params: Parameters;
var<storage> partials: array<Sum>;
var<storage, read_write> output: array<Stored>;

@compute @workgroup_size(GROUP)
fn merge(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = Index(group.x) * GROUP + Index(lane);
  if i >= params.count { return; }
  var sum = partials[i];
  for (var span = Index(1); span < params.spans; span++) {
    sum = semiring_plus(sum, partials[span * params.count + i]);
  }
  output[i] = finish(i / params.columns, i % params.columns, sum);
}
