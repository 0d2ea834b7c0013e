#include "compiler/passes/expand_tables.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/format.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {
namespace {

using namespace ir;

constexpr std::size_t most_new_nodes = 1 << 21;

/// For each table, the globals that replace it.
using Tables = std::unordered_map<const Node*, std::vector<Node*>>;

Tables replace_globals(Module& module, std::span<const std::uint32_t> sizes, bool keeps_handles) {
  Tables tables;
  std::vector<Global> plain, elements;
  for (const Global& global : module.globals) {
    if (!global.type()->is(Type::Kind::binding_array) ||
        (keeps_handles && global.space() == Space::handle)) {
      plain.push_back(global);
      continue;
    }
    const Node& table = *global.pointer;
    const std::uint32_t size = sizes[tables.size()];
    if (elements.size() + size > most_table_buffers) {
      fail_at(module.source, table.location,
              formatted("the limit on buffers in a kernel's tables ({}) is exceeded",
                        most_table_buffers),
              ErrorCode::limit_exceeded);
    }
    std::vector<Node*>& members = tables[&table];
    const Type* type =
        module.types.pointer(global.space(), global.type()->element, table.type->access);
    while (members.size() < size) {
      Node* element = members.emplace_back(module.new_node(Op::global, type));
      element->name = formatted("{}[{}]", table.name, members.size() - 1);
      element->location = table.location;
      elements.push_back({.pointer = element});
    }
    module.unused_bindings.push_back(table.name);
  }
  plain.insert(plain.end(), elements.begin(), elements.end());
  module.globals = std::move(plain);
  return tables;
}

/// The step of `pointer` that picks a buffer.
const Node* first_step(const Node* pointer) {
  while (pointer->operands[0]->op != Op::global) pointer = pointer->operands[0];
  return pointer;
}

/// `pointer` again, leading into `buffer`.
Node* redirect(Builder& builder, const Node* pointer, Node* buffer) {
  if (pointer->operands[0]->op == Op::global) return buffer;
  Node* base = redirect(builder, pointer->operands[0], buffer);
  return pointer->op == Op::member ? builder.member(base, pointer->literals[0])
                                   : builder.element(base, pointer->operands[1]);
}

// Where there is no such buffer, the checker must report it and other devices do nothing. A load
// from a local array, of the table's name and size, has just that effect.
void stray(Builder& builder, const Node& table, std::size_t size, Node* index) {
  const Type* word = builder.types().scalar(Scalar::u32);
  Node* stand_in = builder.variable(builder.types().array(word, std::max<std::size_t>(size, 1)));
  stand_in->name = table.name;
  builder.load(builder.element(stand_in, size == 0 ? builder.u32(1) : index));
}

Node* expand(Builder& builder, const Node& node, std::size_t operand,
             const std::vector<Node*>& buffers) {
  const Node* pointer = node.operands[operand];
  const Node& step = *first_step(pointer);
  Node* index = step.operands[1];
  const auto repeat_for = [&](Node* buffer) {
    std::vector<Node*> operands = node.operands;
    operands[operand] = redirect(builder, pointer, buffer);
    Node* copy = builder.append(node.op, node.type, std::move(operands));
    copy->literals = node.literals;
    return copy;
  };
  const bool has_result = node.type != builder.types().none();
  if (index->is_constant() && index->bits() < buffers.size()) {
    return repeat_for(buffers[index->bits()]);
  }
  Node* result = has_result ? builder.variable(node.type) : nullptr;
  Node* selector = index;
  if (bit_width(index->type->scalar) > 32) {
    Node* wide = builder.convert(index, Scalar::u64);
    selector = builder.op(Op::min, {wide, builder.integer(wide->type, most_table_buffers)});
  }
  Node* choice = builder.statement(Op::switch_, {builder.convert(selector, Scalar::u32)});
  choice->blocks.resize(buffers.size() + 1);
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    choice->literals.insert(choice->literals.end(), {i, i});
    builder.inside(choice->blocks[i], [&] {
      Node* value = repeat_for(buffers[i]);
      if (has_result) builder.store(result, value);
    });
  }
  builder.inside(choice->blocks.back(),
                 [&] { stray(builder, *step.operands[0], buffers.size(), index); });
  return has_result ? builder.load(result) : nullptr;
}

}  // namespace

void expand_tables(Module& module, std::span<const std::uint32_t> sizes, bool keeps_handles) {
  specialize_pointers(module);
  const Tables tables = replace_globals(module, sizes, keeps_handles);
  const std::size_t first_node = module.node_count();
  const auto leads_into_table = [&](Node* operand) { return tables.contains(root_of(operand)); };
  rewrite(module, [&](Builder& builder, Node& node) -> Node* {
    const auto pointer = std::ranges::find_if(node.operands, leads_into_table);
    if (pointer == node.operands.end()) return &node;
    // A step is made again for each access that uses it.
    if (node.op == Op::member || node.op == Op::element) return nullptr;
    const std::vector<Node*>& buffers = tables.at(root_of(*pointer));
    if (module.node_count() - first_node > most_new_nodes) {
      fail_at(module.source, node.location,
              formatted("accesses to tables exceed the limit of {} instructions when copied for "
                        "each buffer",
                        most_new_nodes),
              ErrorCode::limit_exceeded);
    }
    return expand(builder, node, pointer - node.operands.begin(), buffers);
  });
}

}  // namespace weft::passes
