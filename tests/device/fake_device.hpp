#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "hal/program.hpp"
#include "support/devices.hpp"

namespace weft::test {

/// What a fake driver is told, and what it has seen.
struct FakeState {
  std::uint64_t device_bytes = 1 << 30;  ///< Past this, allocations fail.
  std::atomic<bool> lost = false;
  bool refuses_recordings = false;

  int allocations = 0, barriers = 0, signals = 0, recordings = 0, updates = 0, copies_ahead = 0;
  std::atomic<int> commands_run = 0;
  std::vector<hal::Variant> variants;  ///< In the order in which they were compiled.
};

/// A new device that is as awkward as a driver may be. The host cannot see its memory; it runs
/// nothing until it is waited for, and then runs backwards between barriers; and a dispatch has at
/// most 64 by 4 by 2 workgroups. It lacks f64. Memory past 1 GiB has no storage behind it.
Device open_fake(const std::shared_ptr<FakeState>& state);

/// A test of a new fake device.
class OnFake : public testing::Test {
 protected:
  std::shared_ptr<FakeState> fake = std::make_shared<FakeState>();
  Device device = open_fake(fake);
};

/// `OnDevice`, where "fake" is a device too.
class OnAny : public OnDevice {
 protected:
  void SetUp() override {
    if (GetParam() != "fake") return OnDevice::SetUp();
    device = open_fake(std::make_shared<FakeState>());
  }
};

inline auto real_and_fake_devices() {
  return devices_or_named({"check", "cpu", "cuda", "vulkan", "fake"});
}

/// `x[i] += amount`.
inline constexpr const char* add_source = R"(
  var<storage, read_write> x: array<u32>;
  var<uniform> amount: u32;
  var<uniform> spare: f32;
  @compute @workgroup_size(32) fn add(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&x) { x[id.x] += amount; }
  })";

/// `to[i] = 2 * source[i]`.
inline constexpr const char* twice_source = R"(
  var<storage, read> source: array<u32>;
  var<storage, read_write> to: array<u32>;
  @compute @workgroup_size(32) fn twice(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&to) { to[id.x] = 2 * source[id.x]; }
  })";

using Words = std::vector<std::uint32_t>;

}  // namespace weft::test
