#include "compiler/ir/dump.hpp"

#include "base/format.hpp"
#include "compiler/ir/scalar_ops.hpp"
#include "compiler/ir/texture.hpp"

namespace weft::ir {
namespace {

std::string scalar_text(Scalar scalar, Bits bits) {
  if (scalar == Scalar::boolean) return bits != 0 ? "true" : "false";
  if (is_float(scalar)) return formatted("{}", decode_real(scalar, bits));
  return is_signed(scalar) ? formatted("{}", decode_integer(scalar, bits)) : formatted("{}", bits);
}

std::string leaves_text(const Type& type, const Bits* leaves) {
  if (type.is_scalar()) return scalar_text(type.scalar, *leaves);
  std::string text;
  for (std::uint64_t i = 0; i < type.count; ++i) {
    text += (i == 0 ? "" : ", ") + leaves_text(*type.part(i), leaves);
    leaves += type.part(i)->leaves;
  }
  return text;
}

class Dumper {
 public:
  explicit Dumper(const Module& module) : numbers_(module.node_count()) {
    for (const Global& global : module.globals) {
      text_ += formatted("global {}", declaration(*global.pointer));
      if (global.initializer != nullptr) text_ += " = " + operand(*global.initializer);
      text_ += '\n';
    }
    for (const Function* function : module.functions) {
      text_ += '\n';
      if (function == &module.entry() && module.stage != ShaderStage::compute) {
        text_ += formatted("@{}\n", name_of(module.stage));
      } else if (function == &module.entry()) {
        const auto& [x, y, z] = module.workgroup_size;
        text_ += formatted("@workgroup_size({}, {}, {})\n", x, y, z);
      }
      print(*function);
    }
  }

  const std::string& text() const { return text_; }

 private:
  // Values are numbered in order of appearance, so that a dump does not depend on dead nodes.
  std::string operand(const Node& node) {
    if (node.is_constant()) {
      const bool elided = node.literals.empty() && !node.type->is_scalar();
      const Bits first = node.bits();
      const Bits* leaves = node.literals.empty() ? &first : node.literals.data();
      return formatted("{}({})", name_of(*node.type),
                       elided ? "" : leaves_text(*node.type, leaves));
    }
    if (numbers_[node.id] == 0) numbers_[node.id] = ++count_;
    return formatted("%{}{}{}", node.name, node.name.empty() ? "" : ".", numbers_[node.id]);
  }

  std::string declaration(const Node& node) {
    return formatted("{}: {}", operand(node), name_of(*node.type));
  }

  void print(const Function& function) {
    text_ += formatted("fn {}(", function.name);
    for (const Node* parameter : function.parameters) {
      text_ += (parameter == function.parameters.front() ? "" : ", ") + declaration(*parameter);
    }
    text_ += formatted(") -> {} ", name_of(*function.result));
    print(function.body, "");
    text_ += '\n';
  }

  void print(const Block& block, const std::string& indent) {
    text_ += "{\n";
    for (const Node* node : block) print(*node, indent + "  ");
    text_ += indent + "}";
  }

  static std::string label(const Node& node, std::size_t block) {
    if (node.op == Op::if_) return block == 0 ? "" : "else ";
    if (node.op == Op::loop) return block == 0 ? "" : "continuing ";
    std::string text;
    for (std::size_t i = 0; i + 1 < node.literals.size(); i += 2) {
      if (node.literals[i + 1] != block) continue;
      text += formatted("case {} ", scalar_text(node.operands[0]->type->scalar, node.literals[i]));
    }
    return block + 1 == node.blocks.size() ? text + "default " : text;
  }

  void print(const Node& node, const std::string& indent) {
    text_ += indent;
    if (!node.type->is(Type::Kind::none)) text_ += declaration(node) + " = ";
    text_ += name_of(node.op);
    if (node.op == Op::call) text_ += " " + node.callee->name;
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      text_ += i == 0 ? " " : ", ";
      if (i != 0 && family_of(node.op) == Family::texture) {
        text_ += formatted("{}: ", name_of(static_cast<TextureArgument>(node.literals[i])));
      }
      text_ += operand(*node.operands[i]);
    }
    if (node.op == Op::stage_input || node.op == Op::stage_output) {
      text_ += formatted(" #{}", node.literals[0]);
    }
    if (node.op == Op::member || node.op == Op::extract)
      text_ += formatted(", {}", node.literals[0]);
    if (node.op == Op::builtin_value) {
      text_ += formatted(" {}", name_of(static_cast<BuiltinValue>(node.literals[0])));
    }
    if (node.guard != nullptr) text_ += " when " + operand(*node.guard);
    for (std::size_t i = 0; i < node.blocks.size(); ++i) {
      if (i == 1 && node.op != Op::switch_ && node.blocks[i].empty()) continue;
      text_ += " " + label(node, i);
      print(node.blocks[i], indent);
    }
    text_ += '\n';
  }

  std::string text_;
  std::vector<std::uint32_t> numbers_;
  std::uint32_t count_ = 0;
};

}  // namespace

std::string dump(const Module& module) { return Dumper(module).text(); }

}  // namespace weft::ir
