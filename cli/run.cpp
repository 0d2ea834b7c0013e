#include <algorithm>

#include "base/format.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/kernel_file.hpp"
#include "cli/outputs.hpp"
#include "cli/status.hpp"
#include "cli/variables.hpp"
#include "compiler/language.hpp"
#include "device/automatic.hpp"
#include "device/names.hpp"

namespace weft::cli {
namespace {

Grid grid_of(const RunOptions& options) {
  if (options.threads.has_value() == options.groups.has_value()) {
    throw UsageError("run takes exactly one of --threads and --groups");
  }
  if (options.threads) return {.threads = parse_extent("--threads", *options.threads)};
  return {.groups = parse_extent("--groups", *options.groups)};
}

std::array<std::uint32_t, 3> block_size_of(const std::string& text, Language language) {
  if (language != Language::cuda) throw UsageError("--block is only for a CUDA source");
  const Extent extent = parse_extent("--block", text);
  const auto checked = [&](std::int64_t count) {
    if (count > 0 && count <= 1 << 16) return static_cast<std::uint32_t>(count);
    throw UsageError(formatted("--block takes counts from 1 to 65536, not '{}'", text));
  };
  return {checked(extent.x), checked(extent.y), checked(extent.z)};
}

/// For a language that only one back end takes, "auto" means that one.
SessionOptions session_for(const RunOptions& options) {
  SessionOptions session = options.session;
  const Language language = language_of("", {.file = options.file});
  if (is_foreign(language) &&
      (session.device ? session.device == "auto" : detail::default_is_automatic())) {
    session.device = choose_device({.backends = {backend_of(language)}}).info().id;
  }
  return session;
}

/// One `--out NAME=OUT.npy`.
struct Destination {
  std::string name;
  std::string path;
};

std::vector<Destination> destinations_of(const RunOptions& options) {
  std::vector<Destination> destinations;
  for (const std::string& word : options.outputs) {
    const auto [name, path] = split_assignment(word, "--out NAME=OUT.npy");
    for (const Destination& earlier : destinations) {
      if (!same_file(earlier.path, path)) continue;
      throw UsageError(formatted("--out names the file '{}' twice", path));
    }
    destinations.push_back({name, path});
  }
  return destinations;
}

}  // namespace

void run(const RunOptions& options) {
  const Grid grid = grid_of(options);
  std::vector<Destination> destinations = destinations_of(options);
  std::vector<Assignment> assignments = parse_assignments(options.values);
  Session session(session_for(options));

  const KernelFile file(options.file, options.defines);
  KernelOptions how = file.options(options.entry, assignments);
  if (options.block) how.block_size = block_size_of(*options.block, language_of(file.text(), how));
  const Kernel kernel = session.device().kernel(file.text(), how);
  std::erase_if(assignments,
                [&](const Assignment& given) { return file.has_override(given.name); });
  std::vector<std::string> printed = options.printed;
  const auto resolve = [&](std::string& name) {
    name = detail::resolve_alias(kernel.reflection(), name);
  };
  std::ranges::for_each(assignments, resolve, &Assignment::name);
  std::ranges::for_each(destinations, resolve, &Destination::name);
  std::ranges::for_each(printed, resolve);
  const KernelVariables variables(kernel, assignments, file.info().overrides);
  for (const std::string& name : printed) variables.require_given(name);
  for (const auto& [name, path] : destinations) {
    variables.require_uniform_type(name);
    require_writable(path);
  }

  kernel.run(grid, variables.arguments());
  session.device().wait();

  // Files go last, so that no failure comes after one has been replaced.
  for (const std::string& name : printed) variables.print_values(name);
  flush_output();
  std::vector<Output> outputs;
  outputs.reserve(destinations.size());
  for (const auto& [name, path] : destinations) outputs.push_back({path, variables.array(name)});
  save_together(outputs);
  session.finish();
}

}  // namespace weft::cli
