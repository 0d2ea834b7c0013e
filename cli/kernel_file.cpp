#include "cli/kernel_file.hpp"

#include <algorithm>
#include <utility>

#include "base/file.hpp"
#include "base/format.hpp"
#include "base/suggest.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/status.hpp"

namespace weft::cli {

KernelFile::KernelFile(const std::string& path, std::vector<std::string> defines)
    : path_(path),
      text_(read_file(path)),
      defines_(std::move(defines)),
      info_(inspect_source(text_, {.file = path, .defines = defines_})) {
  for (const std::string& warning : info_.warnings) tell(warning);
}

bool KernelFile::has_override(const std::string& name) const {
  return std::ranges::count(info_.overrides, name) > 0 ||
         std::ranges::count(info_.types, name) > 0 ||
         name.find_first_not_of("0123456789") == std::string::npos;
}

void KernelFile::require_not_imported(const std::string& output) const {
  for (const std::string& module : info_.imports) {
    if (output.empty() || !same_file(output, module)) continue;
    throw UsageError(formatted("-o would replace the imported source '{}'", module));
  }
}

void KernelFile::require_overrides(const std::vector<Assignment>& assignments) const {
  for (const Assignment& assignment : assignments) {
    if (has_override(assignment.name)) continue;
    const std::vector<std::string>& known = info_.overrides;
    fail(ErrorCode::invalid_argument, "'{}' has no override '{}'{}", path_, assignment.name,
         did_you_mean(assignment.name, std::vector<std::string_view>(known.begin(), known.end())));
  }
}

KernelOptions KernelFile::options(const std::string& entry,
                                  const std::vector<Assignment>& assignments) const {
  KernelOptions options{.entry = entry, .file = path_, .defines = defines_};
  for (const Assignment& assignment : assignments) {
    if (!has_override(assignment.name)) continue;
    if (std::ranges::count(info_.types, assignment.name) > 0) {
      // A word that is neither a number nor a shape has been taken for a file's name.
      const auto* type = std::get_if<FileValue>(&assignment.value);
      if (type == nullptr) {
        fail(ErrorCode::invalid_argument,
             "the override '{}' takes a type, such as f16 or vec4<u32>", assignment.name);
      }
      options.types.push_back({assignment.name, type->path});
      continue;
    }
    const auto* value = std::get_if<NumbersValue>(&assignment.value);
    if (value == nullptr || value->is_vector) {
      fail(ErrorCode::invalid_argument, "the override '{}' takes one number", assignment.name);
    }
    options.overrides.push_back({assignment.name, value->numbers[0]});
  }
  return options;
}

}  // namespace weft::cli
