#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/format.hpp"
#include "compiler/passes/matrix_access.hpp"
#include "compiler/passes/rewrite.hpp"
#include "compiler/passes/tiles.hpp"

namespace weft::passes {
namespace {

using namespace ir;
using Holding = TileTarget::Holding;
using Names = std::span<const std::string>;

// What a module does with subgroup matrices.
struct Survey {
  explicit Survey(const Module& module) {
    for (const Function* function : module.functions) {
      for (const Node* parameter : function->parameters) note(parameter->type);
    }
    walk(module, [&](const Node& node) {
      note(node.type);
      for (const Node* operand : node.operands) note(operand->type);
      if (is_subgroup_matrix_op(node.op)) operations.push_back(&node);
      orders_memory |= family_of(node.op) == Family::atomic || node.op == Op::storage_barrier ||
                       node.op == Op::texture_barrier;
    });
  }

  void note(const Type* type) {
    if (type->is_scalar() || !seen.insert(type).second) return;
    if (type->is(Type::Kind::subgroup_matrix)) matrices.emplace_back(*type);
    if (type->element != nullptr) note(type->element);
    for (const Member& member : type->members) note(member.type);
  }

  std::set<const Type*> seen;
  std::vector<MatrixType> matrices;
  std::vector<const Node*> operations;
  bool orders_memory = false;
};

bool fits(const MatrixShape& shape, const MatrixType& matrix) {
  const DType component = matrix.use == MatrixUse::result ? shape.result : shape.operand;
  return static_cast<DType>(matrix.scalar) == component &&
         matrix.rows == (matrix.use == MatrixUse::right ? shape.depth : shape.rows) &&
         matrix.columns == (matrix.use == MatrixUse::left ? shape.depth : shape.columns);
}

// A type has one layout in a module, so the units take all of it or none.
bool units_take(const Survey& survey, const TileTarget& target) {
  const auto any_shape = [&](const auto& test) {
    return std::ranges::any_of(target.units.shapes, test);
  };
  const bool opaque = target.holding == Holding::opaque;
  for (const MatrixType& matrix : survey.matrices) {
    if (!any_shape([&](const MatrixShape& shape) { return fits(shape, matrix); })) return false;
  }
  for (const Node* node : survey.operations) {
    if (opaque && node->op == Op::subgroup_matrix_scalar && node->type->scalar == Scalar::bf16) {
      return false;
    }
    const auto fits_all = [&](const MatrixShape& shape) {
      return std::ranges::all_of(
          node->operands, [&](const Node* in) { return fits(shape, MatrixType(*in->type)); });
    };
    if (node->op == Op::subgroup_matrix_accumulate && !any_shape(fits_all)) return false;
  }
  // Opaque matrices bring Vulkan's memory model, for which only workgroup barriers are written.
  return !(opaque && survey.orders_memory);
}

bool is_access(const Node& node) {
  return node.op == Op::subgroup_matrix_load || node.op == Op::subgroup_matrix_store;
}

// Keeps opaque matrices. One that is out of bounds or not aligned passes through workgroup memory,
// where each subgroup has a slot.
class Staging {
 public:
  Staging(Module& module, const TileTarget& target, Names unchecked)
      : module_(module), target_(target), unchecked_(unchecked) {}

  // False, with nothing changed, if there is no room.
  bool reserve(const Survey& survey) {
    for (const Node* node : survey.operations) {
      if (!is_access(*node) || is_trusted_variable(*node->operands[0], unchecked_)) continue;
      const MatrixType matrix(*moved_matrix(*node));
      Slots& slots = slots_[matrix.scalar];
      slots.size = std::max(slots.size, matrix.rows * matrix.columns);
    }
    std::vector<Global> added;
    std::uint64_t bytes = workgroup_bytes(module_);
    for (auto& [scalar, slots] : slots_) {
      const Type* array = module_.types.array(module_.types.scalar(scalar),
                                              module_.invocations() / target_.lanes * slots.size);
      slots.array = module_.new_node(Op::global, module_.types.pointer(Space::workgroup, array));
      slots.array->name = "staged_matrices";
      added.push_back({slots.array});
      bytes += workgroup_bytes(*array);
    }
    if (bytes > target_.workgroup_bytes) return false;
    module_.globals.insert(module_.globals.begin(), added.begin(), added.end());
    return true;
  }

  Node* operator()(Builder& builder, Node& node) const {
    if (!is_access(node) || is_trusted_variable(*node.operands[0], unchecked_)) return &node;
    if (node.operands[0]->op != Op::global) return staged(builder, node);
    const bool loads = node.op == Op::subgroup_matrix_load;
    const MatrixAccess access(builder, node, MatrixType(*moved_matrix(node)));
    Node* result = loads ? builder.variable(node.type) : nullptr;
    Node* test = builder.statement(Op::if_, {access.is_whole_and_aligned()});
    builder.inside(test->blocks[0], [&] {
      Node* direct = builder.append(node.op, node.type, node.operands);
      direct->literals = node.literals;
      if (loads) builder.store(result, direct);
    });
    builder.inside(test->blocks[1], [&] {
      Node* matrix = staged(builder, node);
      if (loads) builder.store(result, matrix);
    });
    return loads ? builder.load(result) : nullptr;
  }

 private:
  struct Slots {
    std::uint32_t size = 0;
    Node* array = nullptr;
  };

  Node* staged(Builder& builder, const Node& node) const {
    const bool loads = node.op == Op::subgroup_matrix_load;
    const MatrixType matrix(*moved_matrix(node));
    const MatrixAccess access(builder, node, matrix);
    const Slots& slots = slots_.at(matrix.scalar);
    const Term lane = scalar_builtin(builder, BuiltinValue::subgroup_invocation_id);
    const Term slot = scalar_builtin(builder, BuiltinValue::subgroup_id) * lane.integer(slots.size);
    const Term columns = lane.integer(matrix.columns);
    const auto copy = [&](Node* index) {
      const Term i = lane.with(index);
      Node* place = builder.element(slots.array, slot + i);
      if (loads) builder.store(place, access.load(i / columns, i.apply(Op::remainder, columns)));
      if (!loads) access.store(i / columns, i.apply(Op::remainder, columns), builder.load(place));
    };
    std::vector<Node*> operands{slots.array, slot, columns};
    if (!loads) operands.push_back(node.operands[3]);
    if (loads) build_loop(builder, lane, matrix.rows * matrix.columns, target_.lanes, copy);
    Node* moved = builder.append(node.op, node.type, std::move(operands));
    moved->literals = {0, 1};
    if (!loads) build_loop(builder, lane, matrix.rows * matrix.columns, target_.lanes, copy);
    return loads ? moved : nullptr;
  }

  Module& module_;
  const TileTarget& target_;
  Names unchecked_;
  std::map<Scalar, Slots> slots_;
};

// Turns each matrix into an array in every lane. Without units, the lanes form a grid, and each
// holds its share of a result with the whole rows and columns that this needs: a product then
// exchanges nothing.
class Spreading {
 public:
  Spreading(Module& module, std::uint32_t lanes, bool has_units, Names unchecked)
      : module_(module),
        has_units_(has_units),
        unchecked_(unchecked),
        down_(1U << std::countr_zero(lanes) / 2),
        across_(lanes / down_) {
    walk(module, [&](const Node& node) {
      if (is_access(node)) matrices_.emplace(&node, *moved_matrix(node));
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

void expand_subgroup_matrices(Module& module, const TileTarget& target, Names unchecked) {
  const Survey survey(module);
  if (survey.matrices.empty()) return;
  if (module.workgroup_size[0] % target.lanes != 0) {
    fail_at(
        module.source, module.entry().location,
        formatted("with subgroup matrices, the workgroup's width must be a multiple of {}, not {}",
                  target.lanes, module.workgroup_size[0]),
        ErrorCode::invalid_argument);
  }
  const bool has_units = units_take(survey, target);
  const bool opaque = target.holding == Holding::opaque;
  if (Staging staging(module, target, unchecked); has_units && opaque && staging.reserve(survey)) {
    return rewrite(module, std::ref(staging));
  }
  Spreading spreading(module, target.lanes, has_units && !opaque, unchecked);
  rewrite(module, std::ref(spreading));
}

}  // namespace weft::passes
