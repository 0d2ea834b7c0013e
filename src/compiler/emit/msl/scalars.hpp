#pragma once

#include <string>
#include <string_view>

#include "compiler/emit/c/scalars.hpp"

// Operations on scalars that have been through `passes::legalize` and `narrow_subgroups`.

namespace weft::msl {

/// Constants and arithmetic. A bf16 is held as its bits.
class Scalars final : public emit::ScalarSyntax {
 public:
  explicit Scalars(bool fast_math) : fast_math_(fast_math) {}

 private:
  std::string from_bits(ir::Scalar real, ir::Bits bits) const override;
  std::string function(ir::Op op, ir::Scalar scalar, const emit::Operands& operands) const override;
  std::string_view long_suffix() const override { return "l"; }

  bool fast_math_;
};

/// The name of an atomic type. An `atomic<f32>` is held as its bits, since Metal has float atomics
/// in device memory only.
std::string atomic_type(const ir::Type& type);

/// An atomic operation. `result` is the name of its type, and `space` qualifies its pointer.
std::string atomic(const ir::Node& node, std::string_view result, std::string_view space,
                   emit::Operands operands);

/// A subgroup operation.
std::string subgroup(ir::Op op, emit::Operands operands);

/// A barrier.
std::string barrier(ir::Op op);

}  // namespace weft::msl
