#include "cli/kernel_file.hpp"

#include <algorithm>
#include <array>

#include "base/file.hpp"
#include "base/format.hpp"
#include "cli/console.hpp"

namespace weft::cli {

KernelFile::KernelFile(const std::string& path) : path_(path), text_(read_file(path)) {
  constexpr auto other_languages = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{".zsl", "ZSL"}, {".comp", "GLSL"}, {".spv", "SPIR-V"}});
  for (const auto& [extension, language] : other_languages) {
    if (path.ends_with(extension)) {
      fail(ErrorCode::unsupported, "cannot use '{}': {} is not built in yet, only WGSL", path,
           language);
    }
  }
  info_ = check_source(text_, path);
  for (const std::string& warning : info_.warnings) tell(warning);
}

bool KernelFile::has_override(const std::string& name) const {
  return std::ranges::count(info_.overrides, name) > 0 ||
         std::ranges::count(info_.types, name) > 0 ||
         name.find_first_not_of("0123456789") == std::string::npos;
}

KernelOptions KernelFile::options(const std::string& entry,
                                  const std::vector<Assignment>& assignments) const {
  KernelOptions options{.entry = entry, .file = path_};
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
