#pragma once

#include "compiler/ir/builder.hpp"

namespace weft::passes {

/// Builds the test that a `texture_load` or `texture_store` names a texel that exists.
ir::Node* texel_exists(ir::Builder& builder, const ir::Node& access);

/// The part of `check_bounds` for a texture operation: builds one that gives zero, or does nothing,
/// unless `valid` holds, and returns its value as a `Rule` does.
ir::Node* guard_texture(ir::Builder& builder, const ir::Node& node, ir::Node* valid);

}  // namespace weft::passes
