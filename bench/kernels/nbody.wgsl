// The acceleration of each body under the gravity of all, a tile of bodies at a time.
// A body is its place and its mass. Their number is a multiple of the tile.
const TILE = 256u;
const SOFTENING = 0.01;

var<storage> bodies: array<vec4f>;
var<storage, read_write> accelerations: array<vec4f>;
var<workgroup> tile: array<vec4f, TILE>;

@compute @workgroup_size(TILE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
  let place = bodies[id.x].xyz;
  var total = vec3f();
  for (var first = 0u; first < arrayLength(&bodies); first += TILE) {
    tile[local] = bodies[first + local];
    workgroupBarrier();
    for (var j = 0u; j < TILE; j++) {
      let other = tile[j];
      let apart = other.xyz - place;
      let inverse = inverseSqrt(dot(apart, apart) + SOFTENING);
      total += apart * (other.w * inverse * inverse * inverse);
    }
    workgroupBarrier();
  }
  accelerations[id.x] = vec4(total, 0);
}
