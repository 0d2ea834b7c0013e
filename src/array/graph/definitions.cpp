#include "array/graph/definitions.hpp"

#include <deque>
#include <unordered_map>
#include <utility>

#include "array/codegen/kernel_files.hpp"
#include "array/graph/lock.hpp"
#include "base/format.hpp"

namespace weft::arrays {
namespace {

struct Entry {
  Definition definition;
  FunctionInfo info{};
};

// Entries stay for good, as kernels are found by their numbers. Guarded by `lock_graph`.
struct Registry {
  std::deque<Entry> entries;
  std::unordered_map<std::string, Function> known;
};

Registry& registry() {
  static auto* const all = new Registry;
  return *all;
}

}  // namespace

Function define_function(std::string_view source, std::string_view entry, std::string_view file) {
  std::string key = formatted("{} {} {}", entry.size(), entry, source);
  const auto lock = lock_graph();
  auto& [entries, known] = registry();
  if (const auto found = known.find(key); found != known.end()) return found->second;
  const auto function = Function(static_cast<std::size_t>(Function::defined) + entries.size());
  Entry& added = entries.emplace_back(Entry{read_definition(source, entry, file)});
  added.info = {.name = added.definition.name,
                .arity = static_cast<int>(added.definition.parameters.size()),
                .typing = Typing::declared,
                .cost = added.definition.cost,
                .definition = &added.definition};
  known.emplace(std::move(key), function);
  return function;
}

Function library_function(std::string_view file, std::string_view entry, std::string_view prelude) {
  return define_function(std::string(prelude).append(kernel_file(file)), entry, file);
}

const FunctionInfo& defined_info(Function function) {
  const auto lock = lock_graph();
  const auto first = static_cast<std::size_t>(Function::defined);
  return registry().entries[static_cast<std::size_t>(function) - first].info;
}

}  // namespace weft::arrays
