#include "array/graph/functions.hpp"

#include <iterator>

#include "array/graph/types.hpp"

namespace weft::arrays {
namespace {

using enum Typing;

constexpr FunctionInfo for_all(std::string_view name, int arity, Typing typing, int cost,
                               std::string_view pattern) {
  return {name, arity, typing, cost, pattern, pattern, pattern};
}

// A name that ends in _{3} is defined in kernels/*_functions.wgsl.
constexpr FunctionInfo table[] = {
    for_all("copy", 1, same, 0, "{0}"),
    for_all("where", 3, same, 1, "select({2}, {1}, {0})"),

    {"add", 2, same, 1, "{0} + {1}", "{0} + {1}", "{0} | {1}"},
    {"subtract", 2, same, 1, "{0} - {1}", "{0} - {1}"},
    {"multiply", 2, same, 1, "{0} * {1}", "{0} * {1}", "{0} & {1}"},
    for_all("divide", 2, quotient, 4, "{0} / {1}"),
    for_all("floor_divide", 2, numeric, 16, "floor_divide_{3}({0}, {1})"),
    for_all("remainder", 2, numeric, 16, "remainder_{3}({0}, {1})"),
    {"pow", 2, numeric, 24, "pow({0}, {1})", "pow_{3}({0}, {1})"},

    {"negative", 1, same, 1, "-{0}", "{3}(0) - {0}"},
    {"abs", 1, same, 1, "abs({0})", "abs({0})", "{0}"},
    {"sign", 1, same, 2, "sign_{3}({0})", "{3}({0} > 0) - {3}({0} < 0)"},
    for_all("square", 1, numeric, 1, "{0} * {0}"),
    for_all("cube", 1, numeric, 2, "{0} * {0} * {0}"),
    for_all("fourth_power", 1, numeric, 2, "({0} * {0}) * ({0} * {0})"),
    {"minimum", 2, same, 2, "minimum_{3}({0}, {1})", "min({0}, {1})", "{0} & {1}"},
    {"maximum", 2, same, 2, "maximum_{3}({0}, {1})", "max({0}, {1})", "{0} | {1}"},

    {"floor", 1, same, 1, "floor({0})", "{0}", "{0}"},
    {"ceil", 1, same, 1, "ceil({0})", "{0}", "{0}"},
    {"round", 1, same, 1, "round({0})", "{0}", "{0}"},
    {"trunc", 1, same, 1, "trunc({0})", "{0}", "{0}"},

    {"sqrt", 1, real, 4, "sqrt({0})"},
    {"rsqrt", 1, real, 4, "inverseSqrt({0})"},
    {"cbrt", 1, real, 8, "cbrt({0})"},
    {"exp", 1, real, 4, "exp({0})"},
    {"exp2", 1, real, 4, "exp2({0})"},
    {"expm1", 1, real, 8, "expm1({0})"},
    {"log", 1, real, 8, "log({0})"},
    {"log2", 1, real, 8, "log2({0})"},
    {"log10", 1, real, 8, "log10({0})"},
    {"log1p", 1, real, 8, "log1p({0})"},
    {"erf", 1, real, 8, "erf({0})"},
    {"sin", 1, real, 24, "sin({0})"},
    {"cos", 1, real, 24, "cos({0})"},
    {"tan", 1, real, 24, "tan({0})"},
    {"asin", 1, real, 8, "asin({0})"},
    {"acos", 1, real, 8, "acos({0})"},
    {"atan", 1, real, 8, "atan({0})"},
    {"sinh", 1, real, 8, "sinh({0})"},
    {"cosh", 1, real, 8, "cosh({0})"},
    {"tanh", 1, real, 8, "tanh({0})"},
    {"asinh", 1, real, 16, "asinh({0})"},
    {"acosh", 1, real, 16, "acosh({0})"},
    {"atanh", 1, real, 16, "atanh({0})"},
    {"atan2", 2, real, 16, "atan2({0}, {1})"},
    {"hypot", 2, real, 8, "hypot({0}, {1})"},
    {"logaddexp", 2, real, 16, "logaddexp_{3}({0}, {1})"},

    {"bitwise_and", 2, same, 1, "", "{0} & {1}", "{0} & {1}"},
    {"bitwise_or", 2, same, 1, "", "{0} | {1}", "{0} | {1}"},
    {"bitwise_xor", 2, same, 1, "", "{0} ^ {1}", "{0} != {1}"},
    {"invert", 1, same, 1, "", "~{0}", "!{0}"},
    {"left_shift", 2, numeric, 2, "", "left_shift_{3}({0}, {1})"},
    {"right_shift", 2, numeric, 2, "", "right_shift_{3}({0}, {1})"},

    for_all("equal", 2, test, 1, "{0} == {1}"),
    for_all("not_equal", 2, test, 1, "{0} != {1}"),
    {"less", 2, test, 1, "{0} < {1}", "{0} < {1}", "!{0} & {1}"},
    {"less_equal", 2, test, 1, "{0} <= {1}", "{0} <= {1}", "!{0} | {1}"},
    {"greater", 2, test, 1, "{0} > {1}", "{0} > {1}", "{0} & !{1}"},
    {"greater_equal", 2, test, 1, "{0} >= {1}", "{0} >= {1}", "{0} | !{1}"},

    for_all("logical_and", 2, logical, 1, "{0} & {1}"),
    for_all("logical_or", 2, logical, 1, "{0} | {1}"),
    for_all("logical_xor", 2, logical, 1, "{0} != {1}"),
    for_all("logical_not", 1, logical, 1, "!{0}"),
    {"isnan", 1, test, 1, "{0} != {0}", "false", "false"},
    {"isinf", 1, test, 1, "abs({0}) > largest_{3}", "false", "false"},
    {"isfinite", 1, test, 1, "abs({0}) <= largest_{3}", "true", "true"},
};
static_assert(std::size(table) == static_cast<std::size_t>(Function::isfinite) + 1);

}  // namespace

std::string_view FunctionInfo::pattern(DType type) const {
  if (type == DType::boolean) return boolean;
  return is_real(type) ? real : integer;
}

const FunctionInfo& info_of(Function function) { return table[static_cast<std::size_t>(function)]; }

std::string_view name_of(Fold fold) {
  constexpr std::string_view names[] = {"sum", "mean", "prod", "min", "max", "logsumexp"};
  return names[static_cast<std::size_t>(fold)];
}

}  // namespace weft::arrays
