#include "compiler/emit/spirv/spirv.hpp"

#include "compiler/emit/spirv/functions.hpp"
#include "compiler/emit/spirv/legalize.hpp"
#include "compiler/emit/spirv/llvmpipe.hpp"
#include "compiler/emit/spirv/matrices.hpp"
#include "compiler/emit/spirv/refine.hpp"
#include "compiler/ir/validate.hpp"
#include "compiler/math/portable_math.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/passes/passes.hpp"

namespace weft::emit {
namespace {

using ir::Scalar;
using namespace weft::spirv;

// This comes late, since the library needs neither an exact fma nor its quotients refined. An
// exported module keeps the driver's functions, as other WGSL compilers do.
void link_math(ir::Module& module, const SpirvOptions& options) {
  const std::size_t functions_before = module.functions.size();
  const bool is_accurate = options.arguments == SpirvArguments::addresses && !options.fast_math;
  passes::use_portable_math(
      module, {.replaces = is_accurate ? passes::every_function : passes::missing_from_glsl});
  if (module.functions.size() != functions_before) legalize(module);
}

void run_passes(ir::Module& module, const SpirvOptions& options) {
  const bool has_addresses = options.arguments == SpirvArguments::addresses;
  passes::lower(module, {.long_arrays = has_addresses && options.long_arrays,
                         .split_grid = has_addresses && options.split_grid,
                         .unchecked = options.unchecked,
                         .validate = options.validate,
                         .subgroup_size = options.subgroup_size,
                         .tiles = options.tiles,
                         .unrolls = true});
  legalize(module);
  if (!options.fast_math) {
    options.is_llvmpipe ? emulate_fma(module) : passes::fuse_products(module);
    if (options.approximates_division) refine_quotients_and_roots(module);
  }
  link_math(module, options);
  keep_bit_counts_wide(module);
  if (options.is_llvmpipe) work_around_llvmpipe(module, options.long_arrays);
  if (options.validate) ir::validate(module);
}

void control_floats(Code& code, const SpirvFloatWidths& widths, spv::Capability capability,
                    spv::ExecutionMode mode) {
  const auto control = [&](bool is_wanted, Scalar scalar) {
    if (!is_wanted || !code.types.uses(scalar)) return;
    code.encoder.require(capability);
    code.encoder.mode(mode, {bit_width(scalar)});
  };
  control(widths.f16, Scalar::f16);
  control(widths.f32, Scalar::f32);
  control(widths.f64, Scalar::f64);
}

}  // namespace

SpirvModule spirv(ir::Module& module, const SpirvOptions& options) {
  run_passes(module, options);
  SpirvModule result{.entry = module.entry().name};
  Encoder encoder;
  require_matrices(encoder, module);
  TypeTable types(encoder, options);
  Code code(encoder, types);
  Memory memory(code, module.types);
  Globals globals(module, options, code, memory, result);
  Stage stage(module, code);
  write_functions(module, options, {code, memory, globals, stage});
  if (!options.fast_math) {
    control_floats(code, options.preserves_specials, spv::CapabilitySignedZeroInfNanPreserve,
                   spv::ExecutionModeSignedZeroInfNanPreserve);
    control_floats(code, options.preserves_subnormals, spv::CapabilityDenormPreserve,
                   spv::ExecutionModeDenormPreserve);
    control_floats(code, options.rounds_to_nearest, spv::CapabilityRoundingModeRTE,
                   spv::ExecutionModeRoundingModeRTE);
  }
  result.words = encoder.finish(stage.model(), result.entry);
  return result;
}

}  // namespace weft::emit
