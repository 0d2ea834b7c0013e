#include "compiler/emit/cuda/tiles.hpp"

#include "base/format.hpp"
#include "compiler/emit/c/printer.hpp"
#include "compiler/ir/tiles.hpp"

namespace weft::emit {

using namespace ir;

namespace {

// An instruction names each register of the sums, so no template can write this.
constexpr std::string_view product_pattern = R"(
__device__ __forceinline__ array<f32, {2}> {0}(const {1}* tiles, u32 left, u32 right,
                                               array<f32, {2}> d) {{
  const u64 a = units::descriptor(tiles + left), b = units::descriptor(tiles + right);
  units::pin(d);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (int k = 0; k < 4; ++k) {{
    asm volatile("wgmma.mma_async.sync.aligned.m64n{4}k16.f32.{1}.{1} {{{5}}}, "
                 "%{2}, %{3}, 1, 1, 1, {7}, {8};"
                 : {6}
                 : "l"(a + k * {9}), "l"(b + k * {10}));
  }}
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  return d;
}}
)";

}  // namespace

passes::TileTarget cuda_tile_target(int architecture, bool fast_math) {
  passes::TileTarget target{.lanes = 32, .holding = passes::TileTarget::Holding::fragments};
  if (architecture < 80) return target;
  const auto add = [&](DType operand, DType result) {
    target.units.shapes.push_back({operand, result, 16, 16, 16});
  };
  add(DType::f16, DType::f32);
  add(DType::f16, DType::f16);
  add(DType::bf16, DType::f32);
  if (architecture >= 90) add(DType::f64, DType::f64);
  if (fast_math) add(DType::f32, DType::f32);
  target.units.async_copies = true;
  target.units.workgroup_matrices = architecture == 90;
  return target;
}

CudaTiles::CudaTiles(const Module& module) {
  walk(module, [&](const Node& node) {
    has_workgroup_products_ |= node.op == Op::workgroup_matrix_accumulate;
  });
}

std::string CudaTiles::workgroup_product(const Node& node) {
  const std::string_view type = name_of(node.operands[0]->type->element->element->scalar);
  const std::uint64_t count = node.type->count;
  const int left_turned = node.literals[0] != 0 ? 1 : 0;
  const int right_turned = node.literals[1] == 0 ? 1 : 0;
  std::string name = formatted("tile_product_{}_{}_{}{}", type, count, left_turned, right_turned);
  if (!defined_.insert(name).second) return name;
  std::vector<std::string> registers, outputs;
  for (std::uint64_t i = 0; i < count; ++i) {
    registers.push_back(formatted("%{}", i));
    outputs.push_back(formatted("\"+f\"(d.at[{}])", i));
  }
  // In units of 16 bytes, a depth of 16 is a quarter of a line, or else 16 whole lines.
  definitions_ += formatted(product_pattern, name, type, count, count + 1, 2 * count,
                            comma_separated(registers), comma_separated(outputs), left_turned,
                            right_turned, left_turned != 0 ? 128 : 2, right_turned != 0 ? 128 : 2);
  return name;
}

std::string CudaTiles::operation(const Node& node, const std::vector<std::string>& operands) {
  switch (node.op) {
    case Op::subgroup_matrix_load:
      return formatted("units::load<{}, {}, {}>({}.at + {}, {})",
                       name_of(node.type->element->scalar), node.literals[0] != 0,
                       node.literals[1] != 0, operands[0], operands[1], bare(operands[2]));
    case Op::subgroup_matrix_accumulate:
      return formatted("units::accumulate({})", comma_separated(operands));
    case Op::workgroup_matrix_accumulate:
      return formatted("{}({}.at, {})", workgroup_product(node), operands[0],
                       comma_separated({operands.begin() + 1, operands.end()}));
    case Op::workgroup_matrix_wait:
      return formatted("units::wait<{}>({})", node.literals[0], bare(operands[0]));
    case Op::copy_commit: return "units::commit_copies()";
    case Op::copy_wait: return formatted("units::wait_for_copies<{}>()", node.literals[0]);
    default: fail(ErrorCode::internal, "{} was not lowered for CUDA", name_of(node.op));
  }
}

}  // namespace weft::emit
