#include "array/expression/functions.hpp"

namespace weft::expression {

// The families, each from the file of its name.
std::vector<Function> core_functions();
std::vector<Function> linalg_functions();
std::vector<Function> creation_functions();
std::vector<Function> indexing_functions();
std::vector<Function> manipulation_functions();
std::vector<Function> statistics_functions();
std::vector<Function> type_functions();
std::vector<Function> signal_functions();
std::vector<Function> scan_functions();

namespace {

// clang-format off
constexpr std::vector<Function> (*families[])() = {
    core_functions,
    linalg_functions,
    creation_functions,
    indexing_functions,
    manipulation_functions,
    statistics_functions,
    type_functions,
    signal_functions,
    scan_functions,
};
// clang-format on

}  // namespace

Result::Result(const std::vector<Array>& arrays) {
  Sequence tuple;
  for (const Array& array : arrays) tuple.items.push_back({array});
  value = {std::move(tuple)};
}

std::span<const Function> functions() {
  static const std::vector<Function> table = [] {
    std::vector<Function> all;
    for (const auto family : families) {
      for (Function& function : family()) all.push_back(std::move(function));
    }
    return all;
  }();
  return table;
}

}  // namespace weft::expression
