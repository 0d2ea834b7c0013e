#include "compiler/wgsl/semantics/continuing.hpp"

#include <unordered_map>
#include <utility>

namespace weft::wgsl {
namespace {

using ir::Node;
using ir::Op;

class Carrier {
 public:
  Carrier(ir::Builder& builder, Node& loop)
      : builder_(builder), body_(loop.blocks[0]), continuing_(loop.blocks[1]) {
    for (const Node* node : body_) of_body_[node] = {};
  }

  void run() {
    ir::walk(continuing_, [&](Node& node) {
      for (Node*& operand : node.operands) operand = carried(operand);
    });
    continuing_.insert(continuing_.begin(), prologue_.begin(), prologue_.end());
    for (Node* node : std::exchange(body_, {})) place(node);
  }

 private:
  struct Passage {
    Node* copy = nullptr;      // What `continuing` uses.
    Node* variable = nullptr;  // What holds a value on its way.
  };

  Node* carried(Node* node) {
    const auto found = of_body_.find(node);
    if (found == of_body_.end()) return node;
    Passage& passage = found->second;
    if (passage.copy != nullptr) return passage.copy;
    if (node->op == Op::variable) return passage.copy = node;
    // A pointer cannot be stored, so it is made again from the same root and indices.
    std::vector<Node*> operands;
    if (node->type->is_pointer()) {
      for (Node* operand : node->operands) operands.push_back(carried(operand));
    }
    builder_.location = node->location;
    if (!node->type->is_pointer()) passage.variable = builder_.variable(node->type);
    builder_.inside(prologue_, [&] {
      if (passage.variable != nullptr) {
        passage.copy = builder_.load(passage.variable);
      } else {
        passage.copy = builder_.append(node->op, node->type, std::move(operands));
        passage.copy->literals = node->literals;
      }
    });
    passage.copy->name = node->name;
    return passage.copy;
  }

  // Puts an instruction back in the body. A shared variable moves out of the loop, and a store
  // takes its place, so that it is still fresh in each round.
  void place(Node* node) {
    const Passage passage = of_body_[node];
    const bool moves = passage.copy == node;
    (moves ? *builder_.block : body_).push_back(node);
    builder_.location = node->location;
    builder_.inside(body_, [&] {
      if (passage.variable != nullptr) builder_.store(passage.variable, node);
      if (!moves) return;
      const std::vector<Node*> initial = std::exchange(node->operands, {});
      builder_.store(node, initial.empty() ? builder_.zero(node->type->element) : initial[0]);
    });
  }

  ir::Builder& builder_;
  ir::Block& body_;
  ir::Block& continuing_;
  ir::Block prologue_;
  std::unordered_map<const Node*, Passage> of_body_;
};

}  // namespace

void carry_into_continuing(ir::Builder& builder, Node& loop) { Carrier(builder, loop).run(); }

}  // namespace weft::wgsl
