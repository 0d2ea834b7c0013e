#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// What an attribute can stand on.
enum class Place : std::uint8_t {
  function,
  entry_parameter,
  parameter,
  result,
  member,
  binding,
  variable,
  override_,
  statement,
  declaration,  ///< Any other.
};

/// Refuses attributes that are unknown, repeated, misplaced or have the wrong number of arguments.
void check_attributes(Context& context, const Attributes& attributes, Place place);

/// The argument of the attribute `name`, a constant integer from 0 up, if the attribute is there.
std::optional<std::uint32_t> attribute_number(Context& context, const Attributes& attributes,
                                              std::string_view name);

/// Applies `enable`, `requires` and `diagnostic`.
void apply_directives(Context& context);
/// Refuses a use of f16 that was not enabled.
void require_f16(Context& context, Location where);

/// Applies the `@diagnostic` filters among some attributes while it lives.
class FilterScope {
 public:
  FilterScope(Context& context, const Attributes& attributes);
  FilterScope(const FilterScope&) = delete;
  FilterScope& operator=(const FilterScope&) = delete;
  ~FilterScope() { context_.subgroup_uniformity = outer_; }

 private:
  Context& context_;
  Severity outer_;
};

}  // namespace weft::wgsl
