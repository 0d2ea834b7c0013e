#include "compiler/emit/hlsl/bindings.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>
#include <utility>

#include "base/format.hpp"
#include "compiler/ir/ordering.hpp"

namespace weft::emit {
namespace {

using namespace ir;
using Form = WordVariable::Form;
using Kind = HlslArgument::Kind;

std::uint32_t slots_for(const Type& type) { return (type.size + 15) / 16; }

class Declarer {
 public:
  Declarer(const Module& module, const HlslOptions& options, Names& names)
      : module_(module), options_(options), names_(names) {
    walk(module, [&](const Node& node) {
      if (writes_memory(node.op) || family_of(node.op) == Family::atomic) {
        written_.insert(root_of(node.operands[0]));
      }
      orders_ |= ordering_of(node) != Ordering::relaxed;
      reads_grid_ |= node.op == Op::builtin_value &&
                     static_cast<BuiltinValue>(node.literals[0]) == BuiltinValue::num_workgroups;
    });
  }

  HlslBindings in_root() {
    result_.grid = "arguments[0].xyz";
    result_.slots = 1;
    for (const Global& global : module_.globals) {
      if (global.is_binding()) add_argument(global);
    }
    declare_constants("arguments", result_.slots, "b0");
    return std::move(result_);
  }

  // Bindings without numbers get the first that are free, as they do in SPIR-V. Immediates and the
  // size of the grid are in the space after the last group.
  HlslBindings in_registers() {
    std::set<std::pair<std::uint32_t, std::uint32_t>> taken;
    std::uint32_t last_space = 1, last_count = 0;
    for (const Global& global : module_.globals) {
      if (global.binding) taken.emplace(global.group.value_or(0), *global.binding);
      last_space = std::max(last_space, global.group.value_or(0) + 1);
    }
    for (const Global& global : module_.globals) {
      if (!global.is_binding()) continue;
      const bool is_immediate = global.space() == Space::immediate;
      const std::uint32_t space = is_immediate ? last_space : global.group.value_or(0);
      std::uint32_t number = is_immediate ? last_count++ : global.binding.value_or(0);
      while (!is_immediate && !global.binding && !taken.emplace(space, number).second) ++number;
      add_registered(global, formatted("{}, space{}", number, space));
    }
    result_.grid = "workgroup_counts[0].xyz";
    if (reads_grid_) {
      declare_constants("workgroup_counts", 1, formatted("b{}, space{}", last_count, last_space));
    }
    return std::move(result_);
  }

 private:
  void declare_constants(const std::string& name, std::uint32_t slots, const std::string& where) {
    result_.declarations +=
        formatted("cbuffer {0}block : register({1}) {{ uint4 {0}[{2}]; }};\n", name, where, slots);
  }

  // Only coherent writes are seen by other workgroups before the dispatch ends.
  WordVariable& declare_buffer(const Global& global, bool writable, const std::string& number) {
    WordVariable& variable = result_.variables[global.pointer];
    variable = {.form = Form::buffer, .name = names_.claim(global.pointer->name)};
    result_.declarations +=
        formatted("{}{}ByteAddressBuffer {} : register({}{});  // {}\n",
                  writable && orders_ ? "globallycoherent " : "", writable ? "RW" : "",
                  variable.name, writable ? 'u' : 't', number, name_of(*global.type()));
    return variable;
  }

  // FXC lets a barrier depend on what a read-only view holds, but not on a writable one.
  void add_argument(const Global& global) {
    const std::size_t index = result_.arguments.size();
    const std::uint32_t slot = result_.slots;
    const bool is_buffer = global.space() == Space::storage ||
                           (index < options_.in_buffer.size() && options_.in_buffer[index]);
    result_.slots += is_buffer ? 1 : slots_for(*global.type());
    if (!is_buffer) {
      result_.variables[global.pointer] = {
          .form = Form::constants, .name = "arguments", .first = std::uint64_t{16} * slot};
      result_.arguments.push_back({Kind::value, slot});
      return;
    }
    const bool writable = options_.aliased || written_.contains(global.pointer);
    const Kind kind = writable ? Kind::read_write : Kind::read_only;
    const auto number = std::ranges::count(result_.arguments, kind, &HlslArgument::kind);
    WordVariable& variable = declare_buffer(global, writable, formatted("{}", number));
    variable.start = formatted("arguments[{}].x", slot);
    variable.length = formatted("arguments[{}].y", slot);
    result_.arguments.push_back({kind, slot});
  }

  void add_registered(const Global& global, const std::string& number) {
    const Type& type = *global.type();
    if (global.space() != Space::storage) {
      const std::string name = names_.claim(global.pointer->name);
      result_.variables[global.pointer] = {.form = Form::constants, .name = name};
      return declare_constants(name, slots_for(type), "b" + number);
    }
    WordVariable& variable =
        declare_buffer(global, global.pointer->type->access != Access::read, number);
    if (!ends_in_runtime_array(type)) return;
    const bool is_member = !type.members.empty();
    variable.length = variable.name + "length()";
    result_.declarations += formatted(
        "uint {} {{ uint bytes; {}.GetDimensions(bytes); return {} / {}u; }}\n", variable.length,
        variable.name, is_member ? formatted("(bytes - {}u)", type.members.back().offset) : "bytes",
        (is_member ? *type.members.back().type : type).stride);
  }

  const Module& module_;
  const HlslOptions& options_;
  Names& names_;
  std::unordered_set<const Node*> written_;
  bool orders_ = false;
  bool reads_grid_ = false;
  HlslBindings result_;
};

}  // namespace

HlslBindings declare_bindings(const Module& module, const HlslOptions& options, Names& names) {
  Declarer declarer(module, options, names);
  return options.root_descriptors ? declarer.in_root() : declarer.in_registers();
}

}  // namespace weft::emit
