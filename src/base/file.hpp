#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Every failure here is an `ErrorCode::io` error that names the path and the cause.

namespace weft {

/// The whole of a file, or of a pipe up to its end.
std::string read_file(const std::string& path);

/// A file's contents in memory, private to this process: writing to them never changes the file.
/// What cannot be mapped, such as a pipe, is read instead.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  /// The contents, aligned for any scalar type.
  std::span<std::byte> bytes() const { return bytes_; }

 private:
  std::span<std::byte> bytes_;
  std::vector<std::byte> copy_;
  bool mapped_ = false;
};

/// A file that appears whole, on `commit`, or not at all; until then an existing file stays as it
/// was. A symbolic link is followed, an existing file keeps its permissions, and a read-only one is
/// refused. A device, a pipe or an open descriptor cannot be replaced, and is written directly.
class AtomicFile {
 public:
  /// Who may use the file.
  enum class Access : std::uint8_t {
    usual,  ///< As the existing file allows, or else the umask.
    owner,  ///< Only this user. Whatever is at the path is replaced, not followed.
  };

  /// Fails at once if `path` cannot be written.
  explicit AtomicFile(std::string path, Access access = Access::usual);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  /// Discards the contents unless they were committed.
  ~AtomicFile();

  /// Appends to the contents.
  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  /// Puts the file in place.
  void commit();

 private:
  std::string path_;
  std::string target_;  ///< `path_` with links followed.
  std::string
      temporary_;  ///< Empty when writing directly or to an unnamed file, and after `commit`.
  int descriptor_ = -1;
};

/// Replaces `path` with `contents` through an `AtomicFile`.
void write_file(const std::string& path, std::string_view contents);

/// A regular file in a folder.
struct FileEntry {
  std::string name;
  std::uint64_t bytes = 0;
  std::int64_t modified_nanoseconds = 0;
};

/// The regular files directly in `folder`; none if it cannot be read.
std::vector<FileEntry> list_files(const std::string& folder);

/// Makes `path` and its parents, for this user only, where they are missing.
void make_private_folder(const std::string& path);

/// The contents of a regular file that this user owns and no other can write, which is then marked
/// as modified now. Anything else gives nothing.
std::optional<std::string> use_private_file(const std::string& path);

/// Removes a file if it can.
void remove_file(const std::string& path);

}  // namespace weft
