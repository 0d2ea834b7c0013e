#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <system_error>

// What posix/ and windows/ supply to the portable files of this folder, and to nothing else.

namespace weft::system {

/// The folder in which this user's programs keep their caches, if there is one.
std::optional<std::string> user_cache_folder();

/// Runs `work`, so that the threads that it starts take no signals but for their own faults.
void without_signals(const std::function<void()>& work) noexcept;

/// `TMPDIR`, or else the system's folder for large temporary files.
std::string spill_folder();

/// Maps a new file in `folder` that is gone once it is unmapped. Sets `error` if it cannot.
std::byte* map_new_file(const std::string& folder, std::uint64_t size, std::error_code& error);

/// Undoes `map_new_file`.
void unmap_file(std::byte* start, std::uint64_t size);

/// Lets pages of a mapped file leave this process's memory. `start` is the start of a page.
void drop_pages(std::byte* start, std::uint64_t size);

}  // namespace weft::system
