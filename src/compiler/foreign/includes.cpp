#include "compiler/foreign/includes.hpp"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "base/file.hpp"
#include "compiler/wgsl/reporter.hpp"

namespace weft::foreign {
namespace {

constexpr wgsl::Limit included_files{"included files", 1024};

bool take(std::string_view& line, std::string_view word) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t\xEF\xBB\xBF"), line.size()));
  if (!line.starts_with(word)) return false;
  line.remove_prefix(word.size());
  return true;
}

std::vector<std::string> paths_named_in(const Source& source) {
  std::vector<std::string> paths;
  for (std::string_view rest = source.text; !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (take(line, "#") && take(line, "include") && take(line, "\"")) {
      paths.push_back(included_path(source.file, line.substr(0, line.find('"'))));
    }
  }
  return paths;
}

}  // namespace

std::string included_path(std::string_view from, std::string_view name) {
  return (std::filesystem::path(from).parent_path() / name).lexically_normal().string();
}

Source with_includes(Source source) {
  const wgsl::Reporter reporter(source);
  std::uint64_t bytes = source.text.size();
  reporter.require_within(wgsl::limits::source_size, bytes, {1, 1});
  for (std::uint32_t index = 0; index <= source.imports.size(); ++index) {
    for (const std::string& path : paths_named_in(source.at({.file = index}))) {
      std::error_code missing;
      const std::uintmax_t size = std::filesystem::file_size(path, missing);
      if (missing || std::ranges::count(source.imports, path, &Source::file) > 0) continue;
      reporter.require_within(wgsl::limits::source_size, bytes += size, {1, 1, index});
      reporter.require_within(included_files, source.imports.size() + 1, {1, 1, index});
      source.imports.push_back({path, read_file(path)});
    }
  }
  return source;
}

}  // namespace weft::foreign
