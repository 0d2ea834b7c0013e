// CUB's scan, radix sort and segmented reduction, on the data of cli/bench/scan_rows.cpp.

#pragma once

#include <algorithm>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <numeric>
#include <vector>

#include "cuda_harness.cuh"

namespace {

/// `call` takes CUB's first two arguments. The scratch is allocated once, outside the timing.
template <class Call>
double time_with_scratch(Call call) {
  size_t bytes = 0;
  check(call(nullptr, bytes));
  const DeviceVector<char> scratch(bytes);
  return median_milliseconds([&] { check(call(scratch.data(), bytes)); });
}

template <class T>
void upload(const DeviceVector<T>& destination, const std::vector<T>& values) {
  check(cudaMemcpyAsync(destination.data(), values.data(), values.size() * sizeof(T),
                        cudaMemcpyHostToDevice, stream));
}

double time_scan(size_t count) {
  const RandomVector values(count);
  const DeviceVector<float> sums(count);
  const double time = time_with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, values.data(), sums.data(),
                                         static_cast<int>(count), stream);
  });
  const std::vector<float> result = sums.read();
  double sum = 0;
  for (size_t i = 0; i < count; ++i)
    require_close(result[i], sum += random_value(i), 1e-6 * (i + 1));
  return time;
}

double time_sort(size_t count) {
  const RandomVector values(count);
  const DeviceVector<float> sorted(count);
  const double time = time_with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, values.data(), sorted.data(),
                                          static_cast<int>(count), 0, 32, stream);
  });
  const std::vector<float> result = sorted.read();
  // Every value is a multiple of 2^-23, so these sums are exact.
  double excess = 0;
  for (size_t i = 0; i < count; ++i) excess += double{result[i]} - random_value(i);
  require_close(excess, 0, 0);
  require_close(std::is_sorted(result.begin(), result.end()), 1, 0);
  return time;
}

// The indices have 32 bits and are made outside the timing, both of which favour CUB.
double time_argsort(size_t count) {
  const RandomVector values(count);
  const DeviceVector<float> sorted(count);
  const DeviceVector<int> places(count), order(count);
  std::vector<int> rising(count);
  std::iota(rising.begin(), rising.end(), 0);
  upload(places, rising);
  const double time = time_with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, values.data(), sorted.data(),
                                           places.data(), order.data(), static_cast<int>(count), 0,
                                           32, stream);
  });
  const std::vector<int> result = order.read();
  for (size_t i = 1; i < count; ++i) {
    const float before = random_value(result[i - 1]), after = random_value(result[i]);
    require_close(before < after || (before == after && result[i - 1] < result[i]), 1, 0);
  }
  return time;
}

double time_segment_min(size_t count) {
  std::vector<int> offsets{0};
  for (size_t i = 0; static_cast<size_t>(offsets.back()) < count; ++i) {
    const auto length = 1 + static_cast<size_t>((double{random_value(i)} + 1) * 128);
    offsets.push_back(static_cast<int>(std::min(offsets.back() + length, count)));
  }
  const int segments = static_cast<int>(offsets.size()) - 1;
  const RandomVector values(count);
  const DeviceVector<int> bounds(offsets.size());
  const DeviceVector<float> minima(segments);
  upload(bounds, offsets);
  const double time = time_with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceSegmentedReduce::Min(scratch, bytes, values.data(), minima.data(), segments,
                                           bounds.data(), bounds.data() + 1, stream);
  });
  const std::vector<float> result = minima.read();
  for (int segment = 0; segment < segments; ++segment) {
    float least = INFINITY;
    for (int i = offsets[segment]; i < offsets[segment + 1]; ++i) {
      least = std::min(least, random_value(i));
    }
    require_close(result[segment], least, 0);
  }
  return time;
}

}  // namespace
