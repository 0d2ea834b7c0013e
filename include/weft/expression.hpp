#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array.hpp"
#include "weft/elementwise_function.hpp"

namespace weft {

/// The arrays and numbers that an expression can name.
using Variables = std::map<std::string, Operand, std::less<>>;

/// Your own functions that an expression can call. One hides a built-in function of its name.
using Functions = std::map<std::string, ElementwiseFunction, std::less<>>;

/// The lazy array that `text` describes, written as in NumPy without the `np.`:
/// `evaluate("sum((a - b)**2, axis=0)", {{"a", a}, {"b", b}})`. A variable hides a constant of the
/// same name. An error's message starts with `expression:line:column:` and shows the place.
Array evaluate(std::string_view text, const Variables& variables = {});

/// The same, with functions. Either may have statements before the result, as in "a[0] = 1; a",
/// which write to the arrays of `variables` themselves.
Array evaluate(std::string_view text, const Variables& variables, const Functions& functions);

/// The items of a result that is a tuple of arrays, as that of `histogram` is, or else one array.
std::vector<Array> evaluate_all(std::string_view text, const Variables& variables = {},
                                const Functions& functions = {});

}  // namespace weft
