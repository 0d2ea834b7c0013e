#include "compiler/emit/opencl/opencl.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "compiler/emit/c/cpp_printer.hpp"
#include "compiler/emit/c/prelude.hpp"
#include "compiler/emit/opencl/atomics.hpp"
#include "compiler/emit/opencl/loop_nests.hpp"
#include "compiler/emit/opencl/scalars.hpp"
#include "compiler/emit/opencl/types.hpp"
#include "compiler/ir/tiles.hpp"
#include "compiler/math/portable_math.hpp"
#include "compiler/passes/emulate_subgroups.hpp"
#include "compiler/passes/legalize.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/passes/passes.hpp"

namespace weft::emit {
namespace {

using namespace ir;

constexpr PreludePart prelude_parts[] = {{"types.cl", ""},
                                         {"doubles.cl", "f64"},
                                         {"halves.cl", "f16"},
                                         {"bits.cl", "reverse_bits("},
                                         {"fractions.cl", "_of_"},
                                         {"long_atomics.cl", "atom_"},
                                         {"fences.cl", "global_fence("}};

std::string address_of(const std::string& place) {
  const std::string_view inner = bare(place);
  return inner.starts_with('*') ? std::string(inner.substr(1)) : "&" + place;
}

class OpenClPrinter final : CppPrinter {
 public:
  OpenClPrinter(const Module& module, const OpenClOptions& options)
      : CppPrinter(module, {.line_directives = false, .loop_clauses = true}, options.long_arrays),
        options_(options),
        types_(names_) {
    if (options.is_pocl && module.invocations() > 1) ragged_ = ragged_loop_nests(module);
    // An atomic load is an `atomic_or` here.
    walk(module, [&](const Node& node) {
      if (node.op == Op::atomic_load) note_written(node.operands[0]);
    });
  }

  OpenClSource run() {
    const std::string entry = names_.claim(module_.entry().name);
    name_globals(options_.in_buffer);
    for (const Function* function : module_.functions) {
      if (function != &module_.entry()) print_callee(*function);
    }
    print_kernel(entry);
    const std::string text = declarations() + atomics_.definitions() + code_;
    OpenClSource source{prelude_for(text, prelude_parts, opencl_prelude_files()) + text, entry};
    for (const Global& global : module_.globals) {
      if (global.is_binding()) source.written.push_back(is_written(global));
    }
    return source;
  }

 private:
  CppTypes& types() override { return types_; }

  // PoCL runs a loop in step across the workgroup if all invocations seem to reach it together. It
  // overlooks that a loop around it may end sooner for some, and gives them all one count. So that
  // outer loop goes behind a test that always holds, but that depends on the invocation.
  void before(const Node& owner) override {
    if (ragged_.contains(&owner)) {
      const auto& size = module_.workgroup_size;
      const auto axis = std::ranges::max_element(size) - size.begin();
      open(formatted("if (get_local_id({0}) < get_local_size({0}))", axis));
    }
    if (is_unrolled(owner)) line("#pragma unroll");
  }

  void after(const Node& owner) override {
    if (ragged_.contains(&owner)) close();
  }

  // The type of a pointer to a variable, or to the elements of a runtime-sized array.
  std::string pointer_to(const Global& global) {
    const bool by_value = global.is_binding() && !variable_of(global).is_pointer;
    return formatted("{}{}{}*", by_value ? "" : opencl_space(global.space()),
                     global.is_binding() && !is_written(global) ? "const " : "",
                     declared_type(global));
  }

  std::string parameter_for(const Global& global) override { return parameter_for(global, false); }

  // The parameters for a variable, which from here on stands for what they give.
  std::string parameter_for(const Global& global, bool of_kernel) {
    const auto& [name, in_buffer] = variable_of(global);
    const Type& type = *global.type();
    if (of_kernel && !in_buffer) {
      define(*global.pointer, name);
      return formatted("const {} {}", type_name(type), name);
    }
    define(*global.pointer, type.is_runtime_array() ? name : formatted("(*{})", name));
    const bool is_unaliased = of_kernel && !options_.aliased && may_restrict(global);
    std::string text =
        formatted("{} {}{}", pointer_to(global), is_unaliased ? "restrict " : "", name);
    if (of_kernel && options_.offsets) text += formatted(", u64 {}offset", name);
    if (!ends_in_runtime_array(type)) return text;
    return formatted("{}, {} {}", text, length_type(), length_of(global.pointer));
  }

  std::string referent_of(const std::string& name) override { return formatted("(*{})", name); }

  void print_callee(const Function& function) {
    const std::vector<const Global*>& globals = globals_of(function);
    // Clang may put a workgroup variable's address into the function, where PoCL 3 takes it for
    // another variable.
    const bool must_inline = std::ranges::count(globals, Space::workgroup, &Global::space) != 0;
    print_function(function, must_inline ? "__attribute__((always_inline))\nstatic" : "static",
                   function.parameters.empty() && globals.empty() ? "void" : "");
  }

  void print_kernel(const std::string& name) {
    std::string parameters;
    for (const Global& global : module_.globals) {
      if (!global.is_binding()) continue;
      parameters +=
          formatted("{}\n    {}", parameters.empty() ? "" : ",", parameter_for(global, true));
    }
    const auto& [x, y, z] = module_.workgroup_size;
    line("");
    line(formatted("__attribute__((reqd_work_group_size({}, {}, {})))", x, y, z));
    open(formatted("kernel void {}({})", name, parameters.empty() ? "void" : parameters));
    for (const Global& global : module_.globals) declare(global);
    print(module_.entry().body);
    close();
  }

  void declare(const Global& global) {
    const auto& [name, in_buffer] = variable_of(global);
    if (in_buffer && options_.offsets) {
      line(formatted("{0} = ({1})((global u8*){0} + {0}offset);", name, pointer_to(global)));
    }
    if (global.is_binding()) return;
    define(*global.pointer, name);
    const Type& type = *global.type();
    if (global.space() == Space::workgroup) {
      return line(formatted("local {} {} alignas({});", type_name(type), name, widest_access));
    }
    const std::string initial =
        global.initializer != nullptr ? text_of(*global.initializer) : zero(type);
    line(formatted("{} {} = {};", type_name(type), name, bare(initial)));
  }

  std::string local_id(std::size_t axis) const {
    return module_.workgroup_size[axis] == 1 ? "0u" : formatted("((u32)get_local_id({}))", axis);
  }

  std::string builtin_component(const Node& node, std::size_t axis) const {
    const auto& [x, y, z] = module_.workgroup_size;
    switch (static_cast<BuiltinValue>(node.literals[0])) {
      case BuiltinValue::local_invocation_id: return local_id(axis);
      case BuiltinValue::global_invocation_id: return formatted("((u32)get_global_id({}))", axis);
      case BuiltinValue::workgroup_id: return formatted("((u32)get_group_id({}))", axis);
      case BuiltinValue::num_workgroups: return formatted("((u32)get_num_groups({}))", axis);
      default:
        if (y * z == 1) return local_id(0);
        return formatted("({} + {}u * ({} + {}u * {}))", local_id(0), x, local_id(1), y,
                         local_id(2));
    }
  }

  std::string builtin(const Node& node) {
    if (node.type->is_scalar()) return builtin_component(node, 0);
    return types_.composite(*node.type, {builtin_component(node, 0), builtin_component(node, 1),
                                         builtin_component(node, 2)});
  }

  std::string argument_for(const Global& global) override {
    const std::string place = text_of(*global.pointer);
    return global.type()->is_runtime_array() ? place : address_of(place);
  }

  static Operands arguments_of(const Node& call, Operands operands) {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (call.operands[i]->type->is_pointer()) operands[i] = address_of(operands[i]);
    }
    return operands;
  }

  std::string array_length(const Node& node) const override {
    std::string length = length_of(root_of(node.operands[0]));
    const bool is_wide = node.type->scalar == Scalar::u64;
    if (is_wide == options_.long_arrays) return length;
    return is_wide ? formatted("((u64){})", length)
                   : formatted("((u32)min({}, 0xfffffffful))", length);
  }

  std::string run_access(const Node& node, const Operands& operands) {
    const Type& array = *node.operands[0]->type;
    const std::string run = formatted(
        "(({}{}*){}{})[{}].values", opencl_space(array.space), types_.run(*run_type_of(node)),
        operands[0], array.element->is_runtime_array() ? "" : ".at", bare(operands[1]));
    return node.op == Op::load_run ? run : formatted("{} = {}", run, bare(operands[2]));
  }

  std::string space_of(Node& pointer) override {
    return std::string(opencl_space(pointer.type->space));
  }

  std::string table_head(const Type& type) override { return "constant " + type_name(type); }

  std::string zero(const Type& type) override { return types_.constant(type, nullptr); }

  std::string operation(const Node& node, const Operands& operands) override {
    const Scalar first = (node.operands.empty() ? node.type : node.operands[0]->type)->scalar;
    switch (family_of(node.op)) {
      case Family::componentwise: return scalars_.arithmetic(node.op, first, operands);
      case Family::atomic: return atomics_.operation(node, type_name(*node.type), operands);
      case Family::barrier:
        return node.op == Op::workgroup_barrier ? "barrier(CLK_LOCAL_MEM_FENCE)"
                                                : "barrier(CLK_GLOBAL_MEM_FENCE)";
      default: break;
    }
    switch (node.op) {
      case Op::call: return call(node, arguments_of(node, operands));
      case Op::member:
      case Op::element:
      case Op::extract:
      case Op::index: return part(node, operands);
      case Op::array_length: return array_length(node);
      case Op::load_run:
      case Op::store_run: return run_access(node, operands);
      case Op::construct: return types_.composite(*node.type, operands);
      case Op::convert: return scalars_.conversion(first, node.type->scalar, operands[0]);
      case Op::bitcast: return scalars_.bitcast(first, node.type->scalar, operands[0]);
      case Op::builtin_value: return builtin(node);
      default: fail(ErrorCode::internal, "{} was not lowered for OpenCL", name_of(node.op));
    }
  }

  const OpenClOptions& options_;
  std::unordered_set<const Node*> ragged_;
  OpenClTypes types_;
  OpenClSyntax scalars_;
  OpenClAtomics atomics_;
};

}  // namespace

OpenClSource opencl(Module& module, const OpenClOptions& options) {
  passes::lower(module, {.long_arrays = options.long_arrays,
                         .split_grid = options.split_grid,
                         .unchecked = options.unchecked,
                         .tiles = {.lanes = options.subgroup_size}});
  passes::emulate_subgroups(module, options.subgroup_size);
  if (options.portable_math) passes::use_portable_math(module);
  passes::legalize(module);
  passes::share_values(module);
  passes::remove_dead_code(module);
  return OpenClPrinter(module, options).run();
}

}  // namespace weft::emit
