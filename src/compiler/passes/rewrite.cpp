#include "compiler/passes/rewrite.hpp"

#include <unordered_map>
#include <utility>

#include "compiler/ir/term.hpp"

namespace weft::passes {
namespace {

using namespace ir;

class Rewriter {
 public:
  Rewriter(Module& module, const Rule& rule) : module_(module), rule_(rule) {}

  void visit(Block& block) {
    const Block before = std::exchange(block, {});
    block.reserve(before.size());
    Builder builder(module_, &block);
    for (Node* node : before) {
      for (Node*& operand : node->operands) substitute(operand);
      substitute(node->guard);
      builder.location = node->location;
      Node* const replacement = rule_(builder, *node);
      if (replacement == node) {
        block.push_back(node);
        for (Block& nested : node->blocks) visit(nested);
      } else if (replacement != nullptr) {
        if (replacement->name.empty()) replacement->name = node->name;
        replacements_[node] = replacement;
      }
    }
  }

 private:
  void substitute(Node*& value) const {
    if (const auto found = replacements_.find(value); found != replacements_.end()) {
      value = found->second;
    }
  }

  Module& module_;
  const Rule& rule_;
  std::unordered_map<const Node*, Node*> replacements_;
};

}  // namespace

void rewrite(Module& module, Function& function, const Rule& rule) {
  Rewriter(module, rule).visit(function.body);
}

void rewrite(Module& module, const Rule& rule) {
  for (Function* function : module.functions) rewrite(module, *function, rule);
}

void copy_block(Module& module, const Block& from, Block& to, Copies& copies) {
  const auto copy_of = [&](Node* value) {
    const auto found = copies.find(value);
    return found == copies.end() ? value : found->second;
  };
  for (const Node* original : from) {
    Node* node = module.new_node(original->op, original->type);
    for (Node* operand : original->operands) node->operands.push_back(copy_of(operand));
    node->guard = copy_of(original->guard);
    node->literals = original->literals;
    node->callee = original->callee;
    node->location = original->location;
    node->name = original->name;
    node->blocks.resize(original->blocks.size());
    for (std::size_t i = 0; i < node->blocks.size(); ++i) {
      copy_block(module, original->blocks[i], node->blocks[i], copies);
    }
    copies[original] = node;
    to.push_back(node);
  }
}

void build_loop(Builder& builder, Node* first, std::uint64_t end, std::uint64_t step,
                const std::function<void(Node*)>& body) {
  Node* counter = builder.variable(first->type, first);
  counter->name = "i";
  Node* loop = builder.statement(Op::loop);
  builder.inside(loop->blocks[0], [&] {
    const Term index(builder, builder.load(counter));
    Node* test =
        builder.statement(Op::if_, {index < index.integer(static_cast<std::int64_t>(end))});
    builder.inside(test->blocks[1], [&] { builder.statement(Op::break_); });
    body(index);
  });
  builder.inside(loop->blocks[1], [&] {
    const Term index(builder, builder.load(counter));
    builder.store(counter, index + index.integer(static_cast<std::int64_t>(step)));
  });
}

}  // namespace weft::passes
