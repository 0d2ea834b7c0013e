#include "cli/outputs.hpp"

#include <cctype>
#include <deque>
#include <filesystem>

#include "array/npy/npy.hpp"
#include "base/file.hpp"
#include "base/format.hpp"
#include "cli/png.hpp"

namespace weft::cli {
namespace {

/// Any other name gets a `.npy` file, which a picture's name would only disguise.
void refuse_other_pictures(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(letter & 0xFF));
  for (const char* other : {".bmp", ".exr", ".gif", ".jpeg", ".jpg", ".tif", ".tiff", ".webp"}) {
    if (extension != other) continue;
    fail(ErrorCode::invalid_argument, "cannot save '{}': pictures are saved only as .png", path);
  }
}

}  // namespace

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
  for (const Output& output : outputs) refuse_other_pictures(output.path);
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
