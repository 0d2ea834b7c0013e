#pragma once

#include <span>
#include <vector>

#include "compiler/wgsl/semantics/context.hpp"
#include "weft/kernel_options.hpp"

namespace weft::wgsl {

/// One `override` declaration, as the host sees it.
struct OverrideSlot {
  const Declaration* declaration = nullptr;
  Scalar scalar = Scalar::boolean;
  std::optional<std::uint32_t> id;
  std::optional<ir::Bits> given;  ///< The host's value.
};

/// The host's value for an `override const`, as a constant of `type`. Refuses one that does not
/// fit.
Value given_constant(Context& context, const Declaration& parameter, const Type* type);

/// The overrides of a checked program. Refuses an `@id` that is too large or is used twice.
std::vector<OverrideSlot> override_slots(Context& context);

/// Puts each of `values` in its slot. Refuses one that names none, is repeated or does not fit.
void assign_overrides(const Source& source, std::span<OverrideSlot> slots,
                      std::span<const Override> values);

}  // namespace weft::wgsl
