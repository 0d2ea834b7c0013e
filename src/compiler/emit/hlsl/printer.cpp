#include "compiler/emit/hlsl/printer.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/format.hpp"
#include "compiler/emit/c/printer.hpp"
#include "compiler/emit/hlsl/atomics.hpp"
#include "compiler/emit/hlsl/bindings.hpp"
#include "compiler/emit/hlsl/floats.hpp"
#include "compiler/emit/hlsl/scalars.hpp"
#include "compiler/emit/hlsl/types.hpp"
#include "compiler/ir/tiles.hpp"

namespace weft::emit {
namespace {

using namespace ir;
using Form = WordVariable::Form;

// In the order of `BuiltinValue`.
constexpr std::array<std::string_view, 4> semantics = {"SV_GroupThreadID", "SV_GroupIndex",
                                                       "SV_DispatchThreadID", "SV_GroupID"};

// A root descriptor has no bounds, so such code must not run ahead of its condition.
bool may_read_buffers(const Block& block) {
  return std::ranges::any_of(block, [](const Node* node) {
    return node->op == Op::call ||
           (accesses_memory(node->op) && node->operands[0]->type->space >= Space::uniform) ||
           std::ranges::any_of(node->blocks, may_read_buffers);
  });
}

bool may_branch(const Block& block) {
  return std::ranges::any_of(block, [](const Node* node) {
    return node->guard != nullptr || node->op == Op::if_ || node->op == Op::switch_;
  });
}

// Such as " // params.scale", since a word's address does not say which member it is.
std::string member_comment(const Node* pointer) {
  std::string path;
  bool has_member = false;
  for (; pointer->op == Op::member || pointer->op == Op::element; pointer = pointer->operands[0]) {
    const Type& whole = *pointer->operands[0]->type->element;
    has_member |= pointer->op == Op::member;
    path.insert(0,
                pointer->op == Op::member ? "." + whole.members[pointer->literals[0]].name : "[]");
  }
  return has_member ? formatted("  // {}{}", pointer->name, path) : "";
}

class HlslPrinter final : Printer {
 public:
  HlslPrinter(const Module& module, const HlslOptions& options, const FlatVariables& flat)
      : Printer(module, {.has_goto = false, .line_directives = false}),
        floats_(options),
        flat_(flat),
        types_(names_),
        entry_(names_.claim(module.entry().name)),
        bindings_(declare_bindings(module, options, names_)),
        words_(bindings_.variables) {}

  HlslSource run(std::size_t library_functions) {
    for (const Global& global : module_.globals) {
      if (!global.is_binding()) declare_global(global);
    }
    const std::vector<BuiltinValue> inputs = declare_inputs();
    for (std::size_t i = 0; i < module_.functions.size(); ++i) {
      in_library_ = i < library_functions;
      line("");
      i + 1 < module_.functions.size() ? print_function(*module_.functions[i])
                                       : print_entry(inputs);
    }
    return {types_.declarations() + bindings_.declarations + code_, entry_, bindings_.arguments,
            bindings_.slots};
  }

 private:
  // Gives what stands for `root` in its declaration, such as `float tile_[64]`.
  std::string declare(const Node& root, const std::string& name) {
    const Type& type = *root.type->element;
    define(root, name);
    if (!flat_.contains(root)) return formatted("{} {}", type_name(type), name);
    const Form form = root.type->space == Space::workgroup ? Form::shared : Form::array;
    return declaration_of(words_[&root] = word_array(form, name, type), type);
  }

  void declare_global(const Global& global) {
    const Node& root = *global.pointer;
    const std::string declared = declare(root, names_.claim(root.name));
    if (global.space() == Space::workgroup) return line(formatted("groupshared {};", declared));
    const Node* initial = global.initializer;
    const std::string value = flat_.contains(root)
                                  ? initializer_of(words_.at(&root), *global.type(), initial)
                              : initial != nullptr ? text_of(*initial)
                                                   : zero(*global.type());
    bool is_changed = false;
    walk(module_, [&](const Node& node) {
      const auto leads_here = [&](Node* operand) { return root_of(operand) == &root; };
      is_changed |= (writes_memory(node.op) || node.op == Op::call) &&
                    std::ranges::any_of(node.operands, leads_here);
    });
    line(formatted("static {}{} = {};", is_changed ? "" : "const ", declared, bare(value)));
  }

  static std::string declaration_of_input(BuiltinValue input, std::string_view prefix = "") {
    return formatted("{} {}{}", input == BuiltinValue::local_invocation_index ? "uint" : "uint3",
                     prefix, name_of(input));
  }

  // Any function may read them, so the entry point copies them to static variables.
  std::vector<BuiltinValue> declare_inputs() {
    std::set<BuiltinValue> inputs;
    walk(module_, [&](const Node& node) {
      if (node.op == Op::builtin_value) inputs.insert(static_cast<BuiltinValue>(node.literals[0]));
    });
    inputs.erase(BuiltinValue::num_workgroups);
    for (const BuiltinValue input : inputs)
      line(formatted("static {};", declaration_of_input(input)));
    return {inputs.begin(), inputs.end()};
  }

  void print_function(const Function& function) {
    std::vector<std::string> parameters;
    for (const Node* parameter : function.parameters) {
      const std::string name = identifier(*parameter);
      define(*parameter, name);
      parameters.push_back(parameter->type->is_pointer()
                               ? "inout " + declare(*parameter, name)
                               : formatted("{} {}", type_name(*parameter->type), name));
    }
    const std::string& name = functions_[&function] = names_.claim(function.name);
    open(formatted("{} {}", type_name(*function.result), call_of(name, parameters)));
    print(function.body);
    // FXC does not see that every path has returned.
    if (!function.result->is(Type::Kind::none) && function.body.back()->op != Op::return_) {
      line(formatted("return {};", zero(*function.result)));
    }
    close();
  }

  void print_entry(const std::vector<BuiltinValue>& inputs) {
    std::vector<std::string> parameters;
    parameters.reserve(inputs.size());
    for (const BuiltinValue input : inputs) {
      parameters.push_back(formatted("{} : {}", declaration_of_input(input, "given_"),
                                     semantics.at(static_cast<std::size_t>(input))));
    }
    const auto [x, y, z] = module_.workgroup_size;
    line(formatted("[numthreads({}, {}, {})]", x, y, z));
    open("void " + call_of(entry_, parameters));
    for (const BuiltinValue input : inputs) line(formatted("{0} = given_{0};", name_of(input)));
    print(module_.entry().body);
    close();
  }

  WordPlace place_of(const Node& pointer) {
    if (pointer.op != Op::member && pointer.op != Op::element)
      return WordPlace(words_.at(&pointer));
    WordPlace place = place_of(*pointer.operands[0]);
    const Type& whole = *pointer.operands[0]->type->element;
    if (pointer.op == Op::member) {
      place.advance(whole.offset_of(pointer.literals[0]));
    } else if (const Node& index = *pointer.operands[1]; index.is_constant()) {
      place.advance(static_cast<std::uint32_t>(whole.stride * index.bits()));
    } else {
      place.advance(whole.stride, hlsl_conversion(index.type->scalar, Scalar::u32, text_of(index)));
    }
    return place;
  }

  // `?:` evaluates both of its sides, so a guard is a branch.
  void print_guarded(const Node& access, std::vector<std::string> lines, bool has_scope = false) {
    const std::string comment = member_comment(access.operands[0]);
    const std::string head =
        access.guard == nullptr ? "" : formatted("[branch] if ({})", bare(text_of(*access.guard)));
    const bool has_braces = has_scope || (!head.empty() && lines.size() > 1);
    if (!has_braces && !head.empty()) lines[0].insert(0, head + " ");
    lines.back() += comment;
    if (has_braces) open(head);
    for (const std::string& text : lines) line(text);
    if (has_braces) close();
  }

  std::string declare_result(const Node& node, const Type& type) {
    const std::string name = identifier(node);
    define(node, name);
    line(formatted("{} {} = {};", type_name(type), name, bare(zero(type))));
    return name;
  }

  void print_load(const Node& node) {
    const std::string value(bare(place_of(*node.operands[0]).load(*node.type)));
    if (node.guard != nullptr) {
      return print_guarded(node, {formatted("{} = {};", declare_result(node, *node.type), value)});
    }
    define(node, identifier(node));
    print_guarded(node,
                  {formatted("const {} {} = {};", type_name(*node.type), text_of(node), value)});
  }

  void print_atomic(const Node& node) {
    Operands values;
    for (const Node* value : std::span(node.operands).subspan(1)) values.push_back(text_of(*value));
    const std::string result = node.op == Op::atomic_store ? "" : declare_result(node, *node.type);
    const bool compares = node.op == Op::atomic_compare_exchange;
    const std::string old = compares ? result + types_.selector(*node.type, 0) : result;
    std::vector<std::string> lines = hlsl_atomic(node, place_of(*node.operands[0]), values, old);
    if (compares) {
      const Scalar scalar = node.operands[1]->type->scalar;
      lines.push_back(formatted("{}{} = {} == {};", result, types_.selector(*node.type, 1),
                                hlsl_bitcast(scalar, Scalar::u32, old),
                                hlsl_bitcast(scalar, Scalar::u32, values[0])));
    }
    print_guarded(node, std::move(lines), true);
  }

  bool print_instead(const Node& node) override {
    if (node.op == Op::variable && flat_.contains(node)) {
      const std::string declared = declare(node, identifier(node));
      line(formatted("{} = {};", declared,
                     initializer_of(words_.at(&node), *node.type->element, nullptr)));
      return true;
    }
    const bool is_step = node.op == Op::member || node.op == Op::element;
    if (!is_step && !accesses_memory(node.op)) return false;
    if (!flat_.contains(*root_of(node.operands[0]))) return false;
    if (node.op == Op::load) print_load(node);
    if (family_of(node.op) == Family::atomic) print_atomic(node);
    if (node.op == Op::store) {
      const Node& value = *node.operands[1];
      print_guarded(node, place_of(*node.operands[0]).store(*value.type, text_of(value)));
    }
    return true;
  }

  std::string type_name(const Type& type) override { return types_.name(type); }

  std::string zero(const Type& type) override {
    return type.is_scalar() ? floats_.constant(type.scalar, 0) : types_.constant(type, nullptr);
  }

  std::string constant(const Node& node) override {
    if (node.literals.empty()) return zero(*node.type);
    return node.type->is_scalar() ? floats_.constant(node.type->scalar, node.bits())
                                  : types_.constant(*node.type, node.literals.data());
  }

  std::string operation(const Node& node, const Operands& operands) override {
    const Type& first = *(node.operands.empty() ? node.type : node.operands[0]->type);
    if (family_of(node.op) == Family::componentwise) {
      return floats_.arithmetic(node, operands, in_library_);
    }
    switch (node.op) {
      case Op::call: return call_of(functions_.at(node.callee), operands);
      case Op::member: return operands[0] + types_.selector(*first.element, node.literals[0]);
      case Op::element:
        return operands[0] + types_.selector(*first.element, node.operands[1]->bits());
      case Op::extract: return operands[0] + types_.selector(first, node.literals[0]);
      case Op::array_length:
        return hlsl_conversion(Scalar::u32, node.type->scalar,
                               words_.at(root_of(node.operands[0])).length);
      case Op::construct: return types_.composite(*node.type, operands);
      case Op::convert: return hlsl_conversion(first.scalar, node.type->scalar, operands[0]);
      case Op::bitcast: return hlsl_bitcast(first.scalar, node.type->scalar, operands[0]);
      case Op::workgroup_barrier: return "GroupMemoryBarrierWithGroupSync()";
      case Op::storage_barrier:
      case Op::texture_barrier: return "DeviceMemoryBarrierWithGroupSync()";
      case Op::builtin_value: {
        const auto input = static_cast<BuiltinValue>(node.literals[0]);
        return input == BuiltinValue::num_workgroups ? bindings_.grid : std::string(name_of(input));
      }
      default: fail(ErrorCode::internal, "{} was not lowered for HLSL", name_of(node.op));
    }
  }

  // FXC spends long on finding out whether it can unroll a loop.
  void before(const Node& owner) override {
    if (owner.op == Op::loop) {
      if (!is_unrolled(owner)) line("[loop]");
    } else if (std::ranges::any_of(owner.blocks, may_read_buffers)) {
      line("[branch]");
      if (owner.op != Op::if_ || std::ranges::none_of(owner.blocks, may_branch)) return;
      condition_ = text_of(*owner.operands[0]);
      define(*owner.operands[0], call_of("branch_on", {condition_}));
    }
  }

  void enter(const Node& owner, std::size_t /*block*/) override {
    if (!condition_.empty()) define(*owner.operands[0], std::exchange(condition_, {}));
  }

  HlslFloats floats_;
  const FlatVariables& flat_;
  HlslTypes types_;
  std::string entry_;
  HlslBindings bindings_;
  std::unordered_map<const Node*, WordVariable>& words_;
  std::unordered_map<const Function*, std::string> functions_;
  std::string condition_;  // Of the `if` whose head is being printed, without `branch_on`.
  bool in_library_ = false;
};

}  // namespace

HlslSource print_hlsl(const Module& module, const HlslOptions& options, const FlatVariables& flat,
                      std::size_t library_functions) {
  return HlslPrinter(module, options, flat).run(library_functions);
}

}  // namespace weft::emit
