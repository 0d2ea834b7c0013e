// The kernels of bench/kernels in OpenCL C, with the same algorithms and workgroups.

__attribute__((reqd_work_group_size(256, 1, 1)))
kernel void nbody(global const float4* restrict bodies, global float4* restrict accelerations,
                  uint count) {
  local float4 tile[256];
  const uint own = get_local_id(0);
  const float3 place = bodies[get_global_id(0)].xyz;
  float3 total = 0;
  for (uint first = 0; first < count; first += 256) {
    tile[own] = bodies[first + own];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = 0; j < 256; j++) {
      const float4 other = tile[j];
      const float3 apart = other.xyz - place;
      const float inverse = rsqrt(dot(apart, apart) + 0.01f);
      total += apart * (other.w * inverse * inverse * inverse);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  accelerations[get_global_id(0)] = (float4)(total, 0);
}

__attribute__((reqd_work_group_size(16, 16, 1)))
kernel void matmul(global const float* restrict a, global const float* restrict b,
                   global float* restrict product, uint side) {
  local float a_tile[16][16], b_tile[16][16];
  const size_t x = get_local_id(0), y = get_local_id(1);
  const size_t column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (uint first = 0; first < side; first += 16) {
    a_tile[y][x] = a[row * side + first + x];
    b_tile[y][x] = b[(first + y) * side + column];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint k = 0; k < 16; k++) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  product[row * side + column] = sum;
}

__attribute__((reqd_work_group_size(32, 8, 1)))
kernel void stencil(global const float* restrict before, global float* restrict after, uint side) {
  const size_t x = get_global_id(0), y = get_global_id(1);
  if (x >= side || y >= side) return;
  const size_t i = y * side + x;
  float value = before[i];
  if (x > 0 && y > 0 && x < side - 1 && y < side - 1) {
    value = 0.2f * (value + before[i - 1] + before[i + 1] + before[i - side] + before[i + side]);
  }
  after[i] = value;
}

__attribute__((reqd_work_group_size(256, 1, 1)))
kernel void histogram(global const float* restrict values, global uint* restrict counts,
                      uint count) {
  local uint own_counts[256];
  const uint own = get_local_id(0);
  own_counts[own] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
    atomic_inc(&own_counts[min((uint)((values[i] + 1) * 128), 255u)]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&counts[own], own_counts[own]);
}

__attribute__((reqd_work_group_size(16, 16, 1)))
kernel void mandelbrot(global float* restrict steps, uint side) {
  const uint x = get_global_id(0), y = get_global_id(1);
  if (x >= side || y >= side) return;
  const float cx = x * (3.0f / side) - 2, cy = y * (3.0f / side) - 1.5f;
  float zx = 0, zy = 0;
  uint count = 0;
  while (count < 256 && zx * zx + zy * zy <= 4) {
    const float next = zx * zx - zy * zy + cx;
    zy = 2 * zx * zy + cy;
    zx = next;
    count++;
  }
  steps[y * side + x] = count;
}
