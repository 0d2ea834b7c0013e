#include "compiler/emit/msl/msl.hpp"

#include <string_view>

#include "base/format.hpp"
#include "compiler/emit/msl/legalize.hpp"
#include "compiler/emit/msl/printer.hpp"
#include "compiler/ir/validate.hpp"
#include "compiler/math/portable_math.hpp"
#include "compiler/passes/emulate_subgroups.hpp"
#include "compiler/passes/legalize.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/reflect.hpp"

namespace weft::emit {
namespace {

using namespace ir;

constexpr std::uint64_t workgroup_memory_bytes = 32 * 1024;

void require_expressible(const Module& module) {
  const Features needed = reflect(module).features;
  const std::string_view missing = needed.f64 ? "f64" : needed.atomic_int64 ? "atomic_int64" : "";
  if (missing.empty()) return;
  fail_at(module.source, module.entry().location,
          formatted("'{}' needs {}, which Metal lacks", module.entry().name, missing),
          ErrorCode::unsupported);
}

void run_passes(Module& module, const MslOptions& options) {
  passes::TileTarget tiles{.workgroup_bytes = workgroup_memory_bytes};
  if (options.subgroup_size != 0) tiles.lanes = options.subgroup_size;
  passes::lower(module, {.long_arrays = options.long_arrays,
                         .split_grid = options.split_grid,
                         .unchecked = options.unchecked,
                         .validate = options.validate,
                         .subgroup_size = options.emulates_subgroups ? 0 : options.subgroup_size,
                         .tiles = tiles});
  if (options.emulates_subgroups) passes::emulate_subgroups(module, options.subgroup_size);
  const passes::LegalizeOptions legal{.trusts_narrowing = true};
  passes::legalize(module, legal);
  // Metal lacks the same functions as GLSL, but for log10.
  const std::size_t functions_before = module.functions.size();
  passes::use_portable_math(
      module,
      {.replaces = options.portable_math ? passes::every_function : passes::missing_from_glsl});
  if (module.functions.size() != functions_before) passes::legalize(module, legal);
  weft::msl::guard_discarded_writes(module);
  passes::remove_dead_code(module);
  if (options.validate) validate(module);
  weft::msl::narrow_subgroups(module);
  weft::msl::hoist_builtins(module);
}

void return_outputs(Module& module) {
  if (module.outputs.empty()) return;
  Node* outputs = module.new_node(Op::parameter, module.types.none());
  walk(module.entry().body, [&](Node& node) {
    if (node.op == Op::return_) node.operands = {outputs};
  });
}

}  // namespace

MslSource msl(Module& module, const MslOptions& options) {
  require_expressible(module);
  run_passes(module, options);
  return_outputs(module);
  return weft::msl::print(module, options);
}

}  // namespace weft::emit
