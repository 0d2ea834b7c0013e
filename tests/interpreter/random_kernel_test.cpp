#include "interpreter/random_kernel.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "interpreter/kernel_run.hpp"
#include "support/devices.hpp"

namespace weft::interpreter {
namespace {

struct Seeds {
  std::uint32_t first = 0, end = 0;
};

// WEFT_RANDOM_KERNELS asks for a longer search: a count, or FIRST:END for those seeds.
Seeds seeds_to_try(std::uint32_t usual = 100) {
  const char* asked = std::getenv("WEFT_RANDOM_KERNELS");
  if (asked == nullptr) return {.end = usual};
  const auto number = [](const char* text) { return static_cast<std::uint32_t>(std::stoul(text)); };
  const char* colon = std::strchr(asked, ':');
  return colon == nullptr ? Seeds{.end = number(asked)} : Seeds{number(asked), number(colon + 1)};
}

void compare_with_lowered(KernelLength length) {
  const Seeds seeds = seeds_to_try();
  for (std::uint32_t seed = seeds.first; seed < seeds.end; ++seed) {
    const RandomKernel kernel = random_kernel(seed, length);
    SCOPED_TRACE("seed " + std::to_string(seed));
    const auto output = [&](const Mode& mode) {
      return TestKernel(kernel.source, mode)
          .output(kernel.dst_size, kernel.src, {kernel.groups, 1, 1});
    };
    Words written;
    Words lowered;
    ASSERT_NO_THROW(written = output({}));
    ASSERT_NO_THROW(lowered = output({.strict = true, .lowered = true}));
    ASSERT_NE(written, Words(kernel.dst_size)) << kernel.source;
    ASSERT_EQ(lowered, written) << kernel.source;
  }
}

TEST(RandomKernels, FullOnesMeanTheSameAfterLoweringAndThenNeverStray) {
  compare_with_lowered(KernelLength::full);
}

TEST(RandomKernels, BriefOnesMeanTheSameAfterLoweringAndThenNeverStray) {
  compare_with_lowered(KernelLength::brief);
}

Words output_on(const Device& device, const RandomKernel& kernel) {
  const Buffer<std::uint32_t> src = device.upload(kernel.src);
  const Buffer<std::uint32_t> dst = device.buffer<std::uint32_t>(kernel.dst_size);
  device.kernel(kernel.source).run({.groups = kernel.groups}, {{"src", src}, {"dst", dst}});
  return dst.read();
}

// A GPU's compiler takes about a second for each kernel, so several threads share them.
void compare_with_interpreter(const Device& device, KernelLength length) {
  const DeviceKind kind = device.info().kind;
  const Seeds seeds = seeds_to_try(kind == DeviceKind::discrete_gpu ? 100
                                   : kind == DeviceKind::cpu        ? 12
                                                                    : 30);
  std::atomic<std::uint32_t> next = seeds.first;
  const auto compare = [&](std::uint32_t seed) {
    const RandomKernel kernel = random_kernel(seed, length);
    SCOPED_TRACE("seed " + std::to_string(seed));
    Words found;
    ASSERT_NO_THROW(found = output_on(device, kernel));
    const TestKernel reference(kernel.source, {});
    ASSERT_EQ(found, reference.output(kernel.dst_size, kernel.src, {kernel.groups, 1, 1}))
        << kernel.source;
  };
  const auto work = [&] {
    for (std::uint32_t seed = next++; seed < seeds.end; seed = next++) compare(seed);
  };
  std::vector<std::thread> threads(std::clamp(std::thread::hardware_concurrency(), 1U, 16U));
  for (std::thread& thread : threads) thread = std::thread(work);
  for (std::thread& thread : threads) thread.join();
}

using RandomKernelsOnDevice = test::OnDevice;
INSTANTIATE_TEST_SUITE_P(On, RandomKernelsOnDevice, test::robust_devices(), test::device_name);

TEST_P(RandomKernelsOnDevice, FullOnesAgreeWithTheInterpreter) {
  compare_with_interpreter(device, KernelLength::full);
}

TEST_P(RandomKernelsOnDevice, BriefOnesAgreeWithTheInterpreter) {
  compare_with_interpreter(device, KernelLength::brief);
}

}  // namespace
}  // namespace weft::interpreter
