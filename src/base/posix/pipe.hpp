#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "base/format.hpp"

namespace weft::system {

/// A pipe that programs started from this one do not inherit.
class Pipe {
 public:
  Pipe() {
    if (!open()) fail(ErrorCode::io, "cannot make a pipe: {}", std::strerror(errno));
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends_) {
      if (end >= 0) ::close(end);
    }
  }

  int reading() const { return ends_[0]; }
  int writing() const { return ends_[1]; }
  void close_writing() { ::close(std::exchange(ends_[1], -1)); }

 private:
  bool open() {
#ifdef __APPLE__
    if (::pipe(ends_.data()) != 0) return false;
    for (const int end : ends_) ::fcntl(end, F_SETFD, FD_CLOEXEC);
    return true;
#else
    return ::pipe2(ends_.data(), O_CLOEXEC) == 0;
#endif
  }

  std::array<int, 2> ends_{};
};

}  // namespace weft::system
