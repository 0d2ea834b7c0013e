#include <algorithm>
#include <functional>
#include <vector>

#include "base/file.hpp"
#include "base/format.hpp"
#include "base/suggest.hpp"
#include "cli/bench/timing.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/kernel_file.hpp"
#include "cli/outputs.hpp"
#include "cli/status.hpp"

namespace weft::cli {
namespace {

Target target_named(const std::string& name) {
  if (name == "spirv") return Target::spirv;
  if (name == "cuda") return Target::cuda;
  if (name == "ir") return Target::ir;
  fail(ErrorCode::unsupported, "the target '{}' is not built in yet, only spirv, cuda and ir",
       name);
}

void report_time(const std::function<void()>& translate) {
  std::vector<double> samples(5);
  for (double& sample : samples) sample = benchmark::milliseconds_of(translate);
  tell(formatted("translated in {:.3f} ms", benchmark::median(samples)));
}

}  // namespace

int check(const std::vector<std::string>& files) {
  int result = status::done;
  for (const std::string& file : files) {
    try {
      const KernelFile checked(file);
    } catch (const Error& error) {
      result = std::max(result, report(error));
    }
  }
  return result;
}

void compile(const CompileOptions& options) {
  const std::vector<Assignment> assignments = parse_assignments(options.overrides);
  if (options.output && same_file(*options.output, options.file)) {
    throw UsageError(formatted("-o would replace the source '{}'", options.file));
  }
  const KernelFile file(options.file);
  for (const std::string& module : file.info().imports) {
    if (!options.output || !same_file(*options.output, module)) continue;
    throw UsageError(formatted("-o would replace the imported source '{}'", module));
  }
  for (const Assignment& assignment : assignments) {
    if (file.has_override(assignment.name)) continue;
    const std::vector<std::string>& known = file.info().overrides;
    fail(ErrorCode::invalid_argument, "'{}' has no override '{}'{}", options.file, assignment.name,
         did_you_mean(assignment.name, std::vector<std::string_view>(known.begin(), known.end())));
  }
  const Target target = target_named(options.target);
  const KernelOptions how = file.options(options.entry, assignments);
  const std::string code = compile_source(file.text(), target, how);
  if (options.time) report_time([&] { compile_source(file.text(), target, how); });
  if (options.output) {
    write_file(*options.output, code);
  } else {
    print(code);
  }
}

}  // namespace weft::cli
