// What the peers in CUDA C++ share: their stream, their data and their timing.

#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

cudaStream_t stream;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void require_close(double actual, double expected, double tolerance) {
  if (std::abs(actual - expected) <= tolerance) return;
  throw std::runtime_error("wrong result: " + std::to_string(actual) + ", not " +
                           std::to_string(expected));
}

/// Device memory that starts with every bit set, which as floats is NaN.
template <class T>
class DeviceVector {
 public:
  explicit DeviceVector(size_t count) : count_(count) {
    check(cudaMalloc(&data_, count * sizeof(T)));
    fill_bytes(0xff);
  }
  DeviceVector(const DeviceVector&) = delete;
  ~DeviceVector() { cudaFree(data_); }

  T* data() const { return data_; }
  void fill_bytes(int value) { check(cudaMemsetAsync(data_, value, count_ * sizeof(T), stream)); }
  std::vector<T> read() const {
    std::vector<T> values(count_);
    check(cudaStreamSynchronize(stream));
    check(cudaMemcpy(values.data(), data_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t count_;
};

/// SplitMix64's output number `i`, from -1 up to 1.
__host__ __device__ float random_value(size_t i) {
  unsigned long long bits = (i + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<float>(bits >> 40) * 0x1p-23f - 1;
}

__global__ void fill_random(float* values, size_t count) {
  const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count) values[i] = random_value(i);
}

/// The first `count` of `random_value`.
struct RandomVector : DeviceVector<float> {
  explicit RandomVector(size_t count) : DeviceVector(count) {
    fill_random<<<(count + 255) / 256, 256, 0, stream>>>(data(), count);
  }
};

double median_milliseconds(const std::function<void()>& call) {
  const auto batch = [&](int calls) {
    check(cudaStreamSynchronize(stream));
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) call();
    check(cudaStreamSynchronize(stream));
    const auto elapsed = std::chrono::steady_clock::now() - start;
    check(cudaGetLastError());
    return std::chrono::duration<double, std::milli>(elapsed).count() / calls;
  };
  batch(2);
  const int calls = static_cast<int>(std::clamp(std::ceil(100 / batch(2)), 1.0, 1000.0));
  std::vector<double> samples(7);
  for (double& sample : samples) sample = batch(calls);
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

}  // namespace
