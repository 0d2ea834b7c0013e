#include "compiler/emit/opencl/loop_nests.hpp"

#include <unordered_map>

#include "compiler/passes/divergence.hpp"

namespace weft::emit {
namespace {

using namespace ir;

struct Contents {
  bool has_loop = false;
  bool has_barrier = false;

  void add(Contents other) {
    has_loop |= other.has_loop;
    has_barrier |= other.has_barrier;
  }
};

struct Finder {
  passes::Divergence divergence;
  std::unordered_map<const Function*, Contents> of_functions{};
  std::unordered_set<const Node*> nests{};

  Contents visit(const Block& block) {
    Contents all;
    for (const Node* node : block) {
      Contents inside;
      for (const Block& nested : node->blocks) inside.add(visit(nested));
      if (node->op == Op::call) inside = of_functions.at(node->callee);
      const bool is_loop = node->op == Op::loop;
      if (is_loop && inside.has_loop && !inside.has_barrier && divergence.splits(*node)) {
        nests.insert(node);
      }
      all.add(inside);
      all.add({is_loop, family_of(node->op) == Family::barrier});
    }
    return all;
  }
};

}  // namespace

std::unordered_set<const Node*> ragged_loop_nests(const Module& module) {
  Finder finder{passes::Divergence(module)};
  for (const Function* function : module.functions) {
    finder.of_functions[function] = finder.visit(function->body);
  }
  return finder.nests;
}

}  // namespace weft::emit
