#include "cli/outputs.hpp"

#include <deque>
#include <filesystem>

#include "array/npy/npy.hpp"
#include "base/file.hpp"
#include "cli/png.hpp"

namespace weft::cli {

void require_writable(const std::string& path) {
  // Opening and closing a pipe would tell its reader that nothing more is coming.
  std::error_code ignored;
  if (!std::filesystem::is_fifo(path, ignored)) const AtomicFile discarded(path);
}

bool same_file(const std::string& first, const std::string& second) {
  const auto resolved = [](const std::string& path) {
    std::error_code error;
    auto whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    return error ? path : whole.string();
  };
  return resolved(first) == resolved(second);
}

void save_together(const std::vector<Output>& outputs) {
  std::deque<AtomicFile> files;
  for (const Output& output : outputs) {
    AtomicFile& file = files.emplace_back(output.path);
    if (is_png_path(output.path)) {
      file.write(encode_png(output.array, output.path));
    } else {
      npy::write(file, output.array);
    }
  }
  for (AtomicFile& file : files) file.commit();
}

std::vector<std::byte> bytes_of(const Array& array) {
  array.eval();
  std::vector<std::byte> bytes(array.size_bytes());
  array.read_bytes(bytes);
  return bytes;
}

}  // namespace weft::cli
