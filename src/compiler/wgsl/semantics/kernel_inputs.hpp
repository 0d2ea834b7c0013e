#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string_view>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Checks the inputs of a compute entry point, and builds the instructions that read them.
class KernelInputs {
 public:
  KernelInputs(Context& context, const Declaration& entry);

  /// Builds the value of one input: a parameter, or a member of one.
  Node* read(const Declaration& declaration, const Type* type);

 private:
  Node* linear_index(ir::BuiltinValue source, Scalar scalar);

  Context& context_;
  std::array<std::uint32_t, 3> size_;
  std::set<std::string_view> used_;
};

/// An entry point's `@workgroup_size`, with 1 for each size that an unknown override decides.
std::array<std::uint32_t, 3> workgroup_size_of(Context& context, const Declaration& entry);

}  // namespace weft::wgsl
