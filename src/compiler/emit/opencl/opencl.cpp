#include "compiler/emit/opencl/opencl.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/format.hpp"
#include "compiler/emit/c/prelude.hpp"
#include "compiler/emit/c/printer.hpp"
#include "compiler/emit/opencl/atomics.hpp"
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

// OpenCL C has no variables outside functions but constants, so the kernel declares them all, and
// each function takes pointers to those that it uses.
class OpenClPrinter final : Printer {
 public:
  OpenClPrinter(const Module& module, const OpenClOptions& options)
      : Printer(module, {.line_directives = false, .loop_clauses = true}),
        options_(options),
        types_(names_) {
    walk(module, [&](const Node& node) {
      if (writes_memory(node.op) || family_of(node.op) == Family::atomic) {
        written_.insert(root_of(node.operands[0]));
      }
      const Family family = family_of(node.op);
      synchronizes_ |= family == Family::atomic || family == Family::barrier;
    });
  }

  OpenClSource run() {
    const std::string entry = names_.claim(module_.entry().name);
    name_globals();
    for (const Function* function : module_.functions) {
      if (function != &module_.entry()) print_function(*function);
    }
    print_kernel(entry);
    const std::string text = types_.declarations() + tables_ + atomics_.definitions() + code_;
    OpenClSource source{prelude_for(text, prelude_parts, opencl_prelude_files()) + text, entry};
    for (const Global& global : module_.globals) {
      if (global.is_binding()) source.written.push_back(written_.contains(global.pointer));
    }
    return source;
  }

 private:
  struct Variable {
    std::string name;
    bool in_buffer = false;
  };

  void name_globals() {
    std::size_t binding = 0;
    for (const Global& global : module_.globals) {
      Variable variable{names_.claim(global.pointer->name), global.space() == Space::storage};
      if (global.is_binding() && binding < options_.in_buffer.size()) {
        variable.in_buffer |= options_.in_buffer[binding++];
      }
      variables_[global.pointer] = std::move(variable);
    }
  }

  std::string length_of(const Node* global) const { return variables_.at(global).name + "length"; }

  // The type of a pointer to a variable, or to the elements of a runtime-sized array.
  std::string pointer_to(const Global& global) {
    const Type& type = *global.type();
    const bool by_value = global.is_binding() && !variables_.at(global.pointer).in_buffer;
    return formatted("{}{}{}*", by_value ? "" : opencl_space(global.space()),
                     global.is_binding() && !written_.contains(global.pointer) ? "const " : "",
                     type.is_runtime_array() ? types_.slot(type) : type_name(type));
  }

  // A promise that nothing else reaches the memory would let written values stay in registers
  // across a barrier, so it is not made of those.
  bool is_unaliased(const Global& global) const {
    return !options_.aliased && (!synchronizes_ || !written_.contains(global.pointer));
  }

  // The parameters for a variable, which from here on stands for what they give.
  std::string parameters_for(const Global& global, bool of_kernel) {
    const auto& [name, in_buffer] = variables_.at(global.pointer);
    const Type& type = *global.type();
    if (of_kernel && !in_buffer) {
      define(*global.pointer, name);
      return formatted("const {} {}", type_name(type), name);
    }
    define(*global.pointer, type.is_runtime_array() ? name : formatted("(*{})", name));
    std::string text = formatted("{} {}{}", pointer_to(global),
                                 of_kernel && is_unaliased(global) ? "restrict " : "", name);
    if (of_kernel && options_.offsets) text += formatted(", u64 {}offset", name);
    if (!ends_in_runtime_array(type)) return text;
    return formatted("{}, {} {}", text, options_.long_arrays ? "u64" : "u32",
                     length_of(global.pointer));
  }

  void print_function(const Function& function) {
    Operands parameters;
    for (const Node* parameter : function.parameters) {
      const std::string name = identifier(*parameter);
      define(*parameter, parameter->type->is_pointer() ? formatted("(*{})", name) : name);
      parameters.push_back(formatted("{} {}", type_name(*parameter->type), name));
    }
    for (const Global* global : globals_of(function)) {
      parameters.push_back(parameters_for(*global, false));
    }
    if (parameters.empty()) parameters.emplace_back("void");
    const std::string& name = functions_[&function] = names_.claim(function.name);
    line("");
    // Clang may put a workgroup variable's address into the function, where PoCL 3 takes it for
    // another variable.
    if (std::ranges::count(globals_of(function), Space::workgroup, &Global::space) != 0) {
      line("__attribute__((always_inline))");
    }
    open(formatted("static {} {}", type_name(*function.result), call_of(name, parameters)));
    print(function.body);
    close();
  }

  void print_kernel(const std::string& name) {
    std::string parameters;
    for (const Global& global : module_.globals) {
      if (!global.is_binding()) continue;
      parameters +=
          formatted("{}\n    {}", parameters.empty() ? "" : ",", parameters_for(global, true));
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
    const auto& [name, in_buffer] = variables_.at(global.pointer);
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

  std::string call(const Node& node, Operands arguments) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (node.operands[i]->type->is_pointer()) arguments[i] = address_of(arguments[i]);
    }
    for (const Global* global : globals_of(*node.callee)) {
      const std::string place = text_of(*global->pointer);
      arguments.push_back(global->type()->is_runtime_array() ? place : address_of(place));
      if (ends_in_runtime_array(*global->type())) arguments.push_back(length_of(global->pointer));
    }
    return call_of(functions_.at(node.callee), arguments);
  }

  std::string array_length(const Node& node) const {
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

  std::string part(const Node& node, const Operands& operands) {
    const Type* base = node.operands[0]->type;
    const Type& type = base->is_pointer() ? *base->element : *base;
    if (type.is(Type::Kind::structure)) {
      return types_.member(type, operands[0], node.literals[0], "global ");
    }
    return CppTypes::element(type, operands[0],
                             operands.size() > 1 ? operands[1] : formatted("{}", node.literals[0]));
  }

  std::string type_name(const Type& type) override { return types_.name(type); }
  std::string zero(const Type& type) override { return types_.constant(type, nullptr); }

  // An array becomes a table in memory, so that indexing it does not first build it.
  std::string constant(const Node& node) override {
    const Type& type = *node.type;
    if (node.literals.empty()) return zero(type);
    if (!type.is(Type::Kind::array)) return types_.constant(type, node.literals.data());
    std::string& name = table_names_[{&type, node.literals}];
    if (name.empty()) {
      name = formatted("table{}", table_names_.size());
      const std::string value = types_.initializer(type, node.literals.data());
      tables_ += formatted("constant {} {} = {};\n", type_name(type), name, value);
    }
    return name;
  }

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
      case Op::call: return call(node, operands);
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

  void before(const Node& owner) override {
    if (is_unrolled(owner)) line("#pragma unroll");
  }

  const OpenClOptions& options_;
  OpenClTypes types_;
  OpenClSyntax scalars_;
  OpenClAtomics atomics_;
  std::unordered_set<const Node*> written_;
  bool synchronizes_ = false;
  std::unordered_map<const Node*, Variable> variables_;
  std::unordered_map<const Function*, std::string> functions_;
  std::map<std::pair<const Type*, std::vector<Bits>>, std::string> table_names_;
  std::string tables_;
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
