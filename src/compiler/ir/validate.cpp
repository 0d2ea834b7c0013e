#include "compiler/ir/validate.hpp"

#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "compiler/ir/overload.hpp"
#include "compiler/ir/texture.hpp"
#include "compiler/ir/tiles.hpp"

namespace weft::ir {
namespace {

bool is_boolean(const Node* node) {
  return node->type->is_scalar() && node->type->scalar == Scalar::boolean;
}

bool is_index(const Node* node) {
  return node->type->is_scalar() && is_integer(node->type->scalar);
}

bool is_numbers(const Type* type) { return type->is_scalar() || type->is_vector(); }

bool is_indexable(const Type* type) {
  return type->is_vector() || type->is_matrix() || type->is(Type::Kind::array);
}

bool is_composite(const Type* type) {
  return is_indexable(type) || type->is(Type::Kind::structure);
}

// The ways in which a statement can end, other than by returning.
struct Exits {
  bool next = false;
  bool breaks = false;
  bool continues = false;

  void include(Exits other) {
    next |= other.next;
    breaks |= other.breaks;
    continues |= other.continues;
  }
};

// The jumps that are allowed at some place.
struct Targets {
  bool breaks = false;
  bool continues = false;
};

class Validator {
 public:
  explicit Validator(const Module& module)
      : module_(module), visible_(module.node_count()), placed_(module.node_count()) {}

  void run() {
    if (module_.functions.empty()) fail(ErrorCode::internal, "invalid IR: no entry point");
    for (const Global& global : module_.globals) {
      const Node& node = *global.pointer;
      require(node.op == Op::global && node.type->is_pointer(), node, "is not a global pointer");
      const Node* initial = global.initializer;
      require(initial == nullptr || (initial->is_constant() && initial->type == global.type()),
              node, "has a wrong initializer");
      visible_[node.id] = true;
    }
    for (const Function* function : module_.functions) check(*function);
    if (!module_.entry().parameters.empty() || !module_.entry().result->is(Type::Kind::none)) {
      fail(ErrorCode::internal, "invalid IR: the entry point has parameters or a result");
    }
  }

 private:
  void require(bool holds, const Node& node, std::string_view problem) const {
    if (holds) return;
    fail(ErrorCode::internal, "invalid IR: %{} ({}, from {}:{}:{}) {}", node.id, name_of(node.op),
         module_.source.file, node.location.line, node.location.column, problem);
  }

  void check(const Function& function) {
    function_ = &function;
    for (const Node* parameter : function.parameters) {
      require(parameter->op == Op::parameter, *parameter, "is not a parameter");
      visible_[parameter->id] = true;
    }
    if (check(function.body, {}).next && !function.result->is(Type::Kind::none)) {
      fail(ErrorCode::internal, "invalid IR: {} can end without a result", function.name);
    }
    for (const Node* parameter : function.parameters) visible_[parameter->id] = false;
    defined_.insert(&function);
  }

  Exits check(const Block& block, Targets targets) {
    Exits exits{.next = true};
    for (const Node* node : block) {
      require(!placed_[node->id], *node, "stands in two places");
      require(!is_jump(node->op) || node == block.back(), *node, "is not last in its block");
      placed_[node->id] = true;
      check_operands(*node);
      require(has_right_types(*node), *node, "has wrong operands or a wrong type");
      const Exits own = check_control(*node, targets);
      if (exits.next) {
        exits.next = false;
        exits.include(own);
      }
      visible_[node->id] = true;
    }
    for (const Node* node : block) visible_[node->id] = false;
    return exits;
  }

  void check_operands(const Node& node) const {
    const auto check_one = [&](const Node* operand) {
      require(operand != nullptr, node, "has a null operand");
      require(operand->is_constant() || visible_[operand->id], node, "uses a value out of scope");
      require(!is_abstract(operand->type->scalar), node, "has an abstract operand");
      require(!operand->is_constant() || operand->literals.empty() ||
                  operand->literals.size() == operand->type->leaves,
              node, "has a constant of the wrong length");
    };
    for (const Node* operand : node.operands) check_one(operand);
    if (node.guard == nullptr) return;
    check_one(node.guard);
    require(is_boolean(node.guard) && accesses_memory(node.op), node, "has a wrong guard");
  }

  Exits check_control(const Node& node, Targets targets) {
    Exits exits;
    switch (node.op) {
      case Op::if_:
        for (const Block& block : node.blocks) exits.include(check(block, targets));
        return exits;
      case Op::switch_:
        for (const Block& block : node.blocks)
          exits.include(check(block, {true, targets.continues}));
        return {.next = exits.next || exits.breaks, .continues = exits.continues};
      case Op::loop: {
        const Exits body = check(node.blocks[0], {true, true});
        const Exits continuing = check(node.blocks[1], {true, false});
        return {.next = body.breaks || ((body.next || body.continues) && continuing.breaks)};
      }
      case Op::break_:
        require(targets.breaks, node, "has nothing to leave");
        return {.breaks = true};
      case Op::continue_:
        require(targets.continues, node, "is not in a loop's body");
        return {.continues = true};
      default: return {.next = node.op != Op::return_};
    }
  }

  bool has_right_types(const Node& node) const {
    switch (family_of(node.op)) {
      case Family::value: return false;
      case Family::control: return control_fits(node);
      case Family::memory: return node.blocks.empty() && memory_fits(node);
      case Family::composite: return node.blocks.empty() && composite_fits(node);
      case Family::texture: return texture_call_fits(const_cast<Types&>(module_.types), node);
      case Family::stage: return stage_fits(node);
      default: break;
    }
    std::vector<const Type*> given;
    given.reserve(node.operands.size());
    for (const Node* operand : node.operands) given.push_back(operand->type);
    // Matching can intern a type, which changes nothing that the module means.
    const auto overload = match_overload(const_cast<Types&>(module_.types), node.op, given);
    return overload && overload->parameters == given && overload->result == node.type;
  }

  bool stage_fits(const Node& node) const {
    if (node.op == Op::discard) return module_.stage == ShaderStage::fragment;
    const bool reads = node.op == Op::stage_input;
    const std::vector<StageVariable>& variables = reads ? module_.inputs : module_.outputs;
    return node.operands.size() == (reads ? 0 : 1) && node.literals.size() == 1 &&
           node.literals[0] < variables.size() &&
           variables[node.literals[0]].type == name_of(*(reads ? node : *node.operands[0]).type);
  }

  static bool cases_fit(const Node& node) {
    std::set<Bits> values;
    for (std::size_t i = 0; i + 1 < node.literals.size(); i += 2) {
      if (!values.insert(node.literals[i]).second) return false;
      if (node.literals[i + 1] >= node.blocks.size()) return false;
    }
    return !node.blocks.empty() && node.literals.size() % 2 == 0;
  }

  bool control_fits(const Node& node) const {
    const std::vector<Node*>& in = node.operands;
    switch (node.op) {
      case Op::if_: return in.size() == 1 && is_boolean(in[0]) && node.blocks.size() == 2;
      case Op::loop: return in.empty() && node.blocks.size() == 2;
      case Op::switch_: return in.size() == 1 && is_index(in[0]) && cases_fit(node);
      case Op::return_:
        return in.empty() ? function_->result->is(Type::Kind::none)
                          : in.size() == 1 && in[0]->type == function_->result;
      case Op::print: return true;
      case Op::assert_: return !in.empty() && is_boolean(in[0]);
      case Op::call:
        return defined_.contains(node.callee) && node.type == node.callee->result &&
               std::ranges::equal(in, node.callee->parameters, {}, &Node::type, &Node::type);
      default: return in.empty();
    }
  }

  static bool run_fits(const Type* target, const Node* index, const Type* run) {
    return target->is(Type::Kind::array) && target->element->is_scalar() && is_index(index) &&
           run->is(Type::Kind::array) && run->element == target->element && run->count != 0;
  }

  static bool tile_fits(const Node& node) {
    const std::vector<Node*>& in = node.operands;
    if (accesses_memory(node.op)) {
      return in.size() == (node.op == Op::subgroup_matrix_load ? 3 : 4) && !node.literals.empty() &&
             in[0]->type->is_pointer() && in[0]->type->element->is(Type::Kind::array) &&
             is_index(in[1]) && is_index(in[2]);
    }
    switch (node.op) {
      case Op::subgroup_matrix_fill:
        return in.size() == 1 && in[0]->type->scalar == node.type->scalar;
      case Op::subgroup_matrix_accumulate: return in.size() == 3 && in[2]->type == node.type;
      case Op::subgroup_matrix_scalar: return in.size() == 2 && in[0]->type == node.type;
      case Op::workgroup_matrix_wait: return in.size() == 1 && in[0]->type == node.type;
      default: return in.empty();
    }
  }

  static bool memory_fits(const Node& node) {
    const std::vector<Node*>& in = node.operands;
    if (is_tile_op(node.op)) return tile_fits(node);
    if (node.op == Op::variable) {
      return node.type->is_pointer() && node.type->space == Space::function &&
             (in.empty() || (in.size() == 1 && in[0]->type == node.type->element));
    }
    if (in.empty() || !in[0]->type->is_pointer()) return false;
    const Type* target = in[0]->type->element;
    const bool writable = in[0]->type->access != Access::read;
    const auto points_at = [&](const Type* part) {
      return node.type->is_pointer() && node.type->element == part &&
             node.type->space == in[0]->type->space && node.type->access == in[0]->type->access;
    };
    switch (node.op) {
      case Op::member:
        return node.literals.size() == 1 && node.literals[0] < target->members.size() &&
               points_at(target->part(node.literals[0]));
      case Op::element:
        return in.size() == 2 && (is_indexable(target) || target->is(Type::Kind::binding_array)) &&
               is_index(in[1]) && points_at(target->element);
      case Op::load: return node.type == target;
      case Op::store: return in.size() == 2 && writable && in[1]->type == target;
      case Op::array_length:
        return target->is_runtime_array() && is_index(&node) &&
               (node.type->scalar == Scalar::u32 || node.type->scalar == Scalar::u64);
      case Op::load_run: return in.size() == 2 && run_fits(target, in[1], node.type);
      default: return in.size() == 3 && writable && run_fits(target, in[1], in[2]->type);
    }
  }

  static bool composite_fits(const Node& node) {
    const std::vector<Node*>& in = node.operands;
    const Type* type = node.type;
    if (node.op == Op::builtin_value) return !node.literals.empty() && is_numbers(type);
    if (node.op == Op::construct) {
      for (std::size_t i = 0; i < in.size() && i < type->count; ++i) {
        if (in[i]->type != type->part(i)) return false;
      }
      return is_composite(type) && in.size() == type->count;
    }
    if (in.size() != (node.op == Op::index ? 2 : 1)) return false;
    const Type* from = in[0]->type;
    switch (node.op) {
      case Op::extract:
        return is_composite(from) && node.literals.size() == 1 && node.literals[0] < from->count &&
               type == from->part(node.literals[0]);
      case Op::index: return is_indexable(from) && is_index(in[1]) && type == from->element;
      case Op::convert:
        return is_numbers(from) && is_numbers(type) && from->width() == type->width();
      default:
        return is_numbers(from) && is_numbers(type) &&
               from->width() * bit_width(from->scalar) == type->width() * bit_width(type->scalar);
    }
  }

  const Module& module_;
  const Function* function_ = nullptr;
  std::set<const Function*> defined_;
  std::vector<bool> visible_;
  std::vector<bool> placed_;
};

}  // namespace

void validate(const Module& module) { Validator(module).run(); }

}  // namespace weft::ir
