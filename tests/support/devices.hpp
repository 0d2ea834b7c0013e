#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "support/full_run.hpp"
#include "weft/device.hpp"
#include "weft/error.hpp"

// One body of tests for every device:
//
//   using Buffers = weft::test::OnDevice;
//   INSTANTIATE_TEST_SUITE_P(On, Buffers, weft::test::every_device(), weft::test::device_name);
//   TEST_P(Buffers, StartZeroed) { EXPECT_EQ(device.buffer<int>(1).read()[0], 0); }

namespace weft::test {

/// Whether `WEFT_REQUIRE_DEVICES`, a list with commas, names `id`.
inline bool is_required(const std::string& id) {
  const char* list = std::getenv("WEFT_REQUIRE_DEVICES");
  return list != nullptr && ("," + std::string(list) + ",").find("," + id + ",") != id.npos;
}

/// Opens the device that the parameter names. An absent one skips the test, unless it is required.
/// "vulkan_gpu" is "vulkan", where that is hardware.
class OnDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const bool needs_hardware = GetParam() == "vulkan_gpu";
    try {
      device = open_device(needs_hardware ? "vulkan" : GetParam());
    } catch (const Error& error) {
      if (error.code() != ErrorCode::device_not_found) throw;
      if (is_required(GetParam())) FAIL() << "a required device is absent: " << error.what();
      GTEST_SKIP() << error.what();
    }
    if (needs_hardware && device.info().kind == DeviceKind::software) {
      if (is_required(GetParam())) FAIL() << "a required GPU is absent";
      GTEST_SKIP() << "Vulkan's device is not a GPU";
    }
  }

  /// Whether the device can hold `count` buffers of somewhat more than `bytes`, and have some
  /// spare.
  bool has_room(int count, std::uint64_t bytes) const {
    const AdapterInfo& info = device.info();
    return bytes + bytes / 100 < info.limits.buffer_bytes &&
           count * (bytes + bytes / 4) < info.memory_bytes;
  }

  Device device;
};

/// The devices in `usual`, or only the back end that `WEFT_TEST_DEVICE` names.
inline auto devices_or_named(std::vector<std::string> usual) {
  if (const char* named = std::getenv("WEFT_TEST_DEVICE")) usual = {named};
  return testing::ValuesIn(usual);
}

/// The strict interpreter, the robust one, and the GPU's back ends.
inline auto every_device() { return devices_or_named({"check", "cpu", "cuda", "vulkan"}); }

/// The devices on which an access out of bounds is defined, and not an error.
inline auto robust_devices() { return devices_or_named({"cpu", "cuda", "vulkan"}); }

/// The devices that are fast enough for large data.
inline auto gpu_devices() { return testing::Values("cuda", "vulkan_gpu"); }

/// Those, and in the full tests the CPU, which takes minutes.
inline auto large_devices() {
  std::vector<std::string> usual{"cuda", "vulkan_gpu"};
  if (!is_full_run()) return testing::ValuesIn(usual);
  usual.emplace_back("cpu");
  return devices_or_named(usual);
}

/// Names each instance of a test after its device.
inline std::string device_name(const testing::TestParamInfo<std::string>& info) {
  return info.param;
}

}  // namespace weft::test
