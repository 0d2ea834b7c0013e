// Makes a `Definition` from WGSL text. The compiler checks the text first, so the walk over its
// tokens here meets only valid syntax.

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "array/graph/definitions.hpp"
#include "array/graph/renaming.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/suggest.hpp"
#include "compiler/wgsl/syntax/lexer.hpp"
#include "weft/compile.hpp"

namespace weft::arrays {
namespace {

using wgsl::Symbol;
using wgsl::Token;

std::optional<DType> type_spelled(std::string_view spelling) {
  if (spelling == "vec2f") return DType::c64;
  for (int number = 0; number <= static_cast<int>(DType::c128); ++number) {
    const auto type = static_cast<DType>(number);
    if (spelling == wgsl_name(type)) return type;
  }
  return std::nullopt;
}

class Reader {
 public:
  explicit Reader(const Source& source)
      : source_(source),
        reporter_(source),
        tokens_(wgsl::tokenize(reporter_, source.text, {1, 1})) {
    int depth = 0;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (depth == 0) note_declaration(at);
      depth += int{is(at, Symbol::left_brace)} - int{is(at, Symbol::right_brace)};
    }
  }

  Definition read(std::string_view entry) const {
    const std::size_t name = find_function(entry);
    Definition definition{.name = std::string(tokens_[name].text),
                          .prefix = formatted("d{}_", hash_of(source_.text).hex().substr(0, 16)),
                          .uses_f16 = uses_f16_,
                          .cost = std::clamp(static_cast<int>(tokens_.size() / 8), 1, 80)};
    read_signature(name, definition);
    definition.text = with_prefix(source_, definition.prefix);
    return definition;
  }

  Location place_of(std::string_view entry) const { return tokens_[find_function(entry)].location; }

 private:
  bool is(std::size_t at, Symbol symbol) const { return tokens_[at].symbol == symbol; }

  [[noreturn]] void refuse(std::size_t at, std::string_view message) const {
    fail_at(source_, tokens_[at].location, message);
  }

  void note_declaration(std::size_t at) {
    const Token& token = tokens_[at];
    if (is(at, Symbol::var) || is(at, Symbol::override_) || token.text == "import") {
      refuse(at, formatted("an element-wise function's source cannot have '{}' at module scope; "
                           "pass values as arguments",
                           token.text));
    }
    if (is(at, Symbol::at) && tokens_[at + 1].text != "must_use") {
      refuse(at, formatted("an element-wise function cannot be '@{}'", tokens_[at + 1].text));
    }
    uses_f16_ = uses_f16_ || token.text == "f16";
    if (is(at, Symbol::fn)) functions_.push_back(at + 1);
    if (is(at, Symbol::alias)) aliases_.emplace(tokens_[at + 1].text, at + 3);
    if (is(at, Symbol::fn) || is(at, Symbol::alias) || is(at, Symbol::const_) ||
        is(at, Symbol::struct_)) {
      declared_.insert(tokens_[at + 1].text);
    }
  }

  std::size_t find_function(std::string_view entry) const {
    if (functions_.empty()) refuse(tokens_.size() - 1, "the source has no function");
    if (entry.empty()) return functions_.back();
    std::vector<std::string_view> names;
    for (const std::size_t name : functions_) {
      if (tokens_[name].text == entry) return name;
      names.push_back(tokens_[name].text);
    }
    fail(ErrorCode::invalid_argument, "{} has no function '{}'{}", source_.file, entry,
         did_you_mean(entry, names));
  }

  // The type that starts at a token, with aliases resolved, as far as a vector of scalars goes.
  std::string spelling_at(std::size_t at) const {
    while (aliases_.contains(tokens_[at].text)) at = aliases_.at(tokens_[at].text);
    if (declared_.contains(tokens_[at].text)) return "a structure";
    if (tokens_[at].text != "vec2" || aliases_.contains("vec2"))
      return std::string(tokens_[at].text);
    std::size_t part = at + 2;
    while (aliases_.contains(tokens_[part].text)) part = aliases_.at(tokens_[part].text);
    return formatted("vec2<{}>", tokens_[part].text);
  }

  DType type_at(std::size_t at) const {
    const std::string spelling = spelling_at(at);
    if (const std::optional<DType> type = type_spelled(spelling)) return *type;
    refuse(at, formatted("an element-wise function takes and gives scalars, or vec2<f32> and "
                         "vec2<f64> for complex numbers, not {}",
                         spelling));
  }

  void read_signature(std::size_t name, Definition& definition) const {
    std::size_t at = name;
    for (; !is(at, Symbol::arrow) && !is(at, Symbol::left_brace); ++at) {
      if (is(at, Symbol::colon)) definition.parameters.push_back(type_at(at + 1));
    }
    if (!is(at, Symbol::arrow)) refuse(name, "an element-wise function must return a value");
    if (definition.parameters.empty() || definition.parameters.size() > most_arguments) {
      refuse(name, formatted("an element-wise function has 1 to {} parameters, not {}",
                             most_arguments, definition.parameters.size()));
    }
    definition.result = type_at(at + 1);
  }

  const Source& source_;
  wgsl::Reporter reporter_;
  std::vector<Token> tokens_;
  bool uses_f16_ = false;
  std::vector<std::size_t> functions_;               // The tokens of their names.
  std::map<std::string_view, std::size_t> aliases_;  // The first token of each one's type.
  std::set<std::string_view> declared_;
};

// Calls the function from only some invocations, as a fused kernel does, so that the compiler
// refuses a barrier or a subgroup operation now.
void check_as_called(const Source& source, const Definition& definition, Location where) {
  std::string arguments;
  for (const DType type : definition.parameters) arguments += formatted("{}(), ", wgsl_name(type));
  try {
    check_source(formatted("{0}\n@compute @workgroup_size(64)\n"
                           "fn {1}main(@builtin(local_invocation_index) {1}lane: u32) {{\n"
                           "  if {1}lane == 0 {{ _ = {2}({3}); }}\n}}\n",
                           source.text, definition.prefix, definition.name, arguments),
                 source.file);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_source) throw;
    fail_at(source, where,
            "an element-wise function cannot use a barrier, or work with other invocations");
  }
}

}  // namespace

Definition read_definition(std::string_view text, std::string_view entry, std::string_view file) {
  check_source(text, file);
  const Source source{std::string(file), std::string(text)};
  const Reader reader(source);
  Definition definition = reader.read(entry);
  check_as_called(source, definition, reader.place_of(entry));
  return definition;
}

}  // namespace weft::arrays
