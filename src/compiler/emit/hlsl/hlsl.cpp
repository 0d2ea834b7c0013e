#include "compiler/emit/hlsl/hlsl.hpp"

#include "base/format.hpp"
#include "compiler/emit/c/prelude.hpp"
#include "compiler/emit/hlsl/printer.hpp"
#include "compiler/emit/hlsl/scalars.hpp"
#include "compiler/math/portable_math.hpp"
#include "compiler/passes/emulate_subgroups.hpp"
#include "compiler/passes/legalize.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/passes/passes.hpp"

namespace weft::emit {
namespace {

using namespace ir;

void require_expressible(const Module& module) {
  const auto refuse = [&](Location where, const std::string& message, ErrorCode code) {
    fail_at(module.source, where.line != 0 ? where : module.entry().location, message, code);
  };
  walk(module, [&](const Node& node) {
    if (family_of(node.op) != Family::atomic) return;
    const Scalar scalar = node.operands[0]->type->element->scalar;
    if (bit_width(scalar) == 32) return;
    refuse(node.location,
           formatted("HLSL lacks {}", is_float(scalar) ? "atomic_f64" : "atomic_int64"),
           ErrorCode::unsupported);
  });
  if (const std::uint64_t bytes = workgroup_bytes(module); bytes > hlsl_workgroup_bytes) {
    refuse({},
           formatted("{} bytes of workgroup memory, with what subgroups and scans take, exceed "
                     "HLSL's limit of {}",
                     bytes, hlsl_workgroup_bytes),
           ErrorCode::limit_exceeded);
  }
}

constexpr PreludePart prelude[] = {
    {"narrow.hlsl", "i8"},         {"narrow.hlsl", "u8"},       {"narrow.hlsl", "i16"},
    {"narrow.hlsl", "u16"},        {"narrow.hlsl", "f16"},      {"int64.hlsl", "i64"},
    {"int64.hlsl", "u64"},         {"int64.hlsl", "f64"},       {"f64.hlsl", "f64"},
    {"exact.hlsl", "divide_f32("}, {"exact.hlsl", "sqrt_f32("}, {"fused.hlsl", "fma_f32("},
    {"branch.hlsl", "branch_on("}};

}  // namespace

HlslSource hlsl(Module& module, const HlslOptions& options) {
  passes::lower(module,
                {.split_grid = options.split_grid,
                 .unchecked = options.unchecked,
                 .tiles = {.lanes = hlsl_subgroup_size, .workgroup_bytes = hlsl_workgroup_bytes}});
  const std::size_t own_globals = module.globals.size();
  passes::emulate_subgroups(module, hlsl_subgroup_size);
  fence_votes(module, std::span(module.globals).subspan(own_globals));
  require_expressible(module);
  widen_halves(module);
  if (!options.fast_math && !options.is_software) passes::fuse_products(module);

  const std::size_t own_functions = module.functions.size();
  const bool is_accurate = options.root_descriptors && !options.fast_math;
  passes::use_portable_math(module,
                            {.replaces = is_accurate ? passes::every_function : missing_from_hlsl});
  const std::size_t library_functions = module.functions.size() - own_functions;
  passes::legalize(module);
  simplify_switches(module);
  const FlatVariables flat = flatten_memory(module);

  HlslSource source = print_hlsl(module, options, flat, library_functions);
  source.text = formatted("// dxc -T cs_6_0 -E {0}{1}, or fxc -T cs_5_1 -E {0}{1}\n\n{2}{3}",
                          source.entry, options.fast_math ? "" : " -Gis",
                          prelude_for(source.text, prelude, hlsl_prelude_files()), source.text);
  return source;
}

}  // namespace weft::emit
