#pragma once

#include <cstdint>
#include <vector>

#include "backends/vulkan/device.hpp"
#include "device/device_state.hpp"
#include "support/devices.hpp"

namespace weft::vulkan {

using Words = std::vector<std::uint32_t>;

/// `x[i] += amount`.
inline constexpr const char* add_source = R"(
  var<storage, read_write> x: array<u32>;
  var<uniform> amount: u32;
  @compute @workgroup_size(32) fn add(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&x) { x[id.x] += amount; }
  })";

/// A test that may change the functions and the description of `vulkan:0` before it opens a new
/// device with them.
class OnVulkan : public testing::Test {
 protected:
  static const Instance& real() {
    static const Instance* const instance = new Instance(load_api());
    return *instance;
  }

  void SetUp() override {
    try {
      name_ = open_device("vulkan").info().name;
    } catch (const Error& error) {
      if (test::is_required("vulkan")) FAIL() << "a required device is absent: " << error.what();
      GTEST_SKIP() << error.what();
    }
    load(real());
  }

  /// Starts from `given`.
  void load(const Instance& given) {
    instance = given;
    for (VkPhysicalDevice device :
         enumerate<VkPhysicalDevice>(given.vkEnumeratePhysicalDevices, given.handle)) {
      VkPhysicalDeviceProperties properties{};
      given.vkGetPhysicalDeviceProperties(device, &properties);
      if (properties.deviceName == name_) adapter = describe(given, device);
    }
    adapter.info.id = "vulkan:changed";
    // As on a discrete GPU, so that every transfer is staged.
    adapter.shares_memory = false;
  }

  weft::Device open() const {
    return detail::adopt_device(adapter.info, std::make_unique<Device>(*instance, adapter));
  }

  std::optional<Instance> instance;
  Adapter adapter;

 private:
  std::string name_;
};

}  // namespace weft::vulkan
