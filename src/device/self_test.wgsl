// What a new back end or driver is likeliest to get wrong. Each invocation writes a word for each
// of the subjects that self_test.cpp lists.

const SUBJECTS = 7u;
const GROUP = 64u;

struct Params {
  zero: i32,
  scale: vec3f,
  shift: u32,
}

var<uniform> params: Params;
var<storage> input: array<i32>;
var<storage, read_write> total: atomic<u32>;
var<storage, read_write> output: array<u32>;
var<workgroup> mirror: array<i32, GROUP>;
var<workgroup> arrivals: atomic<u32>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let x = input[id.x];
  mirror[lane] += x;
  atomicAdd(&arrivals, 1u);
  atomicAdd(&total, id.x);
  workgroupBarrier();

  let first = id.x * SUBJECTS;
  output[first] = u32(x) + params.shift + arrayLength(&input);
  output[first + 1] = u32(mirror[GROUP - 1 - lane]);
  output[first + 2] = atomicLoad(&arrivals);
  output[first + 3] = u32(x % 7 + x / params.zero + (x >> (32 + params.shift)));
  output[first + 4] = u32(i32(floor(f32(x) * params.scale.z)));
  output[first + 5] = u32(input[id.x + 1]);
  output[first + 6] = u32(workgroupInclusiveAdd(x));
  output[arrayLength(&output) + id.x] = 1;
}
