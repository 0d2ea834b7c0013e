#include <algorithm>
#include <functional>
#include <vector>

#include "base/file.hpp"
#include "base/format.hpp"
#include "cli/bench/timing.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/kernel_file.hpp"
#include "cli/outputs.hpp"
#include "cli/status.hpp"
#include "compiler/language.hpp"
#include "device/foreign_kernel.hpp"

namespace weft::cli {
namespace {

Target target_named(const std::string& name) {
  if (name == "spirv") return Target::spirv;
  if (name == "cuda") return Target::cuda;
  if (name == "hip") return Target::hip;
  if (name == "opencl") return Target::opencl;
  if (name == "msl") return Target::msl;
  if (name == "hlsl") return Target::hlsl;
  if (name == "ir") return Target::ir;
  fail(ErrorCode::invalid_argument, "'{}' is not a target", name);
}

void report_time(const std::function<void()>& translate) {
  std::vector<double> samples(5);
  for (double& sample : samples) sample = benchmark::milliseconds_of(translate);
  tell(formatted("translated in {:.3f} ms", benchmark::median(samples)));
}

}  // namespace

int check(const std::vector<std::string>& files, const std::vector<std::string>& defines) {
  int result = status::done;
  for (const std::string& file : files) {
    try {
      const KernelFile checked(file, defines);
      const KernelOptions options = checked.options("", {});
      if (language_of(checked.text(), options) == Language::cuda) {
        detail::check_cuda_source(checked.text(), options);
      }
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
  const KernelFile file(options.file, options.defines);
  file.require_not_imported(options.output.value_or(""));
  file.require_overrides(assignments);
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
