#include "compiler/emit/hlsl/simplify.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/format.hpp"
#include "compiler/ir/term.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::emit {
namespace {

using namespace ir;

// All the registers that an invocation has.
constexpr std::uint64_t most_moved_scalars = 4 * 4096;

// Has each `continue_` that leaves `block` set `flag` and break instead. Says whether any did.
bool divert_continues(Module& module, Block& block, Node* flag) {
  bool found = false;
  for (Node* node : block) {
    if (node->op != Op::if_) continue;
    for (Block& nested : node->blocks) found |= divert_continues(module, nested, flag);
  }
  if (block.empty() || block.back()->op != Op::continue_) return found;
  block.pop_back();
  Builder builder(module, &block);
  builder.store(flag, builder.boolean(true));
  builder.statement(Op::break_);
  return true;
}

// The cases are then the numbers of the blocks.
void select_by_number(Builder& builder, Node& node) {
  const Term selector(builder, node.operands[0]);
  Term number = selector.with(builder.u32(node.blocks.size() - 1));
  for (std::size_t i = 0; i < node.literals.size(); i += 2) {
    const Term value = selector.with(builder.constant(&selector.type(), {node.literals[i]}));
    number = selector.equals(value).choose(number.with(builder.u32(node.literals[i + 1])), number);
  }
  node.operands[0] = number;
  node.literals.clear();
  for (Bits i = 0; i < node.blocks.size(); ++i) node.literals.insert(node.literals.end(), {i, i});
}

void simplify_switches_in(Module& module, Block& block) {
  Builder builder(module, &block);
  for (Node* node : std::exchange(block, {})) {
    for (Block& nested : node->blocks) simplify_switches_in(module, nested);
    if (node->op != Op::switch_) {
      block.push_back(node);
      continue;
    }
    if (bit_width(node->operands[0]->type->scalar) != 32) select_by_number(builder, *node);
    if (node->literals.empty()) node->literals = {0, node->blocks.size() - 1};
    Node* flag = builder.variable(module.types.scalar(Scalar::boolean));
    flag->name = "continues";
    bool continues = false;
    for (Block& nested : node->blocks) continues |= divert_continues(module, nested, flag);
    if (!continues) block.pop_back();
    block.push_back(node);
    if (!continues) continue;
    Node* test = builder.statement(Op::if_, {builder.load(flag)});
    builder.inside(test->blocks[0], [&] { builder.statement(Op::continue_); });
  }
}

// A constant becomes a table, so that indexing it does not first build it.
void index_through_memory(Module& module) {
  std::map<std::pair<const Type*, std::vector<Bits>>, Node*> tables;
  passes::rewrite(module, [&](Builder& builder, Node& node) {
    if (node.op != Op::index) return &node;
    Node* whole = node.operands[0];
    if (!whole->is_constant()) {
      return builder.load(builder.element(builder.variable(whole->type, whole), node.operands[1]));
    }
    Node*& table = tables[{whole->type, whole->literals}];
    if (table == nullptr) {
      table = module.new_node(Op::global, module.types.pointer(Space::private_, whole->type));
      table->name = whole->name.empty() ? "table" : whole->name;
      module.globals.push_back({.pointer = table, .initializer = whole});
    }
    return builder.load(builder.element(table, node.operands[1]));
  });
}

// Takes one access apart.
class Splitter {
 public:
  Splitter(Builder& builder, Node* guard) : builder_(builder), guard_(guard) {}

  Node* load(Node* pointer) const {
    const Type* type = pointer->type->element;
    if (moves_whole(*pointer)) return load_as(pointer, type);
    std::vector<Node*> parts(type->count);
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = load(builder_.part(pointer, i));
    return builder_.construct(type, std::move(parts));
  }

  void store(Node* pointer, Node* value) const {
    if (moves_whole(*pointer)) return store_as(pointer, value);
    for (std::uint64_t i = 0; i < value->type->count; ++i) {
      store(builder_.part(pointer, i), builder_.extract(value, i));
    }
  }

  // Narrow elements travel in whole words, which need no atomics.
  Node* move_run(const Node& node) const {
    const Type& run = *run_type_of(node);
    const bool packs = run.stride < 4 && run.size >= 4;
    const bool is_wide = node.operands[0]->type->space == Space::storage;
    const std::uint64_t bytes = is_wide && (packs || run.stride == 4)
                                    ? std::min(run.size, widest_access)
                                : packs ? 4
                                        : run.stride;
    const std::uint64_t count = bytes / run.stride;
    const Term index = Term(builder_, node.operands[1]).as(Scalar::u32);
    std::vector<Node*> elements;
    for (std::uint64_t first = 0; first < run.count; first += count) {
      const Term start = index * u32(run.count);
      Node* pointer = builder_.element(node.operands[0], first == 0 ? start : start + u32(first));
      const Type* moved =
          builder_.types().vector(packs ? Scalar::u32 : run.element->scalar,
                                  std::max<std::uint64_t>(1, count > 1 ? bytes / 4 : 1));
      if (node.op == Op::load_run) {
        unpack(load_as(pointer, moved), *run.element, count, elements);
      } else {
        store_as(pointer, pack(*moved, node.operands[2], first, count));
      }
    }
    return node.op == Op::load_run ? builder_.construct(&run, std::move(elements)) : nullptr;
  }

 private:
  Term u32(std::uint64_t value) const { return {builder_, builder_.u32(value)}; }

  bool moves_whole(const Node& pointer) const {
    const Type& type = *pointer.type->element;
    if (type.leaves > most_moved_scalars) {
      fail_at(builder_.module.source, builder_.location,
              formatted("a value of {} scalars exceeds HLSL's limit of {}", type.leaves,
                        most_moved_scalars),
              ErrorCode::limit_exceeded);
    }
    return type.is_scalar() || (type.is_vector() && bit_width(type.scalar) == 32 &&
                                pointer.type->space == Space::storage);
  }

  Node* load_as(Node* pointer, const Type* type) const {
    Node* value = builder_.append(Op::load, type, {pointer});
    value->guard = guard_;
    return value;
  }

  void store_as(Node* pointer, Node* value) const {
    builder_.store(pointer, value)->guard = guard_;
  }

  void unpack(Node* moved, const Type& element, std::uint64_t count,
              std::vector<Node*>& elements) const {
    const std::uint64_t per_word = count / moved->type->width();
    const std::uint32_t bits = bit_width(element.scalar);
    for (std::uint64_t i = 0; i < count; ++i) {
      Term part(builder_, moved->type->is_vector() ? builder_.extract(moved, i / per_word) : moved);
      if (per_word > 1) {
        const Term field = (part >> u32(i % per_word * bits)).as(integer_of(bits, false));
        part = part.with(builder_.bitcast(field, &element));
      }
      elements.push_back(part);
    }
  }

  Node* pack(const Type& moved, Node* run, std::uint64_t first, std::uint64_t count) const {
    const std::uint64_t per_word = count / moved.width();
    const std::uint32_t bits = bit_width(run->type->element->scalar);
    std::vector<Node*> words;
    for (std::uint64_t i = 0; i < count; ++i) {
      Term part(builder_, builder_.extract(run, first + i));
      if (per_word > 1) {
        const Type* field = builder_.types().scalar(integer_of(bits, false));
        part = part.with(builder_.bitcast(part, field)).as(Scalar::u32) << u32(i % per_word * bits);
      }
      if (i % per_word == 0) {
        words.push_back(part);
      } else {
        words.back() = part.with(words.back()) | part;
      }
    }
    return words.size() == 1 ? words[0] : builder_.construct(&moved, std::move(words));
  }

  Builder& builder_;
  Node* guard_;
};

Node* split_access(Builder& builder, Node& node, const FlatVariables& flat) {
  if (node.op == Op::variable && !node.operands.empty() && flat.contains(node)) {
    Node* initial = node.operands[0];
    Node* variable = builder.variable(initial->type);
    if (!initial->is_constant() || !initial->literals.empty()) {
      Splitter(builder, nullptr).store(variable, initial);
    }
    return variable;
  }
  if (!accesses_memory(node.op)) return &node;
  if (node.guard != nullptr && node.guard->is_constant()) {
    if (node.guard->bits() == 0)
      return node.type->is(Type::Kind::none) ? nullptr : builder.zero(node.type);
    node.guard = nullptr;
  }
  if (family_of(node.op) == Family::atomic || !flat.contains(*root_of(node.operands[0])))
    return &node;
  const Splitter splitter(builder, node.guard);
  if (run_type_of(node) != nullptr) return splitter.move_run(node);
  if (node.op == Op::load) return splitter.load(node.operands[0]);
  splitter.store(node.operands[0], node.operands[1]);
  return nullptr;
}

}  // namespace

void fence_votes(Module& module, std::span<const Global> added) {
  passes::rewrite(module, [&](Builder& builder, Node& node) {
    if (node.op != Op::atomic_load ||
        std::ranges::count(added, root_of(node.operands[0]), &Global::pointer) == 0) {
      return &node;
    }
    Node* vote = builder.op(Op::atomic_load, {node.operands[0]});
    builder.statement(Op::workgroup_barrier);
    return vote;
  });
}

void widen_halves(Module& module) {
  passes::rewrite(module, [](Builder& builder, Node& node) {
    if (family_of(node.op) != Family::componentwise || node.op == Op::select ||
        !is_half(node.operands[0]->type->scalar)) {
      return &node;
    }
    std::vector<Node*> operands = node.operands;
    for (Node*& operand : operands) {
      if (is_half(operand->type->scalar)) operand = builder.convert(operand, Scalar::f32);
    }
    // The printer must still see a test for a NaN.
    if (operands.size() == 2 && node.operands[0] == node.operands[1]) operands[1] = operands[0];
    return builder.convert(builder.op(node.op, std::move(operands)), node.type->scalar);
  });
}

void simplify_switches(Module& module) {
  for (Function* function : module.functions) simplify_switches_in(module, function->body);
}

bool FlatVariables::contains(const Node& root) const {
  const Type& pointer = *root.type;
  if (pointer.space == Space::workgroup) return !pointer.element->is_scalar();
  return pointer.space > Space::workgroup || indexed.contains(pointer.element);
}

FlatVariables flatten_memory(Module& module) {
  index_through_memory(module);
  FlatVariables flat;
  walk(module, [&](Node& node) {
    const bool indexes = (node.op == Op::element && !node.operands[1]->is_constant()) ||
                         run_type_of(node) != nullptr ||
                         (node.guard != nullptr && node.operands[0] != root_of(node.operands[0]));
    if (!indexes) return;
    const Type& pointer = *root_of(node.operands[0])->type;
    if (pointer.space < Space::workgroup) flat.indexed.insert(pointer.element);
  });
  passes::rewrite(module,
                  [&](Builder& builder, Node& node) { return split_access(builder, node, flat); });
  passes::scalarize(module);
  passes::remove_dead_code(module);
  return flat;
}

}  // namespace weft::emit
