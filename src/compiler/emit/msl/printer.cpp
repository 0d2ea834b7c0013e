#include "compiler/emit/msl/printer.hpp"

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/format.hpp"
#include "compiler/emit/c/cpp_printer.hpp"
#include "compiler/emit/msl/arguments.hpp"
#include "compiler/emit/msl/prelude.hpp"
#include "compiler/emit/msl/scalars.hpp"
#include "compiler/emit/msl/stage.hpp"
#include "compiler/emit/msl/textures.hpp"
#include "compiler/ir/ordering.hpp"
#include "compiler/ir/tiles.hpp"

namespace weft::msl {
namespace {

using namespace ir;
using namespace emit;

std::string opaque_type(const Type& type) {
  return type.is(Type::Kind::atomic) ? atomic_type(type) : handle_type(type);
}

class MslPrinter final : CppPrinter {
 public:
  MslPrinter(const Module& module, const MslOptions& options)
      : CppPrinter(module, {.has_goto = false, .line_directives = false}, options.long_arrays),
        options_(options),
        scalars_(options.fast_math),
        types_(
            names_, [this](Scalar scalar, Bits bits) { return scalars_.literal(scalar, bits); },
            opaque_type),
        stage_(module, options.draws_points),
        interface_(place_arguments(module, options)) {
    walk(module, [&](const Node& node) {
      orders_storage_ |=
          ordering_of(node) != Ordering::relaxed && node.operands[0]->type->space == Space::storage;
    });
  }

  MslSource run() {
    const std::string entry = names_.claim(module_.entry().name);
    place_globals();
    for (const Function* function : module_.functions) {
      if (function != &module_.entry()) print_function(*function, "inline");
    }
    print_entry(entry);
    const std::string block = declare_block();
    const std::string text = declarations() + block + stage_.declarations() + code_;
    // Metal's compiler uses fast math unless it is told not to.
    const std::string mode = options_.fast_math ? "" : "#pragma METAL fp math_mode(safe)\n";
    return {mode + prelude(text) + text, entry, std::move(interface_)};
  }

 private:
  struct Binding {
    const Global* global;
    const MslArgument* place;
  };

  CppTypes& types() override { return types_; }

  void place_globals() {
    for (const Global& global : module_.globals) {
      const std::size_t index = bindings_.size();
      const bool in_device = global.is_binding() && is_in_device(global, index, options_);
      name_global(global, in_device);
      spaces_[global.pointer] = space_for(global, in_device);
      if (global.is_binding()) bindings_.push_back({&global, &interface_.arguments[index]});
    }
  }

  std::string space_for(const Global& global, bool in_device) const {
    if (global.space() == Space::private_) return "thread ";
    if (global.space() == Space::workgroup) return "threadgroup ";
    if (!in_device) return "constant ";
    if (!is_written(global)) return "const device ";
    // Otherwise a fence need not make writes visible outside their threadgroup.
    return orders_storage_ ? "coherent(device) device " : "device ";
  }

  std::string space_of(Node& pointer) override {
    const auto global = spaces_.find(root_of(&pointer));
    return global == spaces_.end() ? "thread " : global->second;
  }

  // The type through which a variable is reached.
  std::string reference_to(const Global& global) {
    if (global.space() == Space::handle) return handle_type(*global.type());
    return formatted("{}{}{}", space_of(*global.pointer), declared_type(global),
                     variable_of(global).is_pointer ? '*' : '&');
  }

  std::string declaration_of(const Global& global) {
    return formatted("{} {}", reference_to(global), variable_of(global).name);
  }

  std::string parameter_for(const Global& global) override {
    if (!ends_in_runtime_array(*global.type())) return declaration_of(global);
    return formatted("{}, {} {}", declaration_of(global), length_type(), length_of(global.pointer));
  }

  std::string declare_block() {
    std::string members;
    for (const auto& [global, place] : bindings_) {
      const Variable& variable = variable_of(*global);
      if (place->slot == MslArgument::no_slot) {
        const std::string type = declared_type(*global);
        members += variable.is_pointer ? formatted("  device {}* {};\n", type, variable.name)
                                       : formatted("  alignas(16) {} {};\n", type, variable.name);
      }
      if (place->length_size == 0) continue;
      members +=
          formatted("  {} {};  // In elements.\n", length_type(), length_of(global->pointer));
    }
    return members.empty() ? "" : formatted("struct Arguments {{\n{}}};\n", members);
  }

  static std::string_view table_of(const Global& global) {
    if (global.space() != Space::handle) return "buffer";
    return is_sampler(*global.type()) ? "sampler" : "texture";
  }

  std::vector<std::string> entry_parameters() {
    std::vector<std::string> parameters;
    for (const auto& [global, place] : bindings_) {
      if (place->slot == MslArgument::no_slot) continue;
      parameters.push_back(
          formatted("{} [[{}({})]]", declaration_of(*global), table_of(*global), place->slot));
    }
    if (interface_.block_size != 0) {
      parameters.push_back(
          formatted("constant Arguments& arguments [[buffer({})]]", interface_.block_slot));
    }
    for (std::string& parameter : stage_.parameters()) parameters.push_back(std::move(parameter));
    return parameters;
  }

  void print_entry(const std::string& name) {
    std::string parameters;
    for (const std::string& parameter : entry_parameters()) {
      parameters += formatted("{}\n    {}", parameters.empty() ? "" : ",", parameter);
    }
    line("");
    open(formatted("{} {}({})", stage_.head(), name, parameters));
    for (const Binding& binding : bindings_) unpack(*binding.global, *binding.place);
    for (const Global& global : module_.globals) {
      if (global.space() == Space::private_) declare_private(global);
      if (global.space() != Space::workgroup) continue;
      line(formatted("alignas(16) threadgroup {} {};", declared_type(global),
                     variable_of(global).name));
    }
    for (const std::string& statement : stage_.prologue()) line(statement);
    walk(module_.entry().body, [&](const Node& node) {
      if (node.op != Op::return_ || node.operands.empty()) return;
      define(*node.operands[0], std::string(Stage::result));
    });
    print(module_.entry().body);
    close();
  }

  void unpack(const Global& global, const MslArgument& place) {
    const Variable& variable = variable_of(global);
    if (place.slot == MslArgument::no_slot) {
      const bool casts = variable.is_pointer && orders_storage_;
      line(formatted("{} = {}arguments.{};", declaration_of(global),
                     casts ? formatted("({})", reference_to(global)) : "", variable.name));
    }
    if (place.length_size == 0) return;
    line(formatted("const {0} {1} = arguments.{1};", length_type(), length_of(global.pointer)));
  }

  std::string run_access(const Node& node, const std::vector<std::string>& operands) {
    const Type& run = *run_type_of(node);
    Node& elements = *node.operands[0];
    const std::string place =
        formatted("(({}run_of<{}, {}>*){}{})[{}].values", space_of(elements),
                  name_of(run.element->scalar), run.count, operands[0],
                  elements.type->element->is_runtime_array() ? "" : ".at", bare(operands[1]));
    if (node.op == Op::load_run) return loaded(node, place);
    return formatted("{} = {}", place, bare(operands[2]));
  }

  // The two sides of a guard's `?:` must be in one address space.
  std::string loaded(const Node& load, std::string place) override {
    if (load.guard == nullptr || load.type->is_scalar()) return place;
    return formatted("{}({})", type_name(*load.type), bare(place));
  }

  std::string table_head(const Type& type) override { return "constant " + type_name(type); }

  std::string operation(const Node& node, const std::vector<std::string>& operands) override {
    const Type& first = *(node.operands.empty() ? node.type : node.operands[0]->type);
    switch (family_of(node.op)) {
      case Family::componentwise: return scalars_.arithmetic(node.op, first.scalar, operands);
      case Family::atomic:
        return atomic(node, type_name(*node.type), space_of(*node.operands[0]), operands);
      case Family::barrier: return barrier(node.op);
      case Family::subgroup: return subgroup(node.op, operands);
      case Family::texture: return texture_call(node, operands);
      case Family::derivative: return derivative(node, operands[0]);
      default: break;
    }
    switch (node.op) {
      case Op::call: return call(node, operands);
      case Op::element:
        if (first.is_handle()) return formatted("{}[{}]", operands[0], bare(operands[1]));
        return part(node, operands);
      case Op::member:
      case Op::extract:
      case Op::index: return part(node, operands);
      case Op::array_length: return array_length(node);
      case Op::load_run:
      case Op::store_run: return run_access(node, operands);
      case Op::construct: return types_.composite(*node.type, operands);
      case Op::convert: return scalars_.cast(node.type->scalar, operands[0]);
      case Op::bitcast: return call_of(formatted("as_type<{}>", type_name(*node.type)), operands);
      case Op::builtin_value:
      case Op::stage_input: return stage_.read(node);
      case Op::stage_output: return stage_.write(node, operands[0]);
      case Op::discard: return "metal::discard_fragment()";
      default: fail(ErrorCode::internal, "{} was not lowered for Metal", name_of(node.op));
    }
  }

  void before(const Node& owner) override {
    if (is_unrolled(owner)) line("#pragma unroll");
  }

  const MslOptions& options_;
  Scalars scalars_;
  CppTypes types_;
  Stage stage_;
  MslInterface interface_;
  bool orders_storage_ = false;
  std::vector<Binding> bindings_;
  std::unordered_map<const Node*, std::string> spaces_;
};

}  // namespace

MslSource print(const Module& module, const MslOptions& options) {
  return MslPrinter(module, options).run();
}

}  // namespace weft::msl
