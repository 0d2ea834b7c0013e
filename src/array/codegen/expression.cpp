#include "array/codegen/expression.hpp"

#include <algorithm>
#include <array>

#include "array/codegen/kernel_files.hpp"
#include "array/codegen/parameters.hpp"
#include "array/graph/definitions.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"

namespace weft::arrays {
namespace {

bool is_word_character(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::string substituted(std::string_view word, DType type) {
  if (word == "T_BITS") return std::to_string(8 * size_of(type));
  if (word == "T_LARGEST") return std::string(largest_literal(part_type(type)));
  if (word == "T_PART") return std::string(name_of(part_type(type)));
  if (word == "T_UNSIGNED") return formatted("u{}", 8 * size_of(part_type(type)));
  if (word == "T") return std::string(wgsl_name(type));
  if (!word.ends_with("_T")) return std::string(word);
  return formatted("{}{}", word.substr(0, word.size() - 1), name_of(type));
}

// The functions of kernels/ for one type.
std::string instantiate(DType type) {
  std::string_view rest = kernel_file(is_complex(type) ? "complex_functions.wgsl"
                                      : is_real(type)  ? "real_functions.wgsl"
                                                       : "integer_functions.wgsl");
  std::string text;
  while (!rest.empty()) {
    const std::size_t word =
        std::find_if_not(rest.begin(), rest.end(), is_word_character) - rest.begin();
    const std::size_t length = std::max<std::size_t>(word, 1);
    text += substituted(rest.substr(0, length), type);
    rest.remove_prefix(length);
  }
  return text;
}

// Converts from the type that an element has in memory or in `params`.
std::string loaded(std::string_view value, DType type) {
  if (type == DType::boolean) return formatted("{} != 0", value);
  return size_of(type) < 4 ? formatted("{}({})", register_name(type), value) : std::string(value);
}

}  // namespace

std::string converted(std::string_view value, DType from, DType to) {
  if (from == to || register_type(from) == to) return std::string(value);
  if (is_complex(from)) {
    if (is_complex(to)) return formatted("{}({})", wgsl_name(to), value);
    if (to == DType::boolean) return formatted("any(({}) != {}())", value, wgsl_name(from));
    return converted(formatted("({}).x", value), part_type(from), to);
  }
  if (is_complex(to)) {
    return formatted("{}({}, 0)", wgsl_name(to), converted(value, from, part_type(to)));
  }
  if (register_type(to) == to) return formatted("{}({})", name_of(to), value);
  return formatted("f32({}({}))", name_of(to), value);
}

bool uses_f16(std::span<const Step> steps) {
  return std::ranges::any_of(steps, [](const Step& step) {
    const Definition* definition = info_of(step.function).definition;
    return step.takes == DType::f16 || step.gives == DType::f16 ||
           (definition != nullptr && definition->uses_f16);
  });
}

std::string_view register_name(DType type) { return wgsl_name(register_type(type)); }

std::string_view memory_name(DType type) { return type == DType::boolean ? "u8" : wgsl_name(type); }

std::string_view largest_literal(DType type) {
  return type == DType::f32 ? "3.4028234663852886e38" : "1.7976931348623157e308";
}

std::string ExpressionWriter::call(Function function, DType type,
                                   std::span<const std::string> arguments) {
  const std::string_view pattern = info_of(function).pattern(type);
  const DType held = register_type(type);
  if (pattern.find("_{3}") != pattern.npos &&
      std::find(needed_.begin(), needed_.end(), held) == needed_.end()) {
    needed_.push_back(held);
  }
  std::array<std::string_view, 4> parts{};
  std::copy(arguments.begin(), arguments.end(), parts.begin());
  parts[3] = name_of(held);
  return format_arguments({pattern.data(), pattern.size()},
                          fmt::make_format_args(parts[0], parts[1], parts[2], parts[3]));
}

std::string ExpressionWriter::call_defined(const Definition& definition,
                                           std::span<const std::string> arguments) {
  if (std::ranges::count(pasted_, definition.prefix, &Definition::prefix) == 0) {
    pasted_.push_back(&definition);
  }
  std::string list;
  for (std::size_t number = 0; number < arguments.size(); ++number) {
    list += formatted("{}({}), ", wgsl_name(definition.parameters[number]), arguments[number]);
  }
  return formatted("{}({}{}({}))", register_name(definition.result), definition.prefix,
                   definition.name, list);
}

std::string ExpressionWriter::value_of(std::span<const Step> steps, const Step& step) {
  const int place = step.arguments[0];
  if (step.source == Step::Source::leaf) return loaded(formatted("x{}", place), step.gives);
  if (step.source == Step::Source::number) {
    return loaded(formatted("params.number{}", place), step.gives);
  }
  const FunctionInfo& info = info_of(step.function);
  std::vector<std::string> arguments(info.arity);
  for (std::size_t number = 0; number < arguments.size(); ++number) {
    const int earlier = step.arguments[number];
    arguments[number] = converted(formatted("v{}", earlier), steps[earlier].gives,
                                  argument_type(step.function, step.takes, number));
  }
  if (info.definition != nullptr) return call_defined(*info.definition, arguments);
  if (step.function == Function::gather) {
    arguments[1] = formatted("pick_{}", input_name(steps[step.arguments[1]].arguments[0]));
    return loaded(call(step.function, step.takes, arguments), step.gives);
  }
  std::string value = call(step.function, step.takes, arguments);
  if (step.function == Function::copy) return converted(value, step.takes, step.gives);
  if (info.typing == Typing::indexed || step.takes != step.gives) return value;
  // A 16-bit float is computed as f32, and rounded after each function.
  return converted(value, register_type(step.takes), step.gives);
}

std::string ExpressionWriter::element_function(std::span<const Step> steps, DType result) {
  std::string parameters, body;
  for (std::size_t number = 0; number < steps.size(); ++number) {
    const Step& step = steps[number];
    if (step.source == Step::Source::leaf) {
      parameters += formatted("{}x{}: {}", parameters.empty() ? "" : ", ", int{step.arguments[0]},
                              memory_name(step.gives));
    }
    body += formatted("  let v{} = {};\n", number, value_of(steps, step));
  }
  const std::string last =
      converted(formatted("v{}", steps.size() - 1), steps.back().gives, result);
  return formatted("fn element({}) -> Value {{\n{}  return {};\n}}\n", parameters, body, last);
}

std::string ExpressionWriter::definitions() const {
  std::string text;
  for (const DType type : needed_) text += instantiate(type);
  for (const Definition* definition : pasted_) text += definition->text;
  return text;
}

}  // namespace weft::arrays
