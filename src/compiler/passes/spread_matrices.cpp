#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/passes/matrix_access.hpp"
#include "compiler/passes/rewrite.hpp"
#include "compiler/passes/subgroup_matrices.hpp"

namespace weft::passes {
namespace {

using namespace ir;
using Names = std::span<const std::string>;

// Without units, the lanes form a grid, and each holds its share of a result with the whole rows
// and columns that this needs: a product then exchanges nothing.
class Spreading {
 public:
  Spreading(Module& module, std::uint32_t lanes, bool has_units, Names unchecked)
      : module_(module),
        has_units_(has_units),
        unchecked_(unchecked),
        down_(1U << std::countr_zero(lanes) / 2),
        across_(lanes / down_) {
    walk(module, [&](const Node& node) {
      if (is_matrix_access(node)) matrices_.emplace(&node, *moved_matrix(node));
      if (node.op == Op::subgroup_matrix_accumulate)
        matrices_.emplace(&node, *node.operands[0]->type);
    });
    for (Function* function : module.functions) {
      function->result = spread(function->result);
      for (Node* parameter : function->parameters) retype(*parameter);
    }
    walk(module, [&](Node& node) {
      retype(node);
      for (Node* operand : node.operands) retype(*operand);
    });
  }

  Node* operator()(Builder& builder, Node& node) const {
    switch (node.op) {
      case Op::subgroup_matrix_load: return load(builder, node);
      case Op::subgroup_matrix_store: store(builder, node); return nullptr;
      case Op::subgroup_matrix_fill:
        return generate(builder, node.type, [&](Term) { return node.operands[0]; });
      case Op::subgroup_matrix_scalar:
        return generate(builder, node.type, [&](Term i) {
          return builder.op(static_cast<Op>(node.literals[0]),
                            {builder.index(node.operands[0], i), node.operands[1]});
        });
      case Op::subgroup_matrix_accumulate:
        return has_units_ ? product_on_units(builder, node) : product(builder, node);
      default: return &node;
    }
  }

 private:
  // Where an element of a lane's array belongs, and whether it does at all.
  struct Position {
    Term row;
    Term column;
    Term is_inside;
  };

  std::uint32_t held_rows(const MatrixType& matrix) const {
    return matrix.use == MatrixUse::right ? matrix.rows : (matrix.rows + down_ - 1) / down_;
  }
  std::uint32_t held_columns(const MatrixType& matrix) const {
    return matrix.use == MatrixUse::left ? matrix.columns
                                         : (matrix.columns + across_ - 1) / across_;
  }

  const Type* spread(const Type* type) {
    if (const auto known = types_.find(type); known != types_.end()) return known->second;
    Types& types = module_.types;
    const Type* result = type;
    if (type->is(Type::Kind::subgroup_matrix)) {
      const MatrixType matrix(*type);
      result = types.array(types.scalar(matrix.scalar),
                           has_units_ ? matrix.rows * matrix.columns / (down_ * across_)
                                      : held_rows(matrix) * held_columns(matrix));
    } else if (type->is(Type::Kind::array)) {
      result = types.array(spread(type->element), type->count);
    } else if (type->is_pointer()) {
      result = types.pointer(type->space, spread(type->element), type->access);
    } else if (std::ranges::any_of(type->members, [&](const Member& one) {
                 return spread(one.type) != one.type;
               })) {
      std::vector<Member> members;
      members.reserve(type->members.size());
      for (const Member& member : type->members)
        members.push_back({member.name, spread(member.type)});
      result = types.structure(type->name, std::move(members));
    }
    return types_[type] = result;
  }

  // A matrix within a constant is zero, and counts as one scalar there.
  void spread_leaves(const Type* type, const Bits*& from, std::vector<Bits>& to) {
    if (type->is(Type::Kind::subgroup_matrix)) {
      to.resize(to.size() + spread(type)->leaves);
      ++from;
    } else if (type->is_scalar()) {
      to.push_back(*from++);
    } else {
      for (std::uint64_t i = 0; i < type->count; ++i) spread_leaves(type->part(i), from, to);
    }
  }

  void retype(Node& node) {
    const Type* before = std::exchange(node.type, spread(node.type));
    if (before == node.type || !node.is_constant() || node.literals.empty()) return;
    const std::vector<Bits> leaves = std::exchange(node.literals, {});
    const Bits* next = leaves.data();
    spread_leaves(before, next, node.literals);
  }

  static Node* generate(Builder& builder, const Type* type,
                        const std::function<Node*(Term)>& part) {
    Node* result = builder.variable(type);
    repeat(builder, static_cast<std::uint32_t>(type->count),
           [&](Term i) { builder.store(builder.element(result, i), part(i)); });
    return builder.load(result);
  }

  // Each element is in the register in which the units take it.
  static Position position_in_fragment(const MatrixType& matrix, Term lane, Term i, Term yes) {
    const auto number = [&](std::int64_t value) { return i.integer(value); };
    const Term line = lane / number(4), member = lane & number(3);
    const bool is_right = matrix.use == MatrixUse::right;
    if (is_half(matrix.scalar) || matrix.use == MatrixUse::result) {
      const Term pair = member * number(2) + (i & number(1));
      return {(is_right ? pair : line) + (i & number(2)) * number(4),
              (is_right ? line : pair) + (i & number(4)) * number(2), yes};
    }
    if (is_right) {
      return {member + (i & number(3)) * number(4), line + (i & number(4)) * number(2), yes};
    }
    return {line + (i & number(1)) * number(8), member + (i & number(6)) * number(2), yes};
  }

  Position position_of(Builder& builder, const MatrixType& matrix, Term i, bool to_store) const {
    const Term lane = scalar_builtin(builder, BuiltinValue::subgroup_invocation_id);
    const auto number = [&](std::int64_t value) { return i.integer(value); };
    if (has_units_) return position_in_fragment(matrix, lane, i, i.with(builder.boolean(true)));
    const Term grid_row = lane / number(across_) & number(down_ - 1);
    const Term grid_column = lane & number(across_ - 1);
    Term row = i / number(held_columns(matrix));
    Term column = i.apply(Op::remainder, number(held_columns(matrix)));
    if (matrix.use != MatrixUse::right) row = row * number(down_) + grid_row;
    if (matrix.use != MatrixUse::left) column = column * number(across_) + grid_column;
    Term is_inside = (row < number(matrix.rows)) & (column < number(matrix.columns));
    if (to_store) {
      // Of the lanes that hold a component, the first stores it.
      is_inside = is_inside & (lane < number(down_ * across_));
      if (matrix.use == MatrixUse::left) is_inside = is_inside & grid_column.equals(number(0));
      if (matrix.use == MatrixUse::right) is_inside = is_inside & grid_row.equals(number(0));
    }
    return {row, column, is_inside};
  }

  void for_each_held(Builder& builder, const Node& node,
                     const std::function<void(Term, const Position&)>& action) const {
    repeat(builder, static_cast<std::uint32_t>(moved_matrix(node)->count), [&](Term i) {
      const Position at =
          position_of(builder, matrices_.at(&node), i, node.op == Op::subgroup_matrix_store);
      Node* test = builder.statement(Op::if_, {at.is_inside});
      builder.inside(test->blocks[0], [&] { action(i, at); });
    });
  }

  Node* load(Builder& builder, const Node& node) const {
    const MatrixType& matrix = matrices_.at(&node);
    const MatrixAccess access(builder, node, matrix);
    Node* result = builder.variable(node.type);
    const auto by_components = [&] {
      for_each_held(builder, node, [&](Term i, const Position& at) {
        builder.store(builder.element(result, i), access.load(at.row, at.column));
      });
    };
    const auto at_once = [&] {
      Node* whole = builder.append(node.op, node.type, node.operands);
      whole->literals = {node.literals[0],
                         (node.literals[0] != 0) != (matrix.use == MatrixUse::right)};
      builder.store(result, whole);
    };
    const Node& array = *node.operands[0];
    if (!has_units_ || !is_half(matrix.scalar) || array.op != Op::global ||
        array.type->space != Space::workgroup) {
      by_components();
    } else if (is_trusted_variable(array, unchecked_)) {
      at_once();
    } else {
      Node* test = builder.statement(Op::if_, {access.is_whole_and_aligned()});
      builder.inside(test->blocks[0], at_once);
      builder.inside(test->blocks[1], by_components);
    }
    return builder.load(result);
  }

  void store(Builder& builder, const Node& node) const {
    const MatrixAccess access(builder, node, matrices_.at(&node));
    for_each_held(builder, node, [&](Term i, const Position& at) {
      access.store(at.row, at.column, builder.index(node.operands[3], i));
    });
  }

  Node* product(Builder& builder, const Node& node) const {
    const MatrixType& left = matrices_.at(&node);
    const Scalar result = node.type->element->scalar;
    const Scalar wide = is_half(result) ? Scalar::f32 : result;
    return generate(builder, node.type, [&](Term i) -> Node* {
      const Term width = i.integer(static_cast<std::int64_t>(node.type->count / held_rows(left)));
      const auto part = [&](std::size_t operand, Term index) {
        return i.with(builder.index(node.operands[operand], index)).as(wide);
      };
      Node* sum = builder.variable(builder.types().scalar(wide), part(2, i));
      repeat(builder, left.columns, [&](Term k) {
        const Term term = part(0, i / width * i.integer(left.columns) + k) *
                          part(1, k * width + i.apply(Op::remainder, width));
        builder.store(sum, term + i.with(builder.load(sum)));
      });
      return i.with(builder.load(sum)).as(result);
    });
  }

  static Node* product_on_units(Builder& builder, Node& node) {
    const Scalar result = node.type->element->scalar;
    if (!is_half(result)) return &node;
    const auto convert = [&](Node* sums, Scalar to) {
      return generate(builder, builder.types().with_scalar(node.type, to),
                      [&](Term i) { return builder.convert(builder.index(sums, i), to); });
    };
    Node* sums = convert(node.operands[2], Scalar::f32);
    return convert(builder.append(node.op, sums->type, {node.operands[0], node.operands[1], sums}),
                   result);
  }

  Module& module_;
  bool has_units_;
  Names unchecked_;
  std::uint32_t down_;
  std::uint32_t across_;
  std::unordered_map<const Type*, const Type*> types_;
  std::unordered_map<const Node*, MatrixType> matrices_;  // what is moved, or the left operand
};

}  // namespace

void spread_matrices(Module& module, std::uint32_t lanes, bool has_units, Names unchecked) {
  Spreading spreading(module, lanes, has_units, unchecked);
  rewrite(module, std::ref(spreading));
}

}  // namespace weft::passes
