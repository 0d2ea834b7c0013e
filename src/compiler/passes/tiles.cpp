#include "compiler/passes/tiles.hpp"

#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "compiler/ir/term.hpp"
#include "compiler/ir/tiles.hpp"
#include "compiler/passes/rewrite.hpp"
#include "compiler/passes/subgroup_matrices.hpp"

namespace weft::passes {
namespace {

using namespace ir;

// The swizzle repeats after eight lines, so tiles start at multiples of this.
constexpr std::uint32_t tile_alignment = 8 * tile_line;

class WorkgroupProduct {
 public:
  WorkgroupProduct(Builder& builder, Node& node)
      : builder_(builder),
        node_(node),
        invocation_(scalar_builtin(builder, BuiltinValue::local_invocation_index)) {
    const Module& module = builder.module;
    if (module.invocations() % tile_invocations != 0) {
      refuse(formatted("a workgroup matrix needs a multiple of {} invocations, not {}",
                       tile_invocations, module.invocations()));
    }
    const Term own_rows = invocation_ / number(tile_invocations) * number(tile_line * tile_line);
    node.operands[1] = placed(node.operands[1], module.invocations() / 2) + own_rows;
    node.operands[2] = placed(node.operands[2], 2 * node.type->count);
  }

  Node* expand() {
    Node* sums = builder_.variable(node_.type, node_.operands[3]);
    const Term lane = invocation_ & number(31);
    const Term first_row = (invocation_ / number(32) & number(3)) * number(16) + lane / number(4);
    build_loop(builder_, builder_.u32(0), node_.type->count, 1, [&](Node* index) {
      const Term i = lane.with(index);
      const Term row = first_row + (i & number(2)) * number(4);
      const Term column =
          i / number(4) * number(8) + (lane & number(3)) * number(2) + (i & number(1));
      Node* sum = builder_.element(sums, i);
      build_loop(builder_, builder_.u32(0), tile_line, 1, [&](Node* k) {
        const Term left = component(node_.operands[1], row, i.with(k), node_.literals[0] == 0);
        const Term right = component(node_.operands[2], column, i.with(k), node_.literals[1] != 0);
        builder_.store(sum, left * right + i.with(builder_.load(sum)));
      });
    });
    return builder_.load(sums);
  }

 private:
  Term number(std::uint64_t value) const {
    return {builder_, builder_.u32(static_cast<std::uint32_t>(value))};
  }

  [[noreturn]] void refuse(const std::string& message) const {
    fail_at(builder_.module.source, node_.location, message, ErrorCode::invalid_argument);
  }

  // `offset`, moved down to where a tile of `lines` can start.
  Term placed(Node* offset, std::uint64_t lines) const {
    const std::uint64_t count = node_.operands[0]->type->element->count;
    if (count < lines * tile_line) {
      refuse(formatted("a tile of {} elements does not fit in an array of {}", lines * tile_line,
                       count));
    }
    return invocation_.with(offset).min(number(count - lines * tile_line)) &
           ~number(tile_alignment - 1);
  }

  Term component(Node* tile, Term outer, Term k, bool lines_are_deep) const {
    const Term within = outer & number(tile_line - 1);
    const Term line = lines_are_deep ? outer : outer - within + k;
    const Term place =
        (lines_are_deep ? k : within).apply(Op::bit_xor, (line & number(7)) * number(8));
    Node* pointer =
        builder_.element(node_.operands[0], k.with(tile) + line * number(tile_line) + place);
    return k.with(builder_.load(pointer)).as(Scalar::f32);
  }

  Builder& builder_;
  Node& node_;
  Term invocation_;
};

// The units need their tiles at the very start of workgroup memory, for its alignment.
bool move_tiles_first(Module& module) {
  std::set<const Node*> arrays;
  walk(module, [&](const Node& node) {
    if (node.op == Op::workgroup_matrix_accumulate) arrays.insert(node.operands[0]);
  });
  const auto tiles = std::ranges::find_if(
      module.globals, [&](const Global& global) { return arrays.contains(global.pointer); });
  if (arrays.size() != 1 || tiles == module.globals.end()) return false;
  std::rotate(module.globals.begin(), tiles, tiles + 1);
  return true;
}

// Only a whole variable is known to be aligned.
bool can_overlap(const Node& store) {
  const Node& load = *store.operands[2];
  return load.type->size >= 4 && store.operands[0]->op == Op::global &&
         load.operands[0]->op == Op::global;
}

// A run that is not whole on both sides is copied at once, under the usual checks.
Node* guard_copy(Builder& builder, Node& store, std::span<const std::string> unchecked) {
  Node& load = *store.operands[2];
  Node* whole = nullptr;
  for (const Node* side : {&store, &load}) {
    Node* array = side->operands[0];
    if (is_trusted_variable(*array, unchecked)) continue;
    const Term length = element_count(builder, array);
    const Term fits = length.with(side->operands[1]).as(Scalar::u64) <
                      length / length.integer(static_cast<std::int64_t>(load.type->count));
    whole = whole == nullptr ? fits : fits & fits.with(whole);
  }
  if (whole == nullptr) return &store;
  Node* test = builder.statement(Op::if_, {whole});
  builder.inside(test->blocks[0],
                 [&] { builder.statement(Op::store_run, store.operands)->literals = {1}; });
  builder.inside(test->blocks[1], [&] {
    Node* run = builder.append(Op::load_run, load.type, load.operands);
    builder.statement(Op::store_run, {store.operands[0], store.operands[1], run});
  });
  return nullptr;
}

}  // namespace

bool is_trusted_variable(const Node& pointer, std::span<const std::string> unchecked) {
  return pointer.op == Op::global && std::ranges::count(unchecked, pointer.name) != 0;
}

void expand_tiles(Module& module, const TileTarget& target,
                  std::span<const std::string> unchecked) {
  expand_subgroup_matrices(module, target, unchecked);
  bool has_work = false;
  walk(module, [&](Node& node) {
    has_work |= is_tile_op(node.op) || is_async_copy(node);
    if (node.op != Op::store_run || !is_async_copy(node)) return;
    if (target.units.async_copies && can_overlap(node)) return;
    node.literals.clear();
    // A trusted run is whole, so its load keeps the mark that spares it a check. With a branch
    // around each, the loads of a batch would wait for one another.
    Node& load = *node.operands[2];
    const bool prints_marks = target.holding == TileTarget::Holding::fragments;
    if (prints_marks || !is_trusted_variable(*load.operands[0], unchecked)) load.literals.clear();
  });
  if (!has_work) return;
  const bool keeps_products = target.units.workgroup_matrices && move_tiles_first(module);
  rewrite(module, [&](Builder& builder, Node& node) -> Node* {
    switch (node.op) {
      case Op::workgroup_matrix_accumulate: {
        WorkgroupProduct product(builder, node);
        return keeps_products ? &node : product.expand();
      }
      case Op::workgroup_matrix_wait: return keeps_products ? &node : node.operands[0];
      case Op::copy_commit:
      case Op::copy_wait: return target.units.async_copies ? &node : nullptr;
      case Op::store_run: return is_async_copy(node) ? guard_copy(builder, node, unchecked) : &node;
      default: return &node;
    }
  });
}

}  // namespace weft::passes
