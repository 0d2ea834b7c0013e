#include <algorithm>
#include <unordered_map>

#include "base/format.hpp"
#include "compiler/ir/term.hpp"
#include "compiler/ir/tiles.hpp"
#include "compiler/passes/check_texture.hpp"
#include "compiler/passes/index_bound.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/ranges.hpp"
#include "compiler/passes/rewrite.hpp"
#include "compiler/passes/tiles.hpp"

namespace weft::passes {
namespace {

using namespace ir;

// Conditions are null where they are known to hold.
Node* both(Builder& builder, Node* first, Node* second) {
  if (first == nullptr || second == nullptr) return first == nullptr ? second : first;
  return builder.op(Op::bit_and, {first, second});
}

bool holds_booleans(const Type& type) {
  if (!type.is(Type::Kind::structure)) {
    return type.element != nullptr ? holds_booleans(*type.element) : type.scalar == Scalar::boolean;
  }
  return std::ranges::any_of(type.members,
                             [](const Member& member) { return holds_booleans(*member.type); });
}

// Whether the array of a run starts where a wide access can. A whole variable does; a part of one
// does if each step to it keeps the alignment. Booleans shift what follows them, as each target
// gives them its own size.
bool is_aligned(const Node& run) {
  const std::uint64_t alignment = std::min(run_type_of(run)->size, widest_access);
  for (const Node* part = run.operands[0]; part->op == Op::member || part->op == Op::element;
       part = part->operands[0]) {
    const Type& whole = *part->operands[0]->type->element;
    const std::uint64_t step =
        part->op == Op::member ? whole.offset_of(part->literals[0]) : whole.stride;
    if (step % alignment != 0) return false;
    if (part->type->space == Space::workgroup && holds_booleans(whole)) return false;
  }
  return true;
}

class Checker {
 public:
  Checker(const Module& module, bool long_arrays, std::span<const std::string> unchecked)
      : long_arrays_(long_arrays), unchecked_(unchecked), safe_(find_safe_indexing(module)) {}

  Node* operator()(Builder& builder, Node& node) {
    if (node.op == Op::index) return safe_.contains(&node) ? &node : check_index(builder, node);
    if (family_of(node.op) == Family::texture) return check_texture(builder, node);
    if (is_async_copy(node)) return &node;  // `expand_tiles` has checked it.
    if (node.op == Op::array_length) return check_length(builder, node);
    if (node.op != Op::member && node.op != Op::element && !accesses_memory(node.op)) return &node;
    Node* valid = validity_[node.operands[0]];
    if (accesses_memory(node.op)) {
      const bool is_run = run_type_of(node) != nullptr;
      if (is_run && !is_aligned(node)) return split_run(builder, node, valid);
      if (is_run && !safe_.contains(&node) && !is_trusted_run(node))
        return check_run(builder, node, valid);
      node.guard = valid;
      return &node;
    }
    const Type& whole = *node.operands[0]->type->element;
    const bool is_binding = whole.is(Type::Kind::binding_array);
    const bool has_length = !is_binding || whole.count != 0;
    if (node.op == Op::element && has_length && !safe_.contains(&node) && !is_trusted(node)) {
      const Bound bound = bound_of(builder, node, long_arrays_);
      valid = both(builder, valid, bound.index < bound.length);
      // A descriptor is used outside of any guard too, to find its size.
      node.operands[1] =
          is_binding ? bound.index.min(bound.length - bound.length.integer(1)) : bound.index;
    }
    validity_[&node] = valid;
    return &node;
  }

 private:
  bool is_trusted(Node& pointer) const {
    return is_trusted_variable(*root_of(&pointer), unchecked_);
  }

  // A run may reach past the end even of a trusted array, unless that is made of whole runs.
  bool is_trusted_run(const Node& run) const {
    const std::uint64_t count = run.operands[0]->type->element->count;
    return count != 0 && count % run_type_of(run)->count == 0 && is_trusted(*run.operands[0]);
  }

  // A buffer past the end of its binding array is empty.
  Node* check_length(Builder& builder, Node& node) {
    Node* valid = validity_[node.operands[0]];
    if (valid == nullptr) return &node;
    Node* length = builder.append(node.op, node.type, node.operands);
    return builder.op(Op::select, {builder.zero(node.type), length, valid});
  }

  Node* check_texture(Builder& builder, Node& node) {
    Node* valid = nullptr;
    for (const Node* operand : node.operands) {
      if (operand->type->is_handle()) valid = both(builder, valid, validity_[operand]);
    }
    const bool names_texel = node.op == Op::texture_load || node.op == Op::texture_store;
    if (names_texel && !is_trusted(*node.operands[0])) {
      valid = both(builder, valid, texel_exists(builder, node));
    }
    return valid == nullptr ? &node : guard_texture(builder, node, valid);
  }

  Node* check_index(Builder& builder, const Node& node) const {
    const Bound bound = bound_of(builder, node, long_arrays_);
    Node* result = builder.variable(node.type);
    Node* test = builder.statement(Op::if_, {bound.index < bound.length});
    builder.inside(test->blocks[0],
                   [&] { builder.store(result, builder.index(node.operands[0], bound.index)); });
    return builder.load(result);
  }

  Node* split_run(Builder& builder, const Node& node, Node* valid) const {
    const bool loads = node.op == Op::load_run;
    const Bound bound = bound_of(builder, node, long_arrays_);
    std::vector<Node*> accesses(run_type_of(node)->count);
    const Term size = bound.length.integer(std::ssize(accesses));
    // Without this test, the positions of a far run would wrap back into the array.
    valid = both(builder, valid, bound.index.apply(Op::less_equal, bound.length / size));
    const Term first = bound.index * size;
    for (std::uint32_t i = 0; i < accesses.size(); ++i) {
      const Term position = first + first.integer(i);
      Node* inside = both(builder, valid, position < bound.length);
      Node* element = builder.element(node.operands[0], position);
      accesses[i] = loads ? builder.load(element)
                          : builder.store(element, builder.extract(node.operands[2], i));
      accesses[i]->guard = inside;
    }
    return loads ? builder.construct(node.type, std::move(accesses)) : nullptr;
  }

  // A whole run is one wide access. Only the run that holds the array's end goes by elements.
  Node* check_run(Builder& builder, const Node& node, Node* valid) const {
    const bool loads = node.op == Op::load_run;
    const Bound bound = bound_of(builder, node, long_arrays_);
    const Term size = bound.length.integer(static_cast<std::int64_t>(run_type_of(node)->count));
    const Term whole_runs = bound.length / size;
    Node* result = loads ? builder.variable(node.type) : nullptr;
    Node* test = builder.statement(Op::if_, {both(builder, valid, bound.index < whole_runs)});
    builder.inside(test->blocks[0], [&] {
      Node* run = builder.append(node.op, node.type, node.operands);
      run->operands[1] = bound.index;
      if (loads) builder.store(result, run);
    });
    builder.inside(test->blocks[1], [&] {
      const Term first = whole_runs * size;
      Node* is_partial = bound.index.equals(whole_runs) & (first < bound.length);
      Node* last = builder.statement(Op::if_, {both(builder, valid, is_partial)});
      builder.inside(last->blocks[0], [&] {
        if (loads) {
          builder.store(result, load_partial_run(builder, node, first, bound.length));
        } else {
          store_partial_run(builder, node, first, bound.length);
        }
      });
    });
    return loads ? builder.load(result) : nullptr;
  }

  // A run is often loaded in many places, and guards would make each slow to compile. Without
  // them, a position past the end reads the last element, and drops it.
  static Node* load_partial_run(Builder& builder, const Node& run, Term first, Term length) {
    const Term zero = first.with(builder.zero(run.type->element));
    std::vector<Node*> values(run.type->count, zero);
    for (std::uint32_t i = 0; i + 1 < values.size(); ++i) {
      const Term position = i == 0 ? first : first + first.integer(i);
      const Term safe = i == 0 ? first : position.min(length - length.integer(1));
      values[i] = builder.load(builder.element(run.operands[0], safe));
      if (i != 0) values[i] = (position < length).choose(zero.with(values[i]), zero);
    }
    return builder.construct(run.type, std::move(values));
  }

  static void store_partial_run(Builder& builder, const Node& run, Term first, Term length) {
    for (std::uint32_t i = 0; i + 1 < run_type_of(run)->count; ++i) {
      const Term position = first + first.integer(i);
      Node* inside = position < length;
      Node* element = builder.element(run.operands[0], position);
      builder.store(element, builder.extract(run.operands[2], i))->guard = inside;
    }
  }

  bool long_arrays_;
  std::span<const std::string> unchecked_;
  std::unordered_set<const Node*> safe_;
  std::unordered_map<const Node*, Node*> validity_;  // of each pointer
};

}  // namespace

void require_declared(const Module& module, const std::string& name) {
  const auto is_named = [&](const Global& global) { return global.pointer->name == name; };
  if (std::ranges::any_of(module.globals, is_named)) return;
  if (std::ranges::count(module.unused_bindings, name) != 0) return;
  if (std::ranges::count(module.unused_variables, name) != 0) return;
  fail(ErrorCode::invalid_argument, "{}: '{}' is listed as unchecked, but {} has no such variable",
       module.source.file, name, module.entry().name);
}

void check_bounds(Module& module, bool long_arrays, std::span<const std::string> unchecked) {
  for (const std::string& name : unchecked) require_declared(module, name);
  Checker checker(module, long_arrays, unchecked);
  rewrite(module, std::ref(checker));
}

}  // namespace weft::passes
