#include "compiler/ir/overload.hpp"

#include <algorithm>
#include <array>

#include "base/format.hpp"

namespace weft::ir {
namespace {

// One parameter or result of a signature.
struct Pattern {
  enum class Form : std::uint8_t { value, matrix, special };
  Form form = Form::value;
  std::string_view scalar;  // "T", "int", a type's name, or the whole of a special pattern
  std::optional<Scalar> fixed;
  char columns = '1';  // a digit or a variable's letter
  char rows = '1';
};

struct Signature {
  std::string_view kinds;
  std::string_view text;
  std::uint32_t scalars = 0;  // a bit for each Scalar that T can be
  std::vector<Pattern> parameters;
  Pattern result;
};

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + separator.size(), text.size()));
  }
  return pieces;
}

// The order in which WGSL prefers types for abstract arguments, then the rest.
constexpr Scalar by_preference[] = {
    Scalar::abstract_int, Scalar::i32, Scalar::u32,     Scalar::abstract_float,
    Scalar::f32,          Scalar::f16, Scalar::boolean, Scalar::i64,
    Scalar::u64,          Scalar::f64, Scalar::i8,      Scalar::u8,
    Scalar::i16,          Scalar::u16, Scalar::bf16};

std::uint32_t bit_of(Scalar scalar) { return 1U << static_cast<unsigned>(scalar); }

std::uint32_t parse_kinds(std::string_view text) {
  if (text.empty()) return bit_of(Scalar::i32);  // T is unused: any one choice will do
  const std::vector<std::string_view> kinds = split(text, " ");
  const auto has = [&](std::string_view kind) { return std::ranges::count(kinds, kind) != 0; };
  std::uint32_t scalars = 0;
  for (const Scalar scalar : by_preference) {
    const std::string_view kind = is_float(scalar)     ? "float"
                                  : is_signed(scalar)  ? "signed"
                                  : is_integer(scalar) ? "unsigned"
                                                       : "bool";
    if (has(name_of(scalar)) || (has(kind) && (!is_abstract(scalar) || has("abstract")))) {
      scalars |= bit_of(scalar);
    }
  }
  return scalars;
}

Pattern parse_pattern(std::string_view text) {
  if (text == "X") text = "vecW<T>";
  Pattern pattern{.scalar = text};
  if (text.starts_with("vec")) {
    pattern = {.scalar = text.substr(5, text.size() - 6), .rows = text[3]};
  } else if (text.starts_with("mat")) {
    pattern = {.form = Pattern::Form::matrix, .scalar = "T", .columns = text[3], .rows = text[5]};
  }
  for (const Scalar scalar : by_preference) {
    if (name_of(scalar) == pattern.scalar) pattern.fixed = scalar;
  }
  if (!pattern.fixed && pattern.scalar != "T" && pattern.scalar != "int") {
    pattern.form = Pattern::Form::special;
  }
  return pattern;
}

Signature parse_signature(std::string_view text) {
  const std::size_t colon = text.find(": ");
  Signature signature{.kinds = text.substr(0, colon), .text = text.substr(colon + 2)};
  signature.scalars = parse_kinds(signature.kinds);
  const std::size_t arrow = signature.text.find(" -> ");
  for (const std::string_view parameter : split(signature.text.substr(0, arrow), ", ")) {
    signature.parameters.push_back(parse_pattern(parameter));
  }
  signature.result = parse_pattern(signature.text.substr(arrow + 4));
  return signature;
}

const std::vector<Signature>& parsed_signatures(Op op) {
  // Never destroyed, so that a kernel can still be compiled while the program exits.
  static const auto* const table = [] {
    auto* all = new std::array<std::vector<Signature>, op_count>;
    for (std::size_t i = 0; i < op_count; ++i) {
      for (const std::string_view text : split(signatures_of(static_cast<Op>(i)), "; ")) {
        (*all)[i].push_back(parse_signature(text));
      }
    }
    return all;
  }();
  return (*table)[static_cast<std::size_t>(op)];
}

bool holds_atomic(const Type& type) {
  if (type.is(Type::Kind::atomic)) return true;
  if (type.is(Type::Kind::array)) return holds_atomic(*type.element);
  return std::ranges::any_of(type.members,
                             [](const Member& member) { return holds_atomic(*member.type); });
}

// Tries one signature with one choice of T.
class Matcher {
 public:
  Matcher(Types& types, Scalar chosen) : types_(types), chosen_(chosen) {}

  // The parameter's type if `argument` can be passed for it, or else null.
  const Type* match(const Pattern& pattern, const Type* argument) {
    if (pattern.form == Pattern::Form::special) return match_pointer(pattern, argument);
    Scalar scalar = pattern.fixed.value_or(chosen_);
    if (pattern.scalar == "int")
      scalar = argument->scalar == Scalar::u32 ? Scalar::u32 : Scalar::i32;
    if (!converts_to(argument->scalar, scalar)) return nullptr;
    const bool fits = pattern.form == Pattern::Form::matrix
                          ? argument->is_matrix() && bind(pattern.columns, argument->count) &&
                                bind(pattern.rows, argument->element->count)
                          : (argument->is_scalar() || argument->is_vector()) &&
                                bind(pattern.rows, argument->width());
    if (!fits) return nullptr;
    return argument->scalar == scalar ? argument : types_.with_scalar(argument, scalar);
  }

  const Type* result(const Pattern& pattern, std::span<const Type* const> parameters) {
    const Scalar scalar = pattern.fixed.value_or(chosen_);
    switch (pattern.form) {
      case Pattern::Form::value: return types_.vector(scalar, size(pattern.rows));
      case Pattern::Form::matrix:
        return types_.matrix(scalar, size(pattern.columns), size(pattern.rows));
      default: return pattern.scalar == "void" ? types_.none() : special(pattern, *parameters[0]);
    }
  }

 private:
  const Type* match_pointer(const Pattern& pattern, const Type* argument) const {
    if (!argument->is_pointer() || argument->access != Access::read_write) return nullptr;
    const Type& target = *argument->element;
    const bool is_atomic = target.is(Type::Kind::atomic);
    const bool fits = pattern.scalar == "atomic" ? is_atomic && target.scalar == chosen_
                                                 : argument->space == Space::workgroup &&
                                                       (is_atomic || !holds_atomic(target));
    return fits ? argument : nullptr;
  }

  const Type* special(const Pattern& pattern, const Type& first) {
    if (pattern.scalar == "target") {
      return first.element->is(Type::Kind::atomic) ? first.element->element : first.element;
    }
    if (pattern.scalar == "exchange_result") {
      return types_.result_structure(
          formatted("__atomic_compare_exchange_result_{}", name_of(chosen_)),
          {{"old_value", types_.scalar(chosen_)}, {"exchanged", types_.scalar(Scalar::boolean)}});
    }
    const std::string width = first.is_vector() ? formatted("vec{}_", first.count) : "";
    const Scalar exponent = is_abstract(chosen_) ? Scalar::abstract_int : Scalar::i32;
    const Member second = pattern.scalar == "frexp_result"
                              ? Member{"exp", types_.vector(exponent, first.width())}
                              : Member{"whole", &first};
    return types_.result_structure(formatted("__{}_{}{}", pattern.scalar, width, name_of(chosen_)),
                                   {{"fract", &first}, second});
  }

  bool bind(char letter, std::uint64_t value) {
    if (letter <= '9') return value == size(letter);
    if (value == 1 && letter != 'W') return false;
    std::uint8_t& bound = sizes_[letter - 'A'];
    if (bound == 0) bound = static_cast<std::uint8_t>(value);
    return bound == value;
  }

  std::uint64_t size(char letter) const {
    return letter <= '9' ? letter - '0' : sizes_[letter - 'A'];
  }

  Types& types_;
  Scalar chosen_;
  std::array<std::uint8_t, 26> sizes_{};
};

std::optional<Overload> try_signature(Matcher matcher, const Signature& signature,
                                      std::span<const Type* const> arguments) {
  Overload overload;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Type* parameter = matcher.match(signature.parameters[i], arguments[i]);
    if (parameter == nullptr) return std::nullopt;
    overload.parameters.push_back(parameter);
  }
  overload.result = matcher.result(signature.result, overload.parameters);
  return overload;
}

}  // namespace

bool converts_to(Scalar from, Scalar to) {
  if (from == Scalar::abstract_int) return to != Scalar::boolean;
  return from == Scalar::abstract_float ? is_float(to) : from == to;
}

std::optional<Overload> match_overload(Types& types, Op op, std::span<const Type* const> arguments,
                                       bool allow_abstract) {
  const std::vector<Signature>& signatures = parsed_signatures(op);
  for (const Scalar chosen : by_preference) {
    if (is_abstract(chosen) && !allow_abstract) continue;
    for (const Signature& signature : signatures) {
      if ((signature.scalars & bit_of(chosen)) == 0) continue;
      if (signature.parameters.size() != arguments.size()) continue;
      if (auto overload = try_signature({types, chosen}, signature, arguments)) return overload;
    }
  }
  return std::nullopt;
}

std::string describe_overloads(Op op) {
  std::string text;
  for (const Signature& signature : parsed_signatures(op)) {
    const std::size_t arrow = signature.text.find(" -> ");
    text += formatted("{}  ({}){}", text.empty() ? "" : "\n", signature.text.substr(0, arrow),
                      signature.text.substr(arrow));
    std::string_view joint = ", where T is ";
    for (const std::string_view kind : split(signature.kinds, " ")) {
      if (kind == "abstract") continue;
      text += formatted("{}{}{}", joint, kind, kind.ends_with("signed") ? " integer" : "");
      joint = " or ";
    }
    if (signature.text.find('X') != std::string_view::npos) text += ", and X is T or a vector of T";
  }
  return text;
}

}  // namespace weft::ir
