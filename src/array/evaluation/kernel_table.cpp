#include "array/evaluation/kernel_table.hpp"

#include <string>
#include <unordered_map>
#include <utility>

#include "array/codegen/expression.hpp"
#include "array/codegen/kernel_files.hpp"
#include "array/graph/renaming.hpp"
#include "base/format.hpp"

namespace weft::arrays {
namespace {

// A table that reaches this size starts again, and the device's own cache takes over for a while.
constexpr std::size_t most_kernels = 4096;

struct Entry {
  Kernel kernel;
  KernelSource source;
};

using Table = std::unordered_map<std::string, Entry>;

// Never destroyed, as a global array may be evaluated after `main` has returned.
Table& table_of(const Device& device) {
  static auto* const tables = new std::vector<std::pair<Device, Table>>;
  for (auto& [owner, table] : *tables) {
    if (owner == device) return table;
  }
  return tables->emplace_back(device, Table()).second;
}

Kernel add_kernel(const Device& device, std::string key, KernelSource source,
                  std::vector<std::string> unchecked = {}) {
  Table& table = table_of(device);
  Kernel kernel = device.kernel(
      source.text, {.entry = source.entry, .file = source.file, .unchecked = std::move(unchecked)});
  if (table.size() == most_kernels) table.clear();
  table.emplace(std::move(key), Entry{kernel, std::move(source)});
  return kernel;
}

}  // namespace

Kernel find_kernel(const Device& device, const KernelSpec& spec, const Parameters& parameters) {
  const Table& table = table_of(device);
  std::string key = spec.key();
  if (const auto found = table.find(key); found != table.end()) return found->second.kernel;
  return add_kernel(device, std::move(key), generate(spec, parameters));
}

Inset find_inset(const KernelSpec& spec, const Parameters& parameters, const std::string& name) {
  static auto* const table = new std::unordered_map<std::string, Inset>;
  std::string key = spec.key();
  if (const auto found = table->find(key); found != table->end()) return found->second;
  const KernelSource source = generate(spec, parameters);
  Inset inset{.name = source.file,
              .source = with_prefix({source.file, source.text}, name + "_"),
              .uses_f16 = uses_f16(spec.steps),
              .dtype = spec.output.dtype};
  const std::string entry = name + "_finish";
  inset.source.replace(inset.source.rfind(entry), entry.size(), name);
  if (table->size() == most_kernels) table->clear();
  return table->emplace(std::move(key), std::move(inset)).first->second;
}

Kernel library_kernel(const Device& device, std::string_view name, const Prelude& prelude,
                      std::initializer_list<std::string_view> files, std::string_view entry,
                      std::initializer_list<std::string_view> unchecked) {
  std::string key = prelude.key();
  for (const std::string_view part : files) key.append(part).push_back(' ');
  key.append(entry).append(" ").append(name);
  const Table& table = table_of(device);
  if (const auto found = table.find(key); found != table.end()) {
#ifndef NDEBUG
    if (!found->second.source.text.starts_with(prelude.text())) {
      fail(ErrorCode::internal, "{}: two preludes have one key", name);
    }
#endif
    return found->second.kernel;
  }
  KernelSource source{std::string(name), prelude.text(), std::string(entry)};
  for (const std::string_view file : files) source.text.append(kernel_file(file));
  return add_kernel(device, std::move(key), std::move(source),
                    std::vector<std::string>(unchecked.begin(), unchecked.end()));
}

std::future<void> compile_ahead(const Device& device, const KernelSpec& spec,
                                const Parameters& parameters) {
  if (table_of(device).contains(spec.key())) return {};
  return std::async([device, source = generate(spec, parameters)] {
    device.kernel(source.text, {.file = source.file});
  });
}

std::vector<KernelSource> known_sources(const Device& device) {
  const auto lock = lock_graph();
  std::vector<KernelSource> sources;
  for (const auto& [key, entry] : table_of(device)) sources.push_back(entry.source);
  return sources;
}

}  // namespace weft::arrays
