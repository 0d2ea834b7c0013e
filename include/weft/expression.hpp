#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "weft/array.hpp"

namespace weft {

/// The arrays and numbers that an expression can name.
using Variables = std::map<std::string, Operand, std::less<>>;

/// The lazy array that `text` describes, written as in NumPy without the `np.`:
/// `evaluate("sum((a - b)**2, axis=0)", {{"a", a}, {"b", b}})`. A variable hides a constant of the
/// same name. An error's message starts with `expression:line:column:` and shows the place.
Array evaluate(std::string_view text, const Variables& variables = {});

}  // namespace weft
