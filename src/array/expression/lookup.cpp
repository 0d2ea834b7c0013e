#include "array/expression/lookup.hpp"

#include <unordered_map>
#include <vector>

namespace weft::expression {

const Function* function_named(std::string_view name) {
  static const auto table = [] {
    std::unordered_map<std::string_view, const Function*> all;
    for (const Function& function : functions()) all.emplace(function.name, &function);
    return all;
  }();
  const auto found = table.find(name);
  return found == table.end() ? nullptr : found->second;
}

Value call_built_in(const Function& function, std::span<const Value> arguments,
                    std::span<const std::string_view> keywords) {
  if (!function.signature.starts_with('*')) {
    return function.body(Call(function.name, function.signature, arguments, keywords)).value;
  }
  const auto named = arguments.end() - std::ssize(keywords);
  std::vector<Value> gathered{{Sequence{{arguments.begin(), named}}}};
  gathered.insert(gathered.end(), named, arguments.end());
  return function.body(Call(function.name, function.signature.substr(1), gathered, keywords)).value;
}

}  // namespace weft::expression
