#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <limits>
#include <vector>

#include "array/schedule/tuning.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "weft/ops.hpp"

namespace weft::test {

using Doubles = std::vector<double>;
using Integers = std::vector<std::int64_t>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Evaluates arrays on the device that the parameter names.
class ArraysOnDevice : public OnDevice {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (device) set_default_device(device);
  }
  void TearDown() override { arrays::set_tuning(std::nullopt); }

  /// The dispatches that `action` queues.
  template <class Action>
  std::uint64_t dispatches(Action action) {
    const std::uint64_t before = device.statistics().dispatches;
    action();
    return device.statistics().dispatches - before;
  }

  /// The most device memory that `action` adds at any moment.
  template <class Action>
  std::uint64_t extra_bytes(Action action) {
    device.wait();
    device.reset_peak();
    const std::uint64_t before = device.statistics().bytes_in_use;
    action();
    return device.statistics().peak_bytes - before;
  }
};

/// An array of `type`, converted on the host, from values that it can hold.
Array array_of(DType type, const Doubles& values, const std::optional<Shape>& shape = {});

/// The elements, converted on the host.
Doubles doubles(const Array& array);

/// Seeded numbers between `low` and `high`.
std::vector<float> random_floats(std::size_t count, float low, float high, unsigned seed = 1);

/// Whether the values are equal, with the same signs of zero, or both NaN.
testing::AssertionResult identical(const Doubles& actual, const Doubles& expected);

}  // namespace weft::test
