#include "device/names.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/format.hpp"

namespace weft::detail {

std::string resolve_alias(const Reflection& reflection, std::string_view name) {
  const Alias* longest = nullptr;
  for (const Alias& alias : reflection.aliases) {
    const std::size_t length = alias.name.size();
    const bool matches = name.starts_with(alias.name) &&
                         (name.size() == length || name[length] == '.' || name[length] == '[');
    if (matches && (longest == nullptr || length > longest->name.size())) longest = &alias;
  }
  if (longest == nullptr) return std::string(name);
  return longest->target + std::string(name.substr(longest->name.size()));
}

std::optional<TableElement> table_element(std::string_view name) {
  const std::size_t open = name.find('[');
  if (open == std::string_view::npos) return std::nullopt;
  TableElement element{name.substr(0, open)};
  const char* const last = name.data() + name.size();
  const auto [end, error] = std::from_chars(name.data() + open + 1, last, element.index);
  if (error != std::errc() || end == last || *end != ']') return std::nullopt;
  return element;
}

bool has_tables(const Reflection& reflection) {
  return std::ranges::any_of(reflection.bindings,
                             [](const BindingInfo& one) { return one.array_count.has_value(); });
}

Reflection with_sizes(Reflection reflection, const TableSizes& sizes) {
  auto size = sizes.begin();
  for (BindingInfo& binding : reflection.bindings) {
    if (binding.array_count) binding.array_count = *size++;
  }
  return reflection;
}

Reflection flatten_tables(Reflection reflection) {
  std::vector<BindingInfo> all = std::exchange(reflection.bindings, {});
  std::ranges::stable_partition(all, [](const BindingInfo& one) { return !one.array_count; });
  for (BindingInfo& binding : all) {
    const std::optional<std::uint32_t> count = std::exchange(binding.array_count, std::nullopt);
    if (!count) reflection.bindings.push_back(binding);
    for (std::uint32_t index = 0; index < count.value_or(0); ++index) {
      reflection.bindings.emplace_back(binding).name += formatted("[{}]", index);
    }
  }
  return reflection;
}

}  // namespace weft::detail
