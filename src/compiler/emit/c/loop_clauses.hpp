#pragma once

#include <optional>

#include "compiler/ir/module.hpp"

// Finds what the head of a `for` can say of a loop. Besides reading better, that form spares Clang
// a jump out of a scope, whose clean-up hides the loop's count from some OpenCL compilers.

namespace weft::emit {

/// The test with which a loop's body starts.
struct LoopTest {
  ir::Block steps;  ///< They only compute, so they may be written as one expression.
  const ir::Node* condition = nullptr;
  bool leaves_if = false;  ///< The value of the condition that ends the loop.
  ir::Block rest;          ///< The body after the test, with those of `steps` that it uses.
};

/// The test of `loop`, if it has a short one.
std::optional<LoopTest> find_loop_test(const ir::Node& loop);

/// Whether the continuing part of `loop` is one store, after a few steps that only compute.
bool has_simple_step(const ir::Node& loop);

}  // namespace weft::emit
