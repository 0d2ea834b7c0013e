#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/file.hpp"

// The part of the ZIP format that `.npz` uses: stored and deflated members, and ZIP64. An error
// gives the cause, and leaves naming the file to the caller.

namespace weft::npy {

/// A file in an archive.
struct Member {
  std::string name;
  std::uint64_t offset = 0;  ///< Of its local header.
  std::uint64_t size = 0;    ///< Of its contents.
  std::uint64_t packed_size = 0;
  std::uint32_t checksum = 0;
  std::uint16_t method = 0;
  std::uint16_t flags = 0;

  bool deflated() const { return method == 8; }
};

/// The archive's directory.
std::vector<Member> list_members(std::span<const std::byte> archive);

/// A member's bytes as they lie in the archive, once it is clear that they could hold its size.
std::span<std::byte> packed_bytes(std::span<std::byte> archive, const Member& member);

/// Fills `contents` with the start of what `packed` inflates to.
void inflate_into(std::span<const std::byte> packed, std::span<std::byte> contents);

/// An error unless `contents` have the member's checksum.
void verify(const Member& member, std::span<const std::byte> contents);

/// Writes an archive from its start to its end, with no going back, so that a pipe can take it.
class ZipWriter {
 public:
  using Sink = std::function<void(std::span<const std::byte>)>;

  explicit ZipWriter(AtomicFile& file) : file_(file) {}

  /// Adds a member with all that `produce` passes to its sink.
  void add(std::string name, bool deflated, const std::function<void(const Sink&)>& produce);
  /// Writes the directory.
  void finish();

 private:
  void put(std::span<const std::byte> bytes);

  AtomicFile& file_;
  std::uint64_t written_ = 0;
  std::vector<Member> members_;
};

/// The first four bytes of each kind of record.
namespace signature {
inline constexpr std::uint32_t local_header = 0x04034b50;
inline constexpr std::uint32_t descriptor = 0x08074b50;
inline constexpr std::uint32_t directory_entry = 0x02014b50;
inline constexpr std::uint32_t end64 = 0x06064b50;
inline constexpr std::uint32_t locator64 = 0x07064b50;
inline constexpr std::uint32_t end = 0x06054b50;
}  // namespace signature

/// In a field of 32 bits, says that the value is in a ZIP64 record.
inline constexpr std::uint32_t in_zip64 = UINT32_MAX;

}  // namespace weft::npy
