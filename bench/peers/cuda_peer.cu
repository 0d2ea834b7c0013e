// The benchmark's peers in CUDA C++: cuda_peer DEVICE WORK:SIZE...
// cli/bench/peers.hpp describes the output, and cli/bench/timing.hpp the method.

#include <cuda.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cub/device/device_reduce.cuh>
#include <cub/version.cuh>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "cub_scans.cuh"
#include "cuda_harness.cuh"
#include "cuda_kernels.cuh"

namespace {

double time_copy(size_t count) {
  const RandomVector source(count);
  const DeviceVector<float> copy(count);
  const double time = median_milliseconds([&] {
    check(cudaMemcpyAsync(copy.data(), source.data(), count * sizeof(float),
                          cudaMemcpyDeviceToDevice, stream));
  });
  const std::vector<float> values = copy.read();
  for (size_t i = 0; i < count; ++i) require_close(values[i], random_value(i), 0);
  return time;
}

/// `reduce` has the parameters of CUB's reductions.
template <class Reduce>
double time_reduction(size_t count, Reduce reduce, double expected, double tolerance) {
  const RandomVector values(count);
  const DeviceVector<float> result(1);
  size_t bytes = 0;
  check(reduce(nullptr, bytes, values.data(), result.data(), static_cast<int>(count), stream));
  const DeviceVector<char> scratch(bytes);
  const double time = median_milliseconds([&] {
    check(reduce(scratch.data(), bytes, values.data(), result.data(), static_cast<int>(count),
                 stream));
  });
  require_close(result.read()[0], expected, tolerance);
  return time;
}

double time_sum(size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += random_value(i);
  const auto reduce = [](auto&&... arguments) { return cub::DeviceReduce::Sum(arguments...); };
  return time_reduction(count, reduce, sum, 0.5e-6 * count);
}

double time_min(size_t count) {
  float least = INFINITY;
  for (size_t i = 0; i < count; ++i) least = std::min(least, random_value(i));
  const auto reduce = [](auto&&... arguments) { return cub::DeviceReduce::Min(arguments...); };
  return time_reduction(count, reduce, least, 0);
}

double time_nbody(size_t count) {
  const RandomVector bodies(4 * count);
  const DeviceVector<float4> accelerations(count);
  const double time = median_milliseconds([&] {
    nbody<<<count / body_tile, body_tile, 0, stream>>>(
        reinterpret_cast<const float4*>(bodies.data()), accelerations.data(), count);
  });
  const std::vector<float4> result = accelerations.read();
  for (size_t i = 0; i < count; i += count / 64 + 1) {
    double total = 0, magnitude = 0;
    for (size_t j = 0; j < count; ++j) {
      const auto apart = [&](int axis) -> double {
        return random_value(4 * j + axis) - random_value(4 * i + axis);
      };
      const double square = apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2);
      const double term = apart(0) * random_value(4 * j + 3) / std::pow(square + softening, 1.5);
      total += term;
      magnitude += std::abs(term);
    }
    require_close(result[i].x, total, 1e-5 * magnitude);
  }
  return time;
}

double time_matmul(size_t side) {
  const size_t count = side * side;
  const RandomVector both(2 * count);
  const DeviceVector<float> product(count);
  const dim3 grid(side / matrix_tile, side / matrix_tile), block(matrix_tile, matrix_tile);
  const double time = median_milliseconds([&] {
    matmul<<<grid, block, 0, stream>>>(both.data(), both.data() + count, product.data(), side);
  });
  const std::vector<float> result = product.read();
  for (size_t i = 0; i < count; i += count / 1024 + 7) {
    double sum = 0;
    for (size_t k = 0; k < side; ++k) {
      sum += double{random_value(i / side * side + k)} * random_value(count + k * side + i % side);
    }
    require_close(result[i], sum, 1e-6 * side);
  }
  return time;
}

double time_stencil(size_t side) {
  const RandomVector before(side * side);
  const DeviceVector<float> after(side * side);
  const dim3 grid(side / 32, side / 8), block(32, 8);
  const double time = median_milliseconds(
      [&] { stencil<<<grid, block, 0, stream>>>(before.data(), after.data(), side); });
  const std::vector<float> result = after.read();
  for (size_t i = 0; i < side * side; i += 101) {
    const size_t x = i % side, y = i / side;
    double value = random_value(i);
    if (x > 0 && y > 0 && x < side - 1 && y < side - 1) {
      for (const size_t j : {i - 1, i + 1, i - side, i + side}) value += random_value(j);
      value *= 0.2;
    }
    require_close(result[i], value, 1e-6);
  }
  return time;
}

double time_histogram(size_t count) {
  const RandomVector values(count);
  DeviceVector<unsigned> counts(bins);
  const size_t blocks = std::max<size_t>(count / (bins * 128), 1);
  const double time = median_milliseconds([&] {
    counts.fill_bytes(0);
    histogram<<<blocks, bins, 0, stream>>>(values.data(), count, counts.data());
  });
  std::vector<unsigned> expected(bins);
  for (size_t i = 0; i < count; ++i) ++expected[(random_value(i) + 1) * (bins / 2)];
  if (counts.read() != expected) throw std::runtime_error("wrong result");
  return time;
}

double time_launches(size_t launches) {
  // Asked for at run time, so that the program builds where there is no driver.
  void* entry = nullptr;
  check(cudaGetDriverEntryPointByVersion("cuLaunchKernel", &entry, 12000, cudaEnableDefault));
  if (entry == nullptr) throw std::runtime_error("the driver has no cuLaunchKernel");
  const auto launch = reinterpret_cast<decltype(&cuLaunchKernel)>(entry);
  CUfunction function = nullptr;
  check(cudaGetFuncBySymbol(&function, reinterpret_cast<const void*>(increment)));

  unsigned count = 256, amount = 3, total = 0;
  DeviceVector<unsigned> counters(count);
  counters.fill_bytes(0);
  unsigned* data = counters.data();
  void* arguments[] = {&data, &count, &amount};
  const double time = median_milliseconds([&] {
    for (size_t i = 0; i < launches; ++i) {
      if (launch(function, 1, 1, 1, count, 1, 1, 0, stream, arguments, nullptr) != CUDA_SUCCESS) {
        throw std::runtime_error("cuLaunchKernel failed");
      }
    }
    total += launches * amount;
  });
  for (const unsigned counter : counters.read()) require_close(counter, total, 0);
  return time;
}

struct Work {
  const char* peer;
  double (*time)(size_t size);
};

const std::map<std::string, Work> works = {
    {"copy", {"cudaMemcpyAsync", time_copy}},
    {"sum", {"CUB", time_sum}},
    {"min", {"CUB", time_min}},
    {"scan", {"CUB", time_scan}},
    {"sort", {"CUB", time_sort}},
    {"argsort", {"CUB", time_argsort}},
    {"segment_min", {"CUB", time_segment_min}},
    {"nbody", {"CUDA C++", time_nbody}},
    {"matmul", {"CUDA C++", time_matmul}},
    {"stencil", {"CUDA C++", time_stencil}},
    {"histogram", {"CUDA C++", time_histogram}},
    {"launches", {"cuLaunchKernel", time_launches}},
};

void measure(const std::string& request) {
  const size_t colon = request.find(':');
  const Work& work = works.at(request.substr(0, colon));
  if (std::string(work.peer) == "CUB") {
    std::printf("version\tCUB\t%d.%d.%d\n", CUB_MAJOR_VERSION, CUB_MINOR_VERSION,
                CUB_SUBMINOR_VERSION);
  } else {
    std::printf("version\t%s\tnvcc %d.%d\n", work.peer, __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
  }
  try {
    const double time = work.time(std::stoull(request.substr(colon + 1)));
    std::printf("time\t%s\t%s\t%.6f\n", work.peer, request.c_str(), time);
  } catch (const std::exception& error) {
    std::printf("error\t%s\t%s\t%s\n", work.peer, request.c_str(), error.what());
  }
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("usage: cuda_peer DEVICE WORK:SIZE...");
  check(cudaSetDevice(std::stoi(argv[1])));
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (int i = 2; i < argc; ++i) measure(argv[i]);
} catch (const std::exception& error) {
  std::printf("absent\t%s\n", error.what());
  return 1;
}
