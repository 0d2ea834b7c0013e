#include "compiler/wgsl/modules.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "base/file.hpp"
#include "compiler/wgsl/syntax/imports.hpp"

namespace weft::wgsl {
namespace {

class Loader {
 public:
  Loader(Source& source, std::span<const ModuleSource> modules)
      : source_(source), modules_(modules), reporter_(source), bytes_(source.text.size()) {}

  void run() {
    // The syntax tree points into the texts, which must therefore never move.
    source_.imports.reserve(limits::modules.most);
    Program program;
    parse_with_imports(reporter_, program, [&](std::span<const std::string> names, Location where) {
      return find(names, where);
    });
  }

 private:
  std::optional<std::uint32_t> find(std::span<const std::string> names, Location where) {
    for (const std::string& name : names) {
      if (const auto known = find_source(source_, {&name, 1})) return known;
      std::optional<std::string> text = &name == names.data() ? given(name) : read(name, where);
      if (!text) continue;
      bytes_ += text->size();
      reporter_.require_within(limits::source_size, bytes_, where);
      reporter_.require_within(limits::modules, source_.imports.size() + 1, where);
      source_.imports.push_back({name, std::move(*text)});
      return static_cast<std::uint32_t>(source_.imports.size());
    }
    return std::nullopt;
  }

  std::optional<std::string> given(const std::string& path) const {
    const auto found = std::ranges::find(modules_, path, &ModuleSource::path);
    return found == modules_.end() ? std::nullopt : std::optional(found->text);
  }

  // Only a regular file has a size, so a pipe or a device is never opened.
  std::optional<std::string> read(const std::string& file, Location where) const {
    std::error_code absent;
    const std::uint64_t size = std::filesystem::file_size(file, absent);
    if (absent) return std::nullopt;
    reporter_.require_within(limits::source_size, size, where);
    try {
      return read_file(file);
    } catch (const Error& error) {
      fail_at(source_, where, error.what(), error.code());
    }
  }

  Source& source_;
  std::span<const ModuleSource> modules_;
  Reporter reporter_;
  std::uint64_t bytes_;
};

}  // namespace

Source with_imports(Source source, std::span<const ModuleSource> modules) {
  if (!may_import(source.text)) return source;
  Loader(source, modules).run();
  source.imports.shrink_to_fit();
  return source;
}

}  // namespace weft::wgsl
