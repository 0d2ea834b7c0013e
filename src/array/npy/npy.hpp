#pragma once

#include <memory>
#include <span>
#include <string>

#include "base/file.hpp"
#include "weft/array.hpp"

namespace weft::npy {

/// The array in the bytes of a `.npy` file, which `owner` keeps and which this may change. An error
/// leaves naming the file to the caller.
Array array_in(std::shared_ptr<const void> owner, std::span<std::byte> file);

/// Whether `file` starts as an `.npz` archive does.
bool is_archive(std::span<const std::byte> file);

/// The array of an archive that holds just one.
Array only_array(const std::string& path, std::shared_ptr<MappedFile> file);

/// `save` without its commit, for a caller that puts several files in place together.
void write(AtomicFile& file, const Array& array);

}  // namespace weft::npy
