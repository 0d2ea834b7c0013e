#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/format.hpp"
#include "math/sweep.hpp"
#include "support/devices.hpp"
#include "weft/buffer.hpp"
#include "weft/kernel.hpp"

namespace weft::test {
namespace {

class DeviceMath : public OnDevice {
 protected:
  template <class T>
  void expect_accurate(const MathFunction& function, const Sweep<T>& sweep) {
    const WorstError worst = sweep.measure(
        [&](const std::string& source, std::span<std::byte> bytes, std::size_t count) {
          const auto values =
              device.upload(std::span(reinterpret_cast<const T*>(bytes.data()), 2 * count));
          device.kernel(source).run({.threads = count}, {{"values", values}});
          const std::vector<T> results = values.read();
          std::ranges::copy(std::as_bytes(std::span(results)), bytes.begin());
        });
    EXPECT_LE(worst.ulp, function.allowed_ulp) << worst.where;
    RecordProperty(function.name, formatted("{:.2f}", worst.ulp));
  }

  template <class T>
  void expect_all_accurate() {
    for (const MathFunction& function : library_functions()) {
      expect_accurate(function, Sweep<T>(function));
    }
    const MathFunction operators[] = {
        {"divide", "x / y", [](long double x, long double y) { return x / y; }, 1},
        {"round", "round(x)", [](long double x, long double) { return std::rint(x); }, 0},
        {"sqrt", "sqrt(x)", [](long double x, long double) { return std::sqrt(x); }, 1},
        {"inverse_sqrt", "inverseSqrt(x)",
         [](long double x, long double) { return 1 / std::sqrt(x); }}};
    for (const MathFunction& function : operators) {
      Sweep<T> sweep(function);
      if (!device.info().subnormals) sweep.drop_subnormals();
      expect_accurate(function, sweep);
    }
  }
};

INSTANTIATE_TEST_SUITE_P(On, DeviceMath, testing::Values("check", "cpu", "cuda", "vulkan"),
                         device_name);

TEST_P(DeviceMath, FunctionsOfF32AreAccurate) { expect_all_accurate<float>(); }

TEST_P(DeviceMath, FunctionsOfF64AreAccurate) {
  if (std::numeric_limits<long double>::digits < 64) GTEST_SKIP() << "long double is too short";
  if (!device.info().features.f64) GTEST_SKIP() << "the device has no f64";
  expect_all_accurate<double>();
}

TEST_P(DeviceMath, FastMathKeepsMostBitsOfAnF64) {
  if (!device.info().features.f64) GTEST_SKIP() << "the device has no f64";
  std::vector<MathFunction> functions = library_functions();
  functions.push_back(
      {"round", "round(x)", [](long double x, long double) { return std::rint(x); }});
  std::string statements;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    statements += formatted("results[{}] = {};\n", i, functions[i].expression);
  }
  constexpr const char* pattern = R"(
    alias T = f64;
    var<uniform> x: T;
    var<storage, read_write> results: array<T>;
    @compute @workgroup_size(1) fn main() {{ let y = x + 2; {} }})";
  const Kernel kernel = device.kernel(formatted(pattern, statements), {.fast_math = true});
  const auto results = device.buffer<double>(functions.size());
  for (const double x : {0.125, 0.875, 2.5, 41.25}) {
    kernel.run({.groups = 1}, {{"x", x}, {"results", results}});
    const std::vector<double> actual = results.read();
    for (std::size_t i = 0; i < functions.size(); ++i) {
      const auto expected = static_cast<double>(functions[i].reference(x, x + 2));
      if (std::isnan(expected)) continue;
      EXPECT_NEAR(actual[i], expected, 1e-11 * std::abs(expected))
          << functions[i].name << " of " << x;
    }
  }
}

// Some drivers end all of an invocation's loops after 65,535 iterations together.
TEST_P(DeviceMath, FunctionsDoNotShortenALongLoop) {
  const auto values = device.upload(std::vector<float>{0.5F, 1e20F, 0});
  device
      .kernel(R"(
        var<storage, read_write> values: array<f32>;
        @compute @workgroup_size(1) fn main() {
          for (var i = 0; i < 60000; i++) {
            let x = values[0] + f32(i);
            values[2] += f32(sin(x) + cos(x * values[1]) + cbrt(x) + x % 7 > -2);
          }
        })")
      .run({.groups = 1}, {{"values", values}});
  EXPECT_EQ(values.read()[2], 60000);
}

}  // namespace
}  // namespace weft::test
