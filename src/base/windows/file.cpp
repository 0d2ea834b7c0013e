#include "base/file.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/format.hpp"
#include "base/spill.hpp"
#include "base/windows/api.hpp"

namespace weft {
namespace {

using namespace windows;

// Others may then rename or remove a file while it is open, as they may elsewhere.
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr std::size_t most_per_call = std::size_t{1} << 30;

[[noreturn]] void fail_on(std::string_view action, const std::string& path,
                          DWORD cause = ::GetLastError()) {
  fail(ErrorCode::io, "cannot {} '{}': {}", action, path, message_of(cause));
}

HANDLE open(const std::string& path, DWORD access, DWORD creation = OPEN_EXISTING,
            DWORD flags = FILE_ATTRIBUTE_NORMAL) {
  return ::CreateFileW(widen(path).c_str(), access, share_all, nullptr, creation, flags, nullptr);
}

/// A file that is open for reading.
class Input {
 public:
  explicit Input(const std::string& path, DWORD access = 0, DWORD flags = FILE_ATTRIBUTE_NORMAL)
      : path_(path), handle_(own(open(path, GENERIC_READ | access, OPEN_EXISTING, flags))) {
    if (!handle_) fail_on("read", path);
  }

  HANDLE handle() const { return handle_.get(); }

  std::size_t known_size() const {
    LARGE_INTEGER size{};
    const bool known =
        ::GetFileType(handle()) == FILE_TYPE_DISK && ::GetFileSizeEx(handle(), &size);
    return known ? size.QuadPart : 0;
  }

  template <class Bytes>
  Bytes read_all() const {
    Bytes bytes(known_size() + 4096, {});
    std::size_t used = 0;
    for (DWORD count = 1; count != 0; used += count) {
      if (used == bytes.size()) bytes.resize(2 * used);
      const auto room = static_cast<DWORD>(std::min(bytes.size() - used, most_per_call));
      if (::ReadFile(handle(), bytes.data() + used, room, &count, nullptr)) continue;
      if (::GetLastError() != ERROR_BROKEN_PIPE) fail_on("read", path_);
      break;
    }
    bytes.resize(used);
    return bytes;
  }

 private:
  std::string path_;
  Handle handle_;
};

/// The path of an open file, with links followed.
std::string final_path(HANDLE file, const std::string& otherwise) {
  std::wstring path(::GetFinalPathNameByHandleW(file, nullptr, 0, 0), L'\0');
  const DWORD length = ::GetFinalPathNameByHandleW(file, path.data(), path.size(), 0);
  return length == 0 || length >= path.size() ? otherwise : narrow({path.data(), length});
}

int descriptor_of(Handle file) {
  return ::_open_osfhandle(reinterpret_cast<std::intptr_t>(file.release()), _O_WRONLY);
}

HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(::_get_osfhandle(descriptor)); }

std::int64_t nanoseconds_of(const FILETIME& time) {
  constexpr std::int64_t ticks_before_1970 = 116'444'736'000'000'000;
  return ((std::int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime) - ticks_before_1970) * 100;
}

bool is_regular(DWORD attributes) {
  return (attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) == 0;
}

}  // namespace

std::string read_file(const std::string& path) { return Input(path).read_all<std::string>(); }

MappedFile::MappedFile(const std::string& path) {
  const Input input(path);
  if (const std::size_t size = input.known_size(); size > 0) {
    const Handle mapping =
        own(::CreateFileMappingW(input.handle(), nullptr, PAGE_WRITECOPY, 0, 0, nullptr));
    void* start = mapping ? ::MapViewOfFile(mapping.get(), FILE_MAP_COPY, 0, 0, size) : nullptr;
    if (start != nullptr) {
      bytes_ = {static_cast<std::byte*>(start), size};
      mapped_ = true;
      note_clean_mapping(bytes_);
      return;
    }
    const DWORD cause = ::GetLastError();
    if (cause == ERROR_NOT_ENOUGH_MEMORY || cause == ERROR_COMMITMENT_LIMIT) fail_on("map", path);
  }
  copy_ = input.read_all<std::vector<std::byte>>();
  bytes_ = copy_;
}

MappedFile::~MappedFile() {
  if (!mapped_) return;
  note_dirty_mapping(bytes_.data());
  ::UnmapViewOfFile(bytes_.data());
}

// A new file takes its folder's permissions, which in a user's profile are that user's alone.
AtomicFile::AtomicFile(std::string path, Access access) : path_(std::move(path)), target_(path_) {
  if (path_.empty()) fail_on("write", path_, ERROR_PATH_NOT_FOUND);
  if (access == Access::usual) {
    Handle existing = own(open(path_, GENERIC_WRITE));
    if (!existing && ::GetLastError() != ERROR_FILE_NOT_FOUND) fail_on("write", path_);
    if (existing && ::GetFileType(existing.get()) != FILE_TYPE_DISK) {
      descriptor_ = descriptor_of(std::move(existing));
      return;
    }
    if (existing) target_ = final_path(existing.get(), path_);
  }
  static std::atomic<std::uint64_t> serial = 0;
  const std::string folder = target_.substr(0, target_.find_last_of("/\\:") + 1);
  while (true) {
    std::string name = formatted("{}.weft-{}-{}.tmp", folder, ::GetCurrentProcessId(), serial++);
    if (Handle file = own(open(name, GENERIC_WRITE, CREATE_NEW))) {
      descriptor_ = descriptor_of(std::move(file));
      temporary_ = std::move(name);
      return;
    }
    if (::GetLastError() != ERROR_FILE_EXISTS) fail_on("write", path_);
  }
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) ::_close(descriptor_);
  if (!temporary_.empty()) remove_file(temporary_);
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  if (descriptor_ < 0) fail_on("write", path_, ERROR_INVALID_HANDLE);
  for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
    const auto size = static_cast<DWORD>(std::min(bytes.size(), most_per_call));
    if (::WriteFile(handle_of(descriptor_), bytes.data(), size, &count, nullptr)) continue;
    // Closed, so that a later `commit` cannot publish part of the contents.
    const DWORD cause = ::GetLastError();
    ::_close(std::exchange(descriptor_, -1));
    fail_on("write", path_, cause);
  }
}

void AtomicFile::commit() {
  if (descriptor_ < 0) fail_on("write", path_, ERROR_INVALID_HANDLE);
  if (::_close(std::exchange(descriptor_, -1)) != 0) fail_on("write", path_);
  if (temporary_.empty()) return;
  if (!::MoveFileExW(widen(temporary_).c_str(), widen(target_).c_str(),
                     MOVEFILE_REPLACE_EXISTING)) {
    fail_on("write", path_);
  }
  temporary_.clear();
}

std::vector<FileEntry> list_files(const std::string& folder) {
  std::vector<FileEntry> files;
  WIN32_FIND_DATAW entry{};
  const HANDLE search = ::FindFirstFileW(widen(folder + "/*").c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE) return files;
  const std::unique_ptr<void, decltype(&::FindClose)> closer(search, ::FindClose);
  do {
    if (!is_regular(entry.dwFileAttributes)) continue;
    files.push_back({narrow(entry.cFileName),
                     std::uint64_t{entry.nFileSizeHigh} << 32 | entry.nFileSizeLow,
                     nanoseconds_of(entry.ftLastWriteTime)});
  } while (::FindNextFileW(search, &entry));
  return files;
}

void make_private_folder(const std::string& path) {
  for (std::size_t end = path.find_first_of("/\\", 1); end != std::string::npos;
       end = path.find_first_of("/\\", end + 1)) {
    ::CreateDirectoryW(widen(path.substr(0, end)).c_str(), nullptr);
  }
  if (!::CreateDirectoryW(widen(path).c_str(), nullptr) &&
      ::GetLastError() != ERROR_ALREADY_EXISTS) {
    fail_on("make the folder", path);
  }
}

// The folder's permissions, and not the file's owner, are what keeps other users out here.
std::optional<std::string> use_private_file(const std::string& path) {
  try {
    const Input input(path, FILE_WRITE_ATTRIBUTES, FILE_FLAG_OPEN_REPARSE_POINT);
    BY_HANDLE_FILE_INFORMATION status{};
    if (!::GetFileInformationByHandle(input.handle(), &status) ||
        !is_regular(status.dwFileAttributes)) {
      return std::nullopt;
    }
    FILETIME now{};
    ::GetSystemTimeAsFileTime(&now);
    ::SetFileTime(input.handle(), nullptr, nullptr, &now);
    return input.read_all<std::string>();
  } catch (const Error&) {
    return std::nullopt;
  }
}

void remove_file(const std::string& path) { ::DeleteFileW(widen(path).c_str()); }

}  // namespace weft
