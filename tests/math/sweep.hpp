#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

// Measures the error of math functions against the C library's long double ones.

namespace weft::test {

/// Where the arguments of a function are hard, beyond what is hard for all.
enum class Domain : unsigned char { plain, angles, powers, scales };

/// A function of `x` and perhaps `y`, which have the type `T`.
struct MathFunction {
  std::string name;
  std::string expression;
  long double (*reference)(long double, long double);
  double allowed_ulp = 4;
  Domain domain = Domain::plain;
};

/// What the portable library has.
const std::vector<MathFunction>& library_functions();

/// Runs a kernel over `count` invocations, with `values` as its one binding.
using KernelRunner =
    std::function<void(const std::string& source, std::span<std::byte> values, std::size_t count)>;

/// The invocations in a workgroup of a sweep's kernel.
constexpr std::size_t sweep_group_size = 64;

/// The largest error of a sweep. A wrong NaN, infinity or sign of zero is an infinite error.
struct WorstError {
  double ulp = 0;
  std::string where;
};

/// Seeded arguments for one function: every pair of special values, the hard places, and samples
/// of all exponents. `WEFT_FULL_TESTS=1` takes many more samples.
template <class T>
class Sweep {
 public:
  explicit Sweep(const MathFunction& function);

  /// Leaves out the cases with a subnormal argument or result.
  void drop_subnormals();

  WorstError measure(const KernelRunner& run) const;

 private:
  struct Case {
    std::array<T, 2> arguments;
    long double expected;
  };

  std::string expression_;
  std::vector<Case> cases_;
};

}  // namespace weft::test
