#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "array/graph/functions.hpp"

// Element-wise functions that WGSL text defines at run time. Each gets a `Function` past the
// built-in ones, and then fuses as they do.

namespace weft::arrays {

/// A function of WGSL text, ready to be pasted into any kernel.
struct Definition {
  std::string name;    ///< As its author wrote it.
  std::string prefix;  ///< Of every name that `text` declares; it follows from the source.
  std::string text;    ///< All of the source but for its directives.
  std::vector<DType> parameters;
  DType result = DType::f32;
  bool uses_f16 = false;
  int cost = 1;  ///< As in `FunctionInfo`.
};

/// Checks `source`, and makes the definition of its function `entry`, or of its last one if that
/// is empty. Errors point into `source`, which they call `file`.
Definition read_definition(std::string_view source, std::string_view entry, std::string_view file);

/// The function for `read_definition` of the same arguments; the same for equal text and entry.
Function define_function(std::string_view source, std::string_view entry, std::string_view file);

/// `define_function` of `prelude`, followed by `file` of kernels/.
Function library_function(std::string_view file, std::string_view entry,
                          std::string_view prelude = {});

/// What `info_of` gives for a result of `define_function`.
const FunctionInfo& defined_info(Function function);

}  // namespace weft::arrays
