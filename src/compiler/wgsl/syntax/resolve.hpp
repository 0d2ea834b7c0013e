#pragma once

#include <vector>

#include "compiler/wgsl/reporter.hpp"
#include "compiler/wgsl/syntax/ast.hpp"

namespace weft::wgsl {

/// Fills in `Expression::target` and `Declaration::uses`, and returns the globals with each after
/// those that it uses. Refuses a name declared twice in one scope, and a cycle.
std::vector<const Declaration*> resolve(const Reporter& reporter, Program& program);

/// For each declaration's number, whether it is `root` or a global that `root` uses at any remove.
/// The uses of a declaration that is marked in `leaves` are not followed.
std::vector<bool> reachable_from(const Program& program, const Declaration& root,
                                 const std::vector<bool>& leaves = {});

}  // namespace weft::wgsl
