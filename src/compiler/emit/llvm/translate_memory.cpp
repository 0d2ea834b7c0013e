#include <limits>

#include "base/format.hpp"
#include "compiler/emit/llvm/atomics.hpp"
#include "compiler/emit/llvm/translator.hpp"

namespace weft::simd {
namespace {

using ir::Op;
using ir::Scalar;
using ir::Space;

constexpr std::uint64_t most_moved_leaves = 1 << 12;

}  // namespace

Address Translator::own_memory(const ir::Type& type) {
  return {.base = Workspace::own(),
          .offset = workspace.reserve(std::min<std::uint64_t>(type.size, 1U << 31) * gang.width),
          .interleaved = true};
}

Translator::Registers Translator::add_cells(Finding& finding, const ir::Type& type) {
  Registers registers{&finding, cells_.count(), type.leaves, flow_.depth()};
  finding.shapes.resize(type.leaves);
  for_each_leaf(type, 0, [&](std::uint64_t, Scalar scalar) {
    cells_.add(scalar, finding.shapes[cells_.count() - registers.first]);
  });
  return registers;
}

Translator::Item Translator::declare(const ir::Node& node, const ir::Type& type,
                                     const ir::Node* initial, Point last_use) {
  Finding& finding = findings_.of(callee_.context, node);
  const bool is_zero = initial == nullptr || (initial->is_constant() && initial->literals.empty());
  Item item;
  if (finding.in_memory || type.leaves > most_register_leaves) {
    item.address = own_memory(type);
    if (is_zero) {
      memory_.clear(item.address, type);
    } else {
      memory_.store(item.address, type, values(*initial), {Gang::boolean(true)});
    }
    return item;
  }
  item.variable = add_cells(finding, type);
  item.variable.last_use = last_use;
  item.cell = item.variable.first;
  std::size_t leaf = 0;
  for_each_leaf(type, 0, [&](std::uint64_t, Scalar scalar) {
    cells_.store(item.cell + leaf, is_zero ? Gang::constant(scalar, 0) : values(*initial)[leaf]);
    ++leaf;
  });
  return item;
}

void Translator::declare_globals() {
  const Operand bindings{{Element::pointer}, "%bindings"};
  std::uint64_t next_binding = 0;
  for (const ir::Global& global : plan_.module.globals) {
    const ir::Type& type = *global.type();
    const Space space = global.space();
    Item& item = items_[global.pointer->id];
    if (space == Space::handle || type.is(ir::Type::Kind::binding_array)) {
      fail(ErrorCode::unsupported, "it uses {}", name_of(type));
    }
    if (space == Space::private_) {
      item = declare(*global.pointer, type, global.initializer,
                     {0, std::numeric_limits<std::uint32_t>::max()});
    } else if (space == Space::workgroup) {
      item.address = {.base = Workspace::scratch(), .offset = workspace.share(type.size)};
    } else {
      const bool reads_only =
          space != Space::storage || global.pointer->type->access == ir::Access::read;
      const bool invariant = reads_only && !plan_.options.aliased;
      item.address = {.base = workspace.invariant_load({Element::pointer}, bindings, next_binding),
                      .invariant = invariant,
                      .settled = invariant,
                      .large = ends_in_runtime_array(type) || type.size >> 31 != 0};
      item.length = workspace.invariant_load({Element::i64}, bindings, next_binding + 8);
      next_binding += 16;
    }
  }
}

// Where a `member` or `element` leads, or where a run starts.
Translator::Item Translator::step(const ir::Node& node) {
  Item item = items_[node.operands[0]->id];
  const ir::Type& whole = *node.operands[0]->type->element;
  if (node.op == Op::member) {
    item.cell += whole.first_leaf_of(node.literals[0]);
    item.address.advance(gang, whole.offset_of(node.literals[0]));
    return item;
  }
  const Value& index = value(*node.operands[1]);
  const ir::Type* run = run_type_of(node);
  const std::uint64_t count = run == nullptr ? 1 : run->count;
  const bool is_inside = index.constant && *index.constant < whole.count / count;
  if (Finding* finding = item.variable.finding) {
    if (!index.constant) findings_.note(finding->in_memory);
    // A constant out of bounds has a guard that is false, or stands in code that never runs.
    if (is_inside) item.cell += whole.first_leaf_of(*index.constant * count);
  } else if (is_inside) {
    item.address.advance(gang, *index.constant * count * whole.stride);
  } else if (!index.constant || whole.is_runtime_array()) {
    const bool is_long =
        whole.is_runtime_array() ? plan_.options.long_arrays : whole.count >> 31 != 0;
    item.address.advance(gang, index, count * whole.stride, is_long);
  }
  return item;
}

Takers Translator::takers_of(const ir::Node& node) {
  return {flow_.mask, node.guard == nullptr ? Gang::boolean(true) : value(*node.guard)};
}

Translator::Values Translator::load(const Item& pointer, const ir::Type& type,
                                    const Takers& takers) {
  const Registers& variable = pointer.variable;
  if (variable.finding == nullptr) return memory_.load(pointer.address, type, takers);
  Values values;
  for_each_leaf(type, 0, [&](std::uint64_t, Scalar scalar) {
    const std::size_t cell = pointer.cell + values.size();
    const Value zero = Gang::constant(scalar, 0);
    const bool is_inside = cell < variable.first + variable.count;
    values.push_back(is_inside ? gang.choose(takers.guard, cells_.load(cell), zero) : zero);
  });
  return values;
}

void Translator::store(const Item& pointer, const ir::Type& type, const Values& values,
                       const Takers& takers) {
  const Registers& variable = pointer.variable;
  if (variable.finding == nullptr) return memory_.store(pointer.address, type, values, takers);
  if (takers.guard.is(0) || pointer.cell + values.size() > variable.first + variable.count) return;
  const Value changes = flow_.must_blend(variable.depth, variable.last_use)
                            ? gang.both(takers.mask, takers.guard)
                            : takers.guard;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t cell = pointer.cell + i;
    cells_.store(cell,
                 changes.is(1) ? values[i] : gang.choose(changes, values[i], cells_.load(cell)));
  }
}

void Translator::access(const ir::Node& node) {
  Item& result = items_[node.id];
  if (node.op == Op::variable) {
    result = declare(node, *node.type->element, node.operands.empty() ? nullptr : node.operands[0],
                     at(plan_.survey.place(node).last_use));
    return;
  }
  if (node.op == Op::member || node.op == Op::element) {
    result = step(node);
    return;
  }
  const Item pointer = run_type_of(node) != nullptr ? step(node) : items_[node.operands[0]->id];
  if (node.op == Op::array_length) {
    Operand length = pointer.length;
    if (node.type->scalar == Scalar::u32) {
      length = workspace.invariant(length.form, formatted("call i64 @llvm.umin({}, i64 {})",
                                                          length.typed(), ~std::uint32_t{0}));
      length = workspace.invariant({Element::i32}, formatted("trunc {} to i32", length.typed()));
    }
    result.values = {Gang::uniform(node.type->scalar, length)};
    return;
  }
  // One thread runs a whole workgroup.
  const bool contended = node.operands[0]->type->space == Space::storage;
  if (node.op == Op::load || node.op == Op::load_run ||
      (node.op == Op::atomic_load && !contended)) {
    if (node.type->leaves > most_moved_leaves) {
      fail(ErrorCode::unsupported, "it loads a value of over {} scalars", most_moved_leaves);
    }
    result.values = load(pointer, *node.type, takers_of(node));
  } else if (node.op == Op::store || node.op == Op::store_run ||
             (node.op == Op::atomic_store && !contended)) {
    const ir::Node& stored = *node.operands.back();
    store(pointer, *stored.type, values(stored), takers_of(node));
  } else if (family_of(node.op) == ir::Family::atomic) {
    result.values = atomic_operation(gang, workspace, node, pointer.address,
                                     scalars(std::span(node.operands).subspan(1)), takers_of(node),
                                     contended, plan_.survey.place(node).is_used);
  } else {
    fail(ErrorCode::unsupported, "it uses {}", name_of(node.op));
  }
}

}  // namespace weft::simd
