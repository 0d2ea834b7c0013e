#include "array/expression/call.hpp"

#include <algorithm>
#include <optional>

#include "base/format.hpp"
#include "base/suggest.hpp"

namespace weft::expression {

Call::Call(std::string_view function, std::string_view signature, std::span<const Value> arguments,
           std::span<const std::string_view> keywords)
    : function_(function) {
  std::optional<std::size_t> first_keyword_only;
  while (!signature.empty()) {
    const std::string_view word = signature.substr(0, signature.find(", "));
    signature.remove_prefix(std::min(word.size() + 2, signature.size()));
    if (word == "*") {
      first_keyword_only = parameters_.size();
    } else {
      parameters_.push_back({word.substr(0, word.find('=')), !word.ends_with('=')});
    }
  }

  const std::size_t positional = arguments.size() - keywords.size();
  const std::size_t most = first_keyword_only.value_or(parameters_.size());
  if (positional > most) {
    fail(ErrorCode::invalid_argument, "{} takes at most {} argument{} by position, not {}",
         function, most, most == 1 ? "" : "s", positional);
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Parameter& parameter =
        i < positional ? parameters_[i] : parameter_named(keywords[i - positional]);
    if (parameter.value != nullptr) {
      fail(ErrorCode::invalid_argument, "{}: '{}' is given twice", function, parameter.name);
    }
    parameter.value = &arguments[i];
  }
  for (const Parameter& parameter : parameters_) {
    if (parameter.required && parameter.value == nullptr) {
      fail(ErrorCode::invalid_argument, "{}: '{}' is missing", function, parameter.name);
    }
  }
}

bool Call::given(std::size_t position) const {
  const Value* value = parameters_[position].value;
  return value != nullptr && !value->as<None>();
}

std::string Call::role_of(std::size_t position) const {
  return formatted("{}: '{}'", function_, parameters_[position].name);
}

Call::Parameter& Call::parameter_named(std::string_view keyword) {
  for (Parameter& parameter : parameters_) {
    if (parameter.name == keyword) return parameter;
  }
  std::string names;
  std::vector<std::string_view> known;
  for (const Parameter& parameter : parameters_) {
    known.push_back(parameter.name);
    names += formatted("{}{}", names.empty() ? "" : ", ", parameter.name);
  }
  fail(ErrorCode::invalid_argument, "{} has no parameter '{}'; it takes {}{}", function_, keyword,
       names, did_you_mean(keyword, known));
}

}  // namespace weft::expression
