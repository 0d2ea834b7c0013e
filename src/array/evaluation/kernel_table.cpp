#include "array/evaluation/kernel_table.hpp"

#include <string>
#include <unordered_map>
#include <utility>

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

}  // namespace

Kernel find_kernel(const Device& device, const KernelSpec& spec, const Parameters& parameters) {
  Table& table = table_of(device);
  std::string key = spec.key();
  if (const auto found = table.find(key); found != table.end()) return found->second.kernel;
  KernelSource source = generate(spec, parameters);
  Kernel kernel = device.kernel(source.text, {.file = source.file});
  if (table.size() == most_kernels) table.clear();
  table.emplace(std::move(key), Entry{kernel, std::move(source)});
  return kernel;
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
