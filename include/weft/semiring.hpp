#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "weft/number.hpp"

namespace weft {

/// A way to add and multiply weights. `plus` is associative and commutative, with the identity
/// `zero`. `times` has the identity `one`, and gives `zero` if either weight is that.
///
/// Floats keep their type. Booleans and integers are widened to 32 bits or more, signed for
/// max-plus, and their extreme values stand for the infinities; the log semirings make them f64.
class Semiring {
 public:
  /// Which of the built-in semirings one is.
  enum class Kind : std::uint8_t { custom, probability, tropical, max_plus, log, negated_log };

  /// Your own. `plus` and `times` are WGSL expressions in the weights `a` and `b`, such as
  /// "max(a, b)". An error in either is reported by the first operation that uses the semiring.
  Semiring(std::string name, Number zero, Number one, std::string plus, std::string times);

  /// Ordinary sums and products.
  static Semiring probability();
  /// The least, and the sum: shortest paths. Its zero is infinity.
  static Semiring tropical();
  /// The greatest, and the sum: Viterbi on log probabilities. Its zero is minus infinity.
  static Semiring max_plus();
  /// `log(exp(a) + exp(b))`, and the sum. Its zero is minus infinity.
  static Semiring log();
  /// `-log(exp(-a) + exp(-b))`, and the sum: OpenFst's log semiring. Its zero is infinity.
  static Semiring negated_log();
  /// The built-in semiring that has the name of its function above, or an error that lists them.
  static Semiring named(std::string_view name);

  /// Which built-in semiring this is, or `custom`.
  Kind kind() const { return kind_; }
  /// The name in messages and profiles.
  const std::string& name() const { return name_; }
  /// The identity of `plus`.
  Number zero() const { return zero_; }
  /// The identity of `times`.
  Number one() const { return one_; }
  /// The WGSL for the sum of the floats `a` and `b`.
  const std::string& plus() const { return plus_; }
  /// The WGSL for their product.
  const std::string& times() const { return times_; }

 private:
  Semiring of_kind(Kind kind) &&;

  Kind kind_ = Kind::custom;
  std::string name_;
  Number zero_;
  Number one_;
  std::string plus_;
  std::string times_;
};

}  // namespace weft
