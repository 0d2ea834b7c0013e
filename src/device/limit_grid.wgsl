// Copies the counts of an indirect dispatch, as zeros if any is past the device's limit.

var<storage, read> counts: array<u32, 3>;
var<storage, read_write> limited: array<u32, 3>;
var<uniform> most: vec3u;

@compute @workgroup_size(1)
fn limit_grid() {
  let given = vec3u(counts[0], counts[1], counts[2]);
  let kept = select(vec3u(), given, all(given <= most));
  limited = array(kept.x, kept.y, kept.z);
}
