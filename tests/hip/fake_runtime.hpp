#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "backends/hip/runtime.hpp"
#include "weft/device.hpp"

namespace weft::test {

/// A launch, with the bytes of each parameter.
struct HipLaunch {
  std::array<unsigned, 3> grid{}, block{};
  std::vector<std::uint64_t> parameters;
  int device = 0;  ///< The one that was current.
};

/// What the fake runtime is told, and what it has seen.
struct FakeHip {
  std::string architecture;
  std::vector<std::size_t> parameter_sizes;  ///< Of the kernels to come. If none, none is kept.
  hip::Result failure = 0;                   ///< What a launch returns.
  std::vector<HipLaunch> launches;           ///< Directly or by a graph.
  std::vector<hip::StreamHandle> recorded;   ///< The streams of events, while launches are kept.
};

/// The state of the one fake runtime.
FakeHip& fake_hip();

/// Resets that runtime and returns it: two GPUs that move memory but run no kernel. It loads only
/// code objects for AMD's GPUs, and finds only kernels that they name.
hip::Runtime fake_hip_runtime(const std::string& architecture);

/// A test of Weft's driver and the real hiprtc on that runtime. Without hiprtc it is skipped,
/// unless `WEFT_REQUIRE_DEVICES` has "hiprtc".
class OnFakeHip : public testing::Test {
 protected:
  /// Sets `device` to the second GPU.
  void open(const std::string& architecture);

  hip::Runtime runtime{};
  Device device;
};

}  // namespace weft::test
