#include "array/graph/functions.hpp"

#include <iterator>

#include "array/graph/definitions.hpp"
#include "array/graph/types.hpp"

namespace weft::arrays {
namespace {

using enum Typing;

constexpr FunctionInfo for_all(std::string_view name, int arity, Typing typing, int cost,
                               std::string_view pattern) {
  return {name, arity, typing, cost, pattern, pattern, pattern};
}

constexpr FunctionInfo with_complex(FunctionInfo info, std::string_view pattern) {
  info.complex = pattern;
  return info;
}

// The root of a scatter's program, whose kernel has a `Value` of a position and an element.
constexpr FunctionInfo scatter(std::string_view name) {
  return with_complex(for_all(name, 2, indexed, 2, "Value({0}, {1})"), "Value({0}, {1})");
}

// A name that ends in _{3} is defined in kernels/*_functions.wgsl.
constexpr FunctionInfo table[] = {
    with_complex(for_all("copy", 1, same, 0, "{0}"), "{0}"),
    with_complex(for_all("where", 3, same, 1, "select({2}, {1}, {0})"), "select({2}, {1}, {0})"),

    with_complex(for_all("gather", 2, indexed, 3, "{1}(Index({0}))"), "{1}(Index({0}))"),
    scatter("scatter"),
    scatter("scatter_add"),
    scatter("scatter_max"),

    {"make_complex", 2, same, 0, "vec2({0}, {1})"},
    with_complex(for_all("real", 1, part, 0, "{0}"), "{0}.x"),
    with_complex({"imag", 1, part, 0}, "{0}.y"),
    with_complex(for_all("conj", 1, numeric, 1, "{0}"), "vec2({0}.x, -{0}.y)"),

    with_complex({"add", 2, same, 1, "{0} + {1}", "{0} + {1}", "{0} | {1}"}, "{0} + {1}"),
    with_complex({"subtract", 2, same, 1, "{0} - {1}", "{0} - {1}"}, "{0} - {1}"),
    with_complex({"multiply", 2, same, 1, "{0} * {1}", "{0} * {1}", "{0} & {1}"},
                 "multiply_{3}({0}, {1})"),
    with_complex(for_all("divide", 2, quotient, 4, "{0} / {1}"), "divide_{3}({0}, {1})"),
    for_all("floor_divide", 2, numeric, 16, "floor_divide_{3}({0}, {1})"),
    for_all("remainder", 2, numeric, 16, "remainder_{3}({0}, {1})"),
    with_complex({"pow", 2, numeric, 24, "pow({0}, {1})", "pow_{3}({0}, {1})"},
                 "pow_{3}({0}, {1})"),

    with_complex({"negative", 1, same, 1, "-{0}", "{3}(0) - {0}"}, "-{0}"),
    with_complex({"abs", 1, part, 1, "abs({0})", "abs({0})", "{0}"}, "hypot({0}.x, {0}.y)"),
    with_complex({"sign", 1, same, 2, "sign_{3}({0})", "{3}({0} > 0) - {3}({0} < 0)"},
                 "sign_{3}({0})"),
    with_complex(for_all("square", 1, numeric, 1, "{0} * {0}"), "square_{3}({0})"),
    with_complex(for_all("cube", 1, numeric, 2, "{0} * {0} * {0}"),
                 "multiply_{3}({0}, square_{3}({0}))"),
    with_complex(for_all("fourth_power", 1, numeric, 2, "({0} * {0}) * ({0} * {0})"),
                 "square_{3}(square_{3}({0}))"),
    {"minimum", 2, same, 2, "minimum_{3}({0}, {1})", "min({0}, {1})", "{0} & {1}"},
    {"maximum", 2, same, 2, "maximum_{3}({0}, {1})", "max({0}, {1})", "{0} | {1}"},

    {"floor", 1, same, 1, "floor({0})", "{0}", "{0}"},
    {"ceil", 1, same, 1, "ceil({0})", "{0}", "{0}"},
    with_complex({"round", 1, same, 1, "round({0})", "{0}", "{0}"}, "round({0})"),
    {"trunc", 1, same, 1, "trunc({0})", "{0}", "{0}"},

    with_complex({"sqrt", 1, real, 4, "sqrt({0})"}, "sqrt_{3}({0})"),
    with_complex({"rsqrt", 1, real, 4, "inverseSqrt({0})"}, "rsqrt_{3}({0})"),
    {"cbrt", 1, real, 8, "cbrt({0})"},
    with_complex({"exp", 1, real, 4, "exp({0})"}, "exp_{3}({0})"),
    with_complex({"exp2", 1, real, 4, "exp2({0})"}, "exp2_{3}({0})"),
    with_complex({"expm1", 1, real, 8, "expm1({0})"}, "expm1_{3}({0})"),
    with_complex({"log", 1, real, 8, "log({0})"}, "log_{3}({0})"),
    with_complex({"log2", 1, real, 8, "log2({0})"}, "log_{3}({0}) * 1.4426950408889634074"),
    with_complex({"log10", 1, real, 8, "log10({0})"}, "log_{3}({0}) * 0.4342944819032518277"),
    with_complex({"log1p", 1, real, 8, "log1p({0})"}, "log1p_{3}({0})"),
    {"erf", 1, real, 8, "erf({0})"},
    with_complex({"sin", 1, real, 24, "sin({0})"}, "sin_{3}({0})"),
    with_complex({"cos", 1, real, 24, "cos({0})"}, "cos_{3}({0})"),
    with_complex({"tan", 1, real, 24, "tan({0})"}, "tan_{3}({0})"),
    with_complex({"asin", 1, real, 8, "asin({0})"}, "asin_{3}({0})"),
    with_complex({"acos", 1, real, 8, "acos({0})"}, "acos_{3}({0})"),
    with_complex({"atan", 1, real, 8, "atan({0})"}, "atan_{3}({0})"),
    with_complex({"sinh", 1, real, 8, "sinh({0})"}, "sinh_{3}({0})"),
    with_complex({"cosh", 1, real, 8, "cosh({0})"}, "cosh_{3}({0})"),
    with_complex({"tanh", 1, real, 8, "tanh({0})"}, "tanh_{3}({0})"),
    with_complex({"asinh", 1, real, 16, "asinh({0})"}, "asinh_{3}({0})"),
    with_complex({"acosh", 1, real, 16, "acosh({0})"}, "acosh_{3}({0})"),
    with_complex({"atanh", 1, real, 16, "atanh({0})"}, "atanh_{3}({0})"),
    {"atan2", 2, real, 16, "atan2({0}, {1})"},
    {"hypot", 2, real, 8, "hypot({0}, {1})"},
    {"logaddexp", 2, real, 16, "logaddexp_{3}({0}, {1})"},

    {"bitwise_and", 2, same, 1, "", "{0} & {1}", "{0} & {1}"},
    {"bitwise_or", 2, same, 1, "", "{0} | {1}", "{0} | {1}"},
    {"bitwise_xor", 2, same, 1, "", "{0} ^ {1}", "{0} != {1}"},
    {"invert", 1, same, 1, "", "~{0}", "!{0}"},
    {"left_shift", 2, numeric, 2, "", "left_shift_{3}({0}, {1})"},
    {"right_shift", 2, numeric, 2, "", "right_shift_{3}({0}, {1})"},

    with_complex(for_all("equal", 2, test, 1, "{0} == {1}"), "all({0} == {1})"),
    with_complex(for_all("not_equal", 2, test, 1, "{0} != {1}"), "any({0} != {1})"),
    {"less", 2, test, 1, "{0} < {1}", "{0} < {1}", "!{0} & {1}"},
    {"less_equal", 2, test, 1, "{0} <= {1}", "{0} <= {1}", "!{0} | {1}"},
    {"greater", 2, test, 1, "{0} > {1}", "{0} > {1}", "{0} & !{1}"},
    {"greater_equal", 2, test, 1, "{0} >= {1}", "{0} >= {1}", "{0} | !{1}"},

    for_all("logical_and", 2, logical, 1, "{0} & {1}"),
    for_all("logical_or", 2, logical, 1, "{0} | {1}"),
    for_all("logical_xor", 2, logical, 1, "{0} != {1}"),
    for_all("logical_not", 1, logical, 1, "!{0}"),
    with_complex({"isnan", 1, test, 1, "{0} != {0}", "false", "false"}, "any({0} != {0})"),
    with_complex({"isinf", 1, test, 1, "abs({0}) > largest_{3}", "false", "false"},
                 "is_infinite_{3}({0})"),
    with_complex({"isfinite", 1, test, 1, "abs({0}) <= largest_{3}", "true", "true"},
                 "is_finite_{3}({0})"),
};
static_assert(std::size(table) == static_cast<std::size_t>(Function::defined));

}  // namespace

std::string_view FunctionInfo::pattern(DType type) const {
  if (type == DType::boolean) return boolean;
  return is_complex(type) ? complex : is_real(type) ? real : integer;
}

const FunctionInfo& info_of(Function function) {
  if (function >= Function::defined) return defined_info(function);
  return table[static_cast<std::size_t>(function)];
}

DType argument_type(Function function, DType takes, std::size_t number) {
  const FunctionInfo& info = info_of(function);
  if (info.definition != nullptr) return info.definition->parameters[number];
  if (number > 0) return takes;
  return function == Function::where ? DType::boolean : info.typing == indexed ? DType::i64 : takes;
}

int cost_of(Function function, DType takes) {
  const FunctionInfo& info = info_of(function);
  return is_complex(takes) && info.cost > 3 && info.typing != declared ? 4 * info.cost : info.cost;
}

std::string_view name_of(Fold fold) {
  constexpr std::string_view names[] = {"sum",       "mean",   "prod",   "min",     "max",
                                        "logsumexp", "argmin", "argmax", "softmax", "log_softmax"};
  return names[static_cast<std::size_t>(fold)];
}

}  // namespace weft::arrays
