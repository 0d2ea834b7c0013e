#pragma once

#include "compiler/ir/module.hpp"
#include "compiler/messages/table.hpp"

namespace weft::messages {

/// Makes each `print` and `assert_` write to a log, which becomes the module's last binding unless
/// the table is empty. An `assert_` stays, after its record, for an interpreter to stop at.
Table record_messages(ir::Module& module);

/// Afterwards no `print` or `assert_` is left.
void drop_messages(ir::Module& module);

}  // namespace weft::messages
