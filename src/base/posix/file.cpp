#include "base/file.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdio>
#include <memory>
#include <system_error>
#include <tuple>
#include <utility>

#include "base/format.hpp"
#include "base/spill.hpp"

namespace weft {
namespace {

using Status = struct stat;

[[noreturn]] void fail_on(std::string_view action, const std::string& path, int cause = errno) {
  fail(ErrorCode::io, "cannot {} '{}': {}", action, path, std::generic_category().message(cause));
}

/// A file that is open for reading.
class Input {
 public:
  explicit Input(const std::string& path, int flags = 0)
      : path_(path), descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | flags)) {
    if (descriptor_ < 0) fail_on("read", path);
    if (::fstat(descriptor_, &status_) != 0) status_ = {};
  }
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() { ::close(descriptor_); }

  int descriptor() const { return descriptor_; }
  const Status& status() const { return status_; }
  std::size_t known_size() const { return S_ISREG(status_.st_mode) ? status_.st_size : 0; }

  template <class Bytes>
  Bytes read_all() const {
    // A device such as /dev/zero has no end.
    constexpr std::size_t most_from_device = std::size_t{1} << 28;
    Bytes bytes(known_size() + 4096, {});
    std::size_t used = 0;
    while (true) {
      if (S_ISCHR(status_.st_mode) && used > most_from_device) fail_on("read", path_, EFBIG);
      if (used == bytes.size()) bytes.resize(2 * used);
      const ssize_t count = ::read(descriptor_, bytes.data() + used, bytes.size() - used);
      if (count == 0) break;
      if (count < 0 && errno != EINTR) fail_on("read", path_);
      used += std::max<ssize_t>(count, 0);
    }
    bytes.resize(used);
    return bytes;
  }

 private:
  std::string path_;
  int descriptor_;
  Status status_{};
};

/// Everything up to and including the last slash.
std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

/// The descriptor of this process that `path` stands for, as /dev/fd/1 does.
std::optional<int> descriptor_named(std::string_view path) {
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (!path.starts_with(folder)) continue;
    int number = 0;
    const char* last = path.data() + path.size();
    const auto [end, error] = std::from_chars(path.data() + folder.size(), last, number);
    if (error == std::errc() && end == last) return number;
  }
  return std::nullopt;
}

/// Where `path` leads, whether or not a file is there yet. The name of a descriptor ends the way.
std::string follow_links(const std::string& path) {
  std::string current = path;
  for (int depth = 0; depth < 40; ++depth) {
    if (descriptor_named(current)) return current;
    std::string link(PATH_MAX, '\0');
    const ssize_t length = ::readlink(current.c_str(), link.data(), link.size());
    if (length <= 0) return current;
    link.resize(length);
    current = link.starts_with('/') ? link : folder_of(current) + link;
  }
  fail_on("write", path, ELOOP);
}

/// Calls `create` with names beside `target` until one is free, and gives that name.
template <class Create>
std::string create_temporary(const std::string& path, const std::string& target, Create create) {
  static std::atomic<std::uint64_t> serial = 0;
  while (true) {
    std::string name = formatted("{}.weft-{}-{}.tmp", folder_of(target), ::getpid(), serial++);
    if (create(name.c_str())) return name;
    if (errno != EEXIST) fail_on("write", path);
  }
}

/// A file in `folder` that has no name yet, so that a process that is killed leaves nothing behind.
/// -1 where the system cannot make one, or could not name it later.
int open_unnamed([[maybe_unused]] const std::string& folder, [[maybe_unused]] mode_t mode) {
#ifdef O_TMPFILE
  if (::access("/proc/self/fd", X_OK) == 0) {
    return ::open((folder + ".").c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
  }
#endif
  return -1;
}

}  // namespace

std::string read_file(const std::string& path) { return Input(path).read_all<std::string>(); }

MappedFile::MappedFile(const std::string& path) {
  const Input input(path);
  if (const std::size_t size = input.known_size(); size > 0) {
    void* start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE,
                         input.descriptor(), 0);
    if (start != MAP_FAILED) {
      bytes_ = {static_cast<std::byte*>(start), size};
      mapped_ = true;
      note_clean_mapping(bytes_);
      return;
    }
    if (errno == ENOMEM) fail_on("map", path);
  }
  copy_ = input.read_all<std::vector<std::byte>>();
  bytes_ = copy_;
}

MappedFile::~MappedFile() {
  if (!mapped_) return;
  note_dirty_mapping(bytes_.data());
  ::munmap(bytes_.data(), bytes_.size());
}

AtomicFile::AtomicFile(std::string path, Access access) : path_(std::move(path)) {
  if (path_.empty()) fail_on("write", path_, ENOENT);
  const bool usual = access == Access::usual;
  std::string target = usual ? follow_links(path_) : path_;
  Status existing{};
  const bool exists = usual && ::stat(path_.c_str(), &existing) == 0;
  // Replacing the file behind a descriptor would lose what others write through it.
  const std::optional<int> given = usual ? descriptor_named(target) : std::nullopt;
  if (given || (exists && !S_ISREG(existing.st_mode))) {
    descriptor_ =
        given ? ::fcntl(*given, F_DUPFD_CLOEXEC, 0) : ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail_on("write", path_);
    return;
  }
  if (exists && ::access(path_.c_str(), W_OK) != 0) fail_on("write", path_);

  target_ = std::move(target);
  const mode_t mode = !usual || exists ? 0600 : 0666;
  descriptor_ = open_unnamed(folder_of(target_), mode);
  if (descriptor_ < 0) {
    temporary_ = create_temporary(path_, target_, [&](const char* name) {
      descriptor_ = ::open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
      return descriptor_ >= 0;
    });
  }
  if (exists) {
    // Only some users may give a file away, and only some file systems keep modes.
    std::ignore = ::fchown(descriptor_, existing.st_uid, existing.st_gid);
    ::fchmod(descriptor_, existing.st_mode & 0777);
  }
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) remove_file(temporary_);
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) {
      // Closed, so that a later `commit` cannot publish part of the contents.
      const int cause = errno;
      ::close(std::exchange(descriptor_, -1));
      fail_on("write", path_, cause);
    }
    bytes = bytes.subspan(std::max<ssize_t>(count, 0));
  }
}

void AtomicFile::commit() {
  if (descriptor_ >= 0 && !target_.empty() && temporary_.empty()) {
    // A link cannot replace a file, so an unnamed one takes a temporary name first.
    const std::string self = formatted("/proc/self/fd/{}", descriptor_);
    temporary_ = create_temporary(path_, target_, [&](const char* name) {
      return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
  }
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_on("write", path_);
  if (temporary_.empty()) return;
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail_on("write", path_);
  temporary_.clear();
}

std::vector<FileEntry> list_files(const std::string& folder) {
  std::vector<FileEntry> files;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(folder.c_str()), ::closedir);
  if (!listing) return files;
  while (const dirent* entry = ::readdir(listing.get())) {
    Status status{};
    if (::fstatat(::dirfd(listing.get()), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !S_ISREG(status.st_mode)) {
      continue;
    }
#ifdef __APPLE__
    const timespec& modified = status.st_mtimespec;
#else
    const timespec& modified = status.st_mtim;
#endif
    files.push_back({entry->d_name, static_cast<std::uint64_t>(status.st_size),
                     modified.tv_sec * 1'000'000'000 + modified.tv_nsec});
  }
  return files;
}

void make_private_folder(const std::string& path) {
  for (std::size_t end = path.find('/', 1); end != std::string::npos;
       end = path.find('/', end + 1)) {
    ::mkdir(path.substr(0, end).c_str(), 0700);
  }
  if (::mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) fail_on("make the folder", path);
}

std::optional<std::string> use_private_file(const std::string& path) {
  try {
    const Input input(path, O_NOFOLLOW | O_NONBLOCK);
    const Status& status = input.status();
    if (!S_ISREG(status.st_mode) || status.st_uid != ::geteuid() ||
        (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
      return std::nullopt;
    }
    ::futimens(input.descriptor(), nullptr);
    return input.read_all<std::string>();
  } catch (const Error&) {
    return std::nullopt;
  }
}

void remove_file(const std::string& path) { ::unlink(path.c_str()); }

}  // namespace weft
