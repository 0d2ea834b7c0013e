#include "base/format.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/kernel_file.hpp"
#include "cli/outputs.hpp"
#include "cli/status.hpp"
#include "cli/variables.hpp"

namespace weft::cli {
namespace {

Grid grid_of(const RunOptions& options) {
  if (options.threads.has_value() == options.groups.has_value()) {
    throw UsageError("run takes exactly one of --threads and --groups");
  }
  if (options.threads) return {.threads = parse_extent("--threads", *options.threads)};
  return {.groups = parse_extent("--groups", *options.groups)};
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
  const std::vector<Destination> destinations = destinations_of(options);
  std::vector<Assignment> assignments = parse_assignments(options.values);
  Session session(options.session);

  const KernelFile file(options.file);
  const Kernel kernel =
      session.device().kernel(file.text(), file.options(options.entry, assignments));
  std::erase_if(assignments,
                [&](const Assignment& given) { return file.has_override(given.name); });
  const KernelVariables variables(kernel, assignments, file.info().overrides);
  for (const std::string& name : options.printed) variables.require_given(name);
  for (const auto& [name, path] : destinations) {
    variables.require_uniform_type(name);
    require_writable(path);
  }

  kernel.run(grid, variables.arguments());
  session.device().wait();

  // Files go last, so that no failure comes after one has been replaced.
  for (const std::string& name : options.printed) variables.print_values(name);
  flush_output();
  std::vector<Output> outputs;
  outputs.reserve(destinations.size());
  for (const auto& [name, path] : destinations) outputs.push_back({path, variables.array(name)});
  save_together(outputs);
  session.finish();
}

}  // namespace weft::cli
