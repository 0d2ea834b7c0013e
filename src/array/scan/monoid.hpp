#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "array/codegen/prelude.hpp"
#include "array/graph/functions.hpp"
#include "array/scan/sequence.hpp"
#include "weft/semiring.hpp"

namespace weft::arrays {

/// How a scan or a segmented reduction folds its terms. Errors name `operation`.
class Monoid {
 public:
  /// A sum, product, min, max or logsumexp whose terms and results have `type`. Of a complex type,
  /// only the product.
  static Monoid of(std::string_view operation, Fold fold, DType type);
  /// The sum of `semiring`, where `type` is a result of `semiring_type`. The kernel then has all
  /// of `semiring_source`.
  static Monoid of(std::string_view operation, const Semiring& semiring, DType type);

  /// The position of the term that this monoid, a min or a max, gives.
  Monoid winner() const;
  /// The same, but a sum of negative zeros keeps its sign, as the sum of nothing then would.
  Monoid keeping_signs() const;

  /// The name in profiles, such as "sum.f32".
  const std::string& name() const { return name_; }
  /// The type of its results.
  DType result() const { return form_ == Form::winner ? DType::i64 : type_; }
  /// The result for no terms.
  Number of_nothing() const;
  /// The scalar type of a term in a kernel.
  DType term() const;
  /// The size of the `Value` that terms are folded as.
  std::size_t value_bytes(IndexType index) const;

  /// The start of a kernel that reads `sequence`, whose elements have the type `from`, and writes
  /// results. Without `from` it reads Values, and unless it `finishes` it writes Values. This
  /// defines `Result`, `take_in`, `give_out`, a monoid and a carry, and has the sequence's source.
  /// It refers to this monoid and to `sequence`.
  Prelude source(const Sequence& sequence, IndexType index, std::optional<DType> from,
                 bool finishes = true) const;

 private:
  enum class Form : std::uint8_t { plain, sum, logarithms, product, complex_product, winner };

  Monoid(Form form, std::string_view name, DType type, Number neutral, std::string definitions);
  std::string fold_source(IndexType index) const;
  std::string whole_source(const Sequence& sequence, IndexType index, std::optional<DType> from,
                           bool finishes) const;

  Form form_;
  std::string name_;
  DType type_;
  Number neutral_;
  std::string definitions_;  // Of `plus`, at least.
};

/// WGSL for the function `name`, which converts an element of `type` in memory to a `Term`.
std::string term_function(std::string_view name, DType type);

/// An error about `operation` unless the sum of `semiring` is always one of its terms.
void require_winners(std::string_view operation, const Semiring& semiring);

}  // namespace weft::arrays
