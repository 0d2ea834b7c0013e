#pragma once

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// A built-in value of the vertex and fragment stages.
struct StageBuiltin {
  std::string_view name;
  std::string_view type;  ///< Its spelling; empty for the clip distances, whose count is free.
  std::optional<ShaderStage> input_of;
  std::optional<ShaderStage> output_of;
  std::string_view extension = {};  ///< What must be enabled.
};

/// The built-in value called `name`, or null if only the compute stage has it.
const StageBuiltin* find_stage_builtin(std::string_view name);

/// What the attributes of a parameter, a result or a member say of it as an input or an output,
/// but for its name. Refuses those that are wrong together, or for `type`, in any stage.
StageVariable describe_variable(Context& context, const Attributes& attributes, const Type* type);

/// Applies the rules for inputs and outputs that hold for every structure, used or not.
void check_stage_members(Context& context, const Declaration& structure, const Type* type);

}  // namespace weft::wgsl
