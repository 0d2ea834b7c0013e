#include <algorithm>

#include "base/file.hpp"
#include "base/format.hpp"
#include "base/suggest.hpp"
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
  for (const Assignment& assignment : assignments) {
    if (file.has_override(assignment.name)) continue;
    const std::vector<std::string>& known = file.info().overrides;
    fail(ErrorCode::invalid_argument, "'{}' has no override '{}'{}", options.file, assignment.name,
         did_you_mean(assignment.name, std::vector<std::string_view>(known.begin(), known.end())));
  }
  const std::string code = compile_source(file.text(), target_named(options.target),
                                          file.options(options.entry, assignments));
  if (options.output) {
    write_file(*options.output, code);
  } else {
    print(code);
  }
}

}  // namespace weft::cli
