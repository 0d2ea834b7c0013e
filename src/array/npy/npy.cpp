#include "array/npy/npy.hpp"

#include <algorithm>
#include <memory>

#include "array/graph/types.hpp"
#include "array/npy/header.hpp"
#include "base/format.hpp"
#include "base/spill.hpp"
#include "weft/npy.hpp"

namespace weft {
namespace {

template <std::size_t Size>
void reverse_each(std::span<std::byte> data) {
  for (std::size_t at = 0; at < data.size(); at += Size)
    std::ranges::reverse(data.subspan(at, Size));
}

/// Puts the elements into the form that kernels expect. Only the pages that this changes stop
/// being shared with the file.
void make_native(const npy::Header& header, std::span<std::byte> data) {
  const auto is_odd_truth = [](std::byte b) { return b > std::byte{1}; };
  if (header.dtype == DType::boolean && std::ranges::any_of(data, is_odd_truth)) {
    note_dirty_mapping(data.data());
    std::ranges::replace_if(data, is_odd_truth, std::byte{1});
  }
  if (!header.swapped) return;
  note_dirty_mapping(data.data());
  switch (size_of(arrays::part_type(header.dtype))) {
    case 2: return reverse_each<2>(data);
    case 4: return reverse_each<4>(data);
    default: return reverse_each<8>(data);
  }
}

std::vector<std::int64_t> fortran_strides(const Shape& shape) {
  std::vector<std::int64_t> strides;
  std::int64_t stride = 1;
  for (const std::int64_t length : shape) {
    strides.push_back(stride);
    stride *= length;
  }
  return strides;
}

}  // namespace

void npy::write(AtomicFile& file, const Array& array) {
  file.write(write_header(array.dtype(), array.shape()));
  array.read_chunks([&](std::span<const std::byte> chunk) { file.write(chunk); });
}

Array npy::array_in(std::shared_ptr<const void> owner, std::span<std::byte> file) {
  const Header header =
      read_header({reinterpret_cast<const char*>(file.data()), file.size()}, file.size());
  const std::span<std::byte> data = file.subspan(header.data_offset, header.data_bytes);
  make_native(header, data);
  HostMemory memory{
      .owner = std::move(owner), .data = data.data(), .dtype = header.dtype, .shape = header.shape};
  if (header.fortran_order) memory.strides = fortran_strides(header.shape);
  return Array(std::move(memory));
}

Array load(const std::string& path) {
  const auto file = std::make_shared<MappedFile>(path);
  if (npy::is_archive(file->bytes())) return npy::only_array(path, file);
  try {
    return npy::array_in(file, file->bytes());
  } catch (const Error& error) {
    fail(error.code(), "cannot load '{}': {}", path, error.what());
  }
}

void save(const std::string& path, const Array& array) {
  // The new file takes the old one's name, not its contents, so arrays mapped from it stay whole.
  AtomicFile file(path);
  npy::write(file, array);
  file.commit();
}

}  // namespace weft
