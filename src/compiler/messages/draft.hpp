#pragma once

#include <vector>

#include "compiler/ir/builder.hpp"
#include "compiler/messages/table.hpp"

namespace weft::messages {

/// A message, with the value of each of its fields.
struct Draft {
  Message message;
  std::vector<ir::Node*> scalars;
};

/// What `call`, a `print` or an `assert_`, says. An assertion also shows the variables and elements
/// that its condition was made from. `builder` takes composites apart.
Draft draft_message(ir::Builder& builder, const ir::Node& call);

}  // namespace weft::messages
