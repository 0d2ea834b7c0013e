#pragma once

#include <functional>
#include <unordered_map>

#include "compiler/ir/builder.hpp"

namespace weft::passes {

/// Given an instruction, builds whatever must come before it and returns what takes its place: the
/// instruction itself to keep it, another value for its users, or null to drop it.
using Rule = std::function<ir::Node*(ir::Builder&, ir::Node&)>;

/// Applies `rule` to each instruction of `function` in order, after replacing its operands and
/// before its nested blocks. What the rule builds is not visited.
void rewrite(ir::Module& module, ir::Function& function, const Rule& rule);

/// Rewrites each function.
void rewrite(ir::Module& module, const Rule& rule);

/// What stands for each node in a copy.
using Copies = std::unordered_map<const ir::Node*, ir::Node*>;

/// Appends a copy of `from` to `to`, and notes its nodes in `copies`.
void copy_block(ir::Module& module, const ir::Block& from, ir::Block& to, Copies& copies);

/// Builds `for (var i = first; i < end; i += step) { body(i); }`, in `first`'s type.
void build_loop(ir::Builder& builder, ir::Node* first, std::uint64_t end, std::uint64_t step,
                const std::function<void(ir::Node*)>& body);

}  // namespace weft::passes
