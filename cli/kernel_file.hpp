#pragma once

#include <string>

#include "cli/values.hpp"
#include "weft/compile.hpp"

namespace weft::cli {

/// A kernel's source file that has been read and found valid.
class KernelFile {
 public:
  /// Tells the user of the source's warnings, and throws its first error.
  explicit KernelFile(const std::string& path, std::vector<std::string> defines = {});

  const std::string& text() const { return text_; }
  const SourceInfo& info() const { return info_; }
  /// Whether `name` is an override's name, or a number that could be its `@id`.
  bool has_override(const std::string& name) const;
  /// Fails if writing `output` would replace a file that the source imports.
  void require_not_imported(const std::string& output) const;
  /// Fails unless each of `assignments` sets an override.
  void require_overrides(const std::vector<Assignment>& assignments) const;
  /// The options for `entry`, with those of `assignments` that set overrides.
  KernelOptions options(const std::string& entry, const std::vector<Assignment>& assignments) const;

 private:
  std::string path_;
  std::string text_;
  std::vector<std::string> defines_;
  SourceInfo info_;
};

}  // namespace weft::cli
