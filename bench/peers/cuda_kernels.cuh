// The algorithms of bench/kernels, as one would write them in CUDA C++.
#pragma once

constexpr unsigned body_tile = 256;
constexpr float softening = 0.01f;

__global__ void nbody(const float4* __restrict__ bodies, float4* __restrict__ accelerations,
                      unsigned count) {
  __shared__ float4 tile[body_tile];
  const unsigned i = blockIdx.x * body_tile + threadIdx.x;
  const float4 place = bodies[i];
  float4 total = {};
  for (unsigned first = 0; first < count; first += body_tile) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (unsigned j = 0; j < body_tile; ++j) {
      const float4 other = tile[j];
      const float x = other.x - place.x, y = other.y - place.y, z = other.z - place.z;
      const float inverse = rsqrtf(x * x + y * y + z * z + softening);
      const float pull = other.w * inverse * inverse * inverse;
      total.x += x * pull;
      total.y += y * pull;
      total.z += z * pull;
    }
    __syncthreads();
  }
  accelerations[i] = total;
}

constexpr unsigned matrix_tile = 16;

__global__ void matmul(const float* __restrict__ a, const float* __restrict__ b,
                       float* __restrict__ product, unsigned side) {
  __shared__ float a_tile[matrix_tile][matrix_tile];
  __shared__ float b_tile[matrix_tile][matrix_tile];
  const unsigned column = blockIdx.x * matrix_tile + threadIdx.x;
  const unsigned row = blockIdx.y * matrix_tile + threadIdx.y;
  float sum = 0;
  for (unsigned first = 0; first < side; first += matrix_tile) {
    a_tile[threadIdx.y][threadIdx.x] = a[row * side + first + threadIdx.x];
    b_tile[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * side + column];
    __syncthreads();
    for (unsigned k = 0; k < matrix_tile; ++k) {
      sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
    }
    __syncthreads();
  }
  product[row * side + column] = sum;
}

__global__ void stencil(const float* __restrict__ before, float* __restrict__ after,
                        unsigned side) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= side || y >= side) return;
  const unsigned i = y * side + x;
  float value = before[i];
  if (x > 0 && y > 0 && x < side - 1 && y < side - 1) {
    value = 0.2f * (value + before[i - 1] + before[i + 1] + before[i - side] + before[i + side]);
  }
  after[i] = value;
}

constexpr unsigned bins = 256;

__global__ void histogram(const float* __restrict__ values, unsigned count,
                          unsigned* __restrict__ counts) {
  __shared__ unsigned own_counts[bins];
  own_counts[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = blockIdx.x * bins + threadIdx.x; i < count; i += gridDim.x * bins) {
    const unsigned bin = min(static_cast<unsigned>((values[i] + 1) * (bins / 2)), bins - 1);
    atomicAdd(&own_counts[bin], 1);
  }
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own_counts[threadIdx.x]);
}

__global__ void increment(unsigned* counters, unsigned count, unsigned amount) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) counters[i] += amount;
}
