#pragma once

#include "compiler/emit/llvm/workspace.hpp"

namespace weft::simd {

/// Between a barrier and what follows it, the other gangs run. This makes the code save, in the
/// gang's own memory, whatever it needs after one, and load that again when it resumes.
void save_across_barriers(Code& code, Workspace& workspace);

}  // namespace weft::simd
