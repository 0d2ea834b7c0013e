#include <algorithm>
#include <deque>

#include "base/format.hpp"
#include "device/call.hpp"

// Puts the variables' own names in place of aliases, and one argument for each buffer in place of a
// table. A kernel is compiled for the sizes of its tables, and then has no tables.

namespace weft::detail {
namespace {

/// The number of the table called `name` among the tables; their count if there is none.
std::size_t table_number(const Reflection& declared, std::string_view name) {
  std::size_t number = 0;
  for (const BindingInfo& binding : declared.bindings) {
    if (!binding.array_count) continue;
    if (binding.name == name) break;
    ++number;
  }
  return number;
}

}  // namespace

bool Call::takes(const Argument& argument) const {
  if (!kernel_->renames()) return find(argument.name_) < slots_.size();
  const Reflection& declared = kernel_->declared();
  const std::string name = resolve_alias(declared, argument.name_);
  return std::ranges::count(declared.bindings, variable_of(name), &BindingInfo::name) > 0;
}

void Call::assign(Arguments arguments, bool lenient) {
  if (!kernel_->renames()) {
    assign_named(arguments, lenient);
    return require_all();
  }
  const Reflection& declared = kernel_->declared();
  // No table is called "", so its number is their count.
  std::vector<std::optional<std::uint64_t>> sizes(table_number(declared, ""));
  std::deque<std::string> names;
  std::vector<Argument> renamed;
  for (Argument argument : arguments) {
    argument.name_ = names.emplace_back(resolve_alias(declared, argument.name_));
    const std::optional<TableElement> element = table_element(argument.name_);
    const std::size_t table = table_number(declared, element ? element->table : argument.name_);
    if (table == sizes.size() || element) {
      renamed.push_back(argument);
      if (table == sizes.size()) continue;
      sizes[table] = std::max(sizes[table].value_or(0), std::uint64_t{element->index} + 1);
      continue;
    }
    if (argument.kind_ != Argument::Kind::buffers) {
      refuse(argument.name_, formatted("it is a table, and takes a list of buffers, or each as "
                                       "'{0}[0]', '{0}[1]' and so on",
                                       argument.name_));
    }
    if (!kernel_->awaits_tables() && argument.count_ != kernel_->table_sizes()[table]) {
      refuse(argument.name_, formatted("it was recorded with {} buffers, and cannot change to {}",
                                       kernel_->table_sizes()[table], argument.count_));
    }
    sizes[table] = std::max<std::uint64_t>(sizes[table].value_or(0), argument.count_);
    for (std::size_t index = 0; index < argument.count_; ++index) {
      renamed.emplace_back(names.emplace_back(formatted("{}[{}]", argument.name_, index)),
                           static_cast<const RawBuffer*>(argument.data_)[index]);
      renamed.back().type_ = argument.type_;
    }
  }
  if (kernel_->awaits_tables()) choose_tables(sizes, renamed.size());
  assign_named(renamed, lenient);
  require_all();
}

void Call::choose_tables(std::span<const std::optional<std::uint64_t>> given,
                         std::size_t arguments) {
  TableSizes sizes;
  for (const BindingInfo& binding : kernel_->reflection().bindings) {
    if (!binding.array_count) continue;
    const std::optional<std::uint64_t> size = given[sizes.size()];
    if (!size) {
      refuse(binding.name, formatted("it is missing; it is a table of {}", binding.layout.type));
    }
    if (*size > arguments) {
      refuse(binding.name, formatted("buffers before number {} are missing", *size - 1));
    }
    // GLSL gives a table that has no size the one that its constant indices need.
    if (*binding.array_count != 0 && *size > *binding.array_count && !kernel_->is_foreign()) {
      refuse(binding.name,
             formatted("it holds at most {} buffers, not {}", *binding.array_count, *size));
    }
    sizes.push_back(*size);
  }
  kernel_ = &kernel_->with_tables(sizes);
  start(signature_of(*kernel_));
}

}  // namespace weft::detail
