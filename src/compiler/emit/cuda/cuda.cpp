#include "compiler/emit/cuda/cuda.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/format.hpp"
#include "compiler/emit/c/cpp_printer.hpp"
#include "compiler/emit/cuda/lanes.hpp"
#include "compiler/emit/cuda/prelude.hpp"
#include "compiler/emit/cuda/scalars.hpp"
#include "compiler/emit/cuda/tiles.hpp"
#include "compiler/ir/tiles.hpp"

namespace weft::emit {
namespace {

using namespace ir;

constexpr std::uint64_t max_static_shared_bytes = 48 * 1024;
constexpr std::uint32_t warp_size = cuda_warp_size;

// Whether `node` is the inverse root of an f32 that cannot be subnormal, as a sum with an ordinary
// constant cannot: even a fused product that nearly cancels it leaves 2^-48 of it, or zero.
bool is_root_of_normal(const Node& node) {
  if (node.op != Op::inverse_sqrt || node.type->scalar != Scalar::f32) return false;
  const Node& sum = *node.operands[0];
  return sum.op == Op::add && std::ranges::any_of(sum.operands, [](const Node* term) {
           return term->is_constant() &&
                  std::abs(std::bit_cast<float>(static_cast<std::uint32_t>(term->bits()))) >
                      0x1p-70F;
         });
}

bool has_indexed_parts(const Type& type) {
  if (!type.is(Type::Kind::structure)) return !type.is_scalar() && !type.is_vector();
  return std::ranges::any_of(type.members,
                             [](const Member& member) { return has_indexed_parts(*member.type); });
}

class CudaPrinter final : CppPrinter {
 public:
  CudaPrinter(const Module& module, const CudaOptions& options)
      : CppPrinter(module, {}, options.long_arrays),
        options_(options),
        types_(names_, cuda_literal),
        lanes_(module, options.hip ? "Lanes" : "u32"),
        tiles_(module) {}

  CudaSource run() {
    const std::string entry = names_.claim(module_.entry().name);
    name_globals(options_.in_buffer);
    for (const Function* function : module_.functions) {
      if (function == &module_.entry()) continue;
      print_function(*function, "__device__ inline",
                     lanes_.is_needed_in(*function) ? lanes_.declaration() : "");
    }
    const std::uint64_t bytes = workgroup_bytes(module_);
    const std::uint64_t dynamic_bytes =
        bytes > max_static_shared_bytes && !options_.hip ? bytes : 0;
    print_kernel(entry, dynamic_bytes != 0);
    const std::string text = declarations() + tiles_.definitions() + code_;
    return {options_.hip ? with_hip_prelude(text) : cuda_prelude(text) + text, entry,
            dynamic_bytes};
  }

 private:
  CppTypes& types() override { return types_; }

  std::string parameter_for(const Global& global) override { return parameter_for(global, false); }

  std::string parameter_for(const Global& global, bool of_kernel) {
    const Variable& variable = variable_of(global);
    const bool is_constant = global.is_binding() && !is_written(global);
    const std::string declared =
        formatted("{}{}", is_constant ? "const " : "", declared_type(global));
    if (!variable.is_pointer) {
      // An index would otherwise make each thread copy the parameter. But one that stays in place
      // counts as memory, which a barrier may change, and that spoils the loops around it.
      const bool stays = of_kernel && !options_.hip && has_indexed_parts(*global.type());
      return formatted("{}{}{} {}", stays ? "__grid_constant__ " : "", declared,
                       of_kernel ? "" : "&", variable.name);
    }
    const bool is_unaliased = of_kernel && !options_.aliased && may_restrict(global);
    std::string text =
        formatted("{}* {}{}", declared, is_unaliased ? "__restrict__ " : "", variable.name);
    if (!ends_in_runtime_array(*global.type())) return text;
    return formatted("{}, {} {}", text, length_type(), length_of(global.pointer));
  }

  void print_kernel(const std::string& name, bool has_dynamic_memory) {
    std::vector<std::string> parameters;
    for (const Global& global : module_.globals) {
      if (global.is_binding()) parameters.push_back(parameter_for(global, true));
    }
    line("");
    locate(module_.entry().location);
    open(formatted("extern \"C\" __global__ void __launch_bounds__({}) {}({})",
                   module_.invocations(), name, comma_separated(parameters)));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::uint32_t size = module_.workgroup_size[axis];
      if (size > 1) line(formatted("__builtin_assume({} < {}u);", local_id(axis), size));
    }
    declare_globals(has_dynamic_memory);
    if (lanes_.is_needed_in(module_.entry())) {
      line(formatted("{} = {};", lanes_.declaration(), launched_lanes()));
    }
    print(module_.entry().body);
    close();
  }

  void declare_globals(bool has_dynamic_memory) {
    // The tensor cores' swizzle goes by the bits of an address.
    int alignment = tiles_.has_workgroup_products() ? 1024 : 16;
    if (has_dynamic_memory) {
      line(formatted("alignas({}) extern __shared__ vec<u32, 4> workgroup_memory[];", alignment));
    }
    std::uint64_t offset = 0;
    for (const Global& global : module_.globals) {
      if (global.is_binding()) continue;
      const std::string type = type_name(*global.type());
      const std::string& name = variable_of(global).name;
      if (global.space() == Space::private_) {
        declare_private(global);
      } else if (has_dynamic_memory) {
        line(formatted("auto& {} = *({}*)&workgroup_memory[{}];", name, type, offset / 16));
        offset += workgroup_bytes(*global.type());
      } else {
        line(formatted("alignas({}) __shared__ {} {};", std::exchange(alignment, 16), type, name));
      }
    }
  }

  std::string local_id(std::size_t axis) const {
    return module_.workgroup_size[axis] == 1 ? "0u" : coordinate("threadIdx", axis);
  }

  // HIP has those variables only in its headers.
  std::string coordinate(std::string_view variable, std::size_t axis) const {
    return options_.hip ? formatted("{}_{}()", variable, "xyz"[axis])
                        : formatted("{}.{}", variable, "xyz"[axis]);
  }

  std::string local_index() const {
    const auto& [x, y, z] = module_.workgroup_size;
    if (y * z == 1) return local_id(0);
    return formatted("({} + {}u * ({} + {}u * {}))", local_id(0), x, local_id(1), y, local_id(2));
  }

  // The last warp of a workgroup may be short.
  std::string launched_lanes() const {
    if (options_.hip) {
      return formatted("launched_lanes({}, {}u)", local_index(), module_.invocations());
    }
    const std::uint32_t rest = module_.invocations() % warp_size;
    if (rest == 0) return "~0u";
    return formatted("{} < {}u ? ~0u : {:#x}u", local_index(), module_.invocations() - rest,
                     (1U << rest) - 1);
  }

  std::string builtin_component(const Node& node, std::size_t axis) const {
    std::string width = options_.hip ? "wavefront" : formatted("{}u", warp_size);
    switch (static_cast<BuiltinValue>(node.literals[0])) {
      case BuiltinValue::local_invocation_id: return local_id(axis);
      case BuiltinValue::local_invocation_index: return local_index();
      case BuiltinValue::global_invocation_id:
        return formatted("({}({}) * {}u + {})", name_of(node.type->scalar),
                         coordinate("blockIdx", axis), module_.workgroup_size[axis],
                         local_id(axis));
      case BuiltinValue::workgroup_id: return coordinate("blockIdx", axis);
      case BuiltinValue::num_workgroups: return coordinate("gridDim", axis);
      case BuiltinValue::subgroup_invocation_id:
        return formatted("({} % {})", local_index(), width);
      case BuiltinValue::subgroup_id: return formatted("({} / {})", local_index(), width);
      case BuiltinValue::subgroup_size: return width;
      default:
        return options_.hip ? formatted("({}u / wavefront + 1)", module_.invocations() - 1)
                            : formatted("{}u", (module_.invocations() + warp_size - 1) / warp_size);
    }
  }

  std::string builtin(const Node& node) {
    if (node.type->is_scalar()) return builtin_component(node, 0);
    return types_.composite(*node.type, {builtin_component(node, 0), builtin_component(node, 1),
                                         builtin_component(node, 2)});
  }

  // The store does all of an asynchronous copy, and the load nothing.
  std::string copy(const Node& store) {
    const Node& load = *store.operands[2];
    return formatted("units::copy<{}>({}.at, {}, {}{}, {})", load.type->count,
                     text_of(*store.operands[0]), text_of(*store.operands[1]),
                     text_of(*load.operands[0]),
                     load.operands[0]->type->element->is_runtime_array() ? "" : ".at",
                     text_of(*load.operands[1]));
  }

  // Narrow elements travel packed in 32-bit words.
  std::string run_access(const Node& node, std::vector<std::string> operands) {
    const Type& run = *run_type_of(node);
    if (is_async_copy(node)) return node.op == Op::load_run ? type_name(run) + "{}" : copy(node);
    const bool is_packed = run.stride < 4 && run.size >= 4;
    if (!node.operands[0]->type->element->is_runtime_array()) operands[0] += ".at";
    if (node.operands[0]->type->space == Space::workgroup) {
      operands[0] = formatted("near_run<{}>({}, {})", run.count, operands[0], bare(operands[1]));
      operands[1] = "0";
    }
    return formatted("{}<{}, {}>({})", name_of(node.op),
                     is_packed ? "u32" : name_of(run.element->scalar), run.count,
                     comma_separated(operands));
  }

  std::string table_head(const Type& /*type*/) override { return "__device__ constexpr auto"; }

  std::string operation(const Node& node, const std::vector<std::string>& operands) override {
    const Type& first = *(node.operands.empty() ? node.type : node.operands[0]->type);
    if (is_tile_op(node.op)) return tiles_.operation(node, operands);
    switch (family_of(node.op)) {
      case Family::componentwise:
        if (!options_.hip && is_root_of_normal(node))
          return formatted("normal_inverse_root({})", bare(operands[0]));
        return cuda_arithmetic(node.op, first.scalar, operands);
      case Family::atomic: return cuda_atomic(node, type_name(*node.type), operands);
      case Family::barrier:
        return tiles_.has_workgroup_products() ? "units::barrier()" : "__syncthreads()";
      case Family::subgroup:
        if (options_.hip && node.op == Op::subgroup_ballot) {
          return formatted("ballot(lanes, {})", bare(operands[0]));
        }
        return cuda_subgroup(node.op, first.scalar, operands);
      default: break;
    }
    switch (node.op) {
      case Op::call: return call(node, operands, lanes_.is_needed_in(*node.callee) ? "lanes" : "");
      case Op::member:
      case Op::element:
      case Op::extract:
      case Op::index: return part(node, operands);
      case Op::array_length: return array_length(node);
      case Op::load_run:
      case Op::store_run: return run_access(node, operands);
      case Op::construct: return types_.composite(*node.type, operands);
      case Op::convert: return cuda_conversion(first.scalar, node.type->scalar, operands[0]);
      case Op::bitcast: return formatted("as<{}>({})", type_name(*node.type), bare(operands[0]));
      case Op::builtin_value: return builtin(node);
      default: fail(ErrorCode::internal, "{} was not lowered for CUDA", name_of(node.op));
    }
  }

  void print_if_any(const std::string& statements) {
    if (!statements.empty()) line(statements);
  }
  void before(const Node& owner) override {
    print_if_any(lanes_.before(owner, owner.operands.empty() ? "" : text_of(*owner.operands[0])));
    if (is_unrolled(owner)) line("#pragma unroll");
  }
  void enter(const Node& owner, std::size_t block) override {
    print_if_any(lanes_.enter(owner, block));
  }
  void after(const Node& owner) override { print_if_any(lanes_.after(owner)); }

  const CudaOptions& options_;
  CppTypes types_;
  LaneTracker lanes_;
  CudaTiles tiles_;
};

}  // namespace

CudaSource cuda(const Module& module, const CudaOptions& options) {
  return CudaPrinter(module, options).run();
}

}  // namespace weft::emit
