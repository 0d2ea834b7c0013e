#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// What an attribute can stand on.
enum class Place : std::uint8_t {
  function,
  entry_parameter,
  entry_result,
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

/// The position of `word` among `names`. Refuses any other as an unknown `what`.
std::size_t require_word(Context& context, const Word& word, std::string_view what,
                         std::span<const std::string_view> names);

/// Applies `enable`, `requires` and `diagnostic`.
void apply_directives(Context& context);
/// Refuses a use of `what` unless the source enables `extension`.
void require_enabled(Context& context, std::string_view extension, std::string_view what,
                     Location where);
/// Refuses a use of f16 that was not enabled.
void require_f16(Context& context, Location where);

/// Applies the `@diagnostic` filters among some attributes while it lives.
class FilterScope {
 public:
  FilterScope(Context& context, const Attributes& attributes);
  FilterScope(const FilterScope&) = delete;
  FilterScope& operator=(const FilterScope&) = delete;
  ~FilterScope() {
    context_.subgroup_uniformity = outer_for_subgroups_;
    context_.derivative_uniformity = outer_for_derivatives_;
    context_.matrix_uniformity = outer_for_matrices_;
  }

 private:
  Context& context_;
  Severity outer_for_subgroups_;
  Severity outer_for_derivatives_;
  Severity outer_for_matrices_;
};

}  // namespace weft::wgsl
