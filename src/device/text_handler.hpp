#pragma once

#include <functional>
#include <mutex>
#include <string_view>
#include <utility>

namespace weft::detail {

/// A function of the user's that takes text, and that any thread may replace. It is called and
/// destroyed outside the lock, since it may call Weft.
class TextHandler {
 public:
  using Function = std::function<void(std::string_view)>;

  void set(Function function) {
    const std::lock_guard lock(mutex_);
    std::swap(function_, function);
  }
  /// A copy to call; empty if there is none.
  Function get() const {
    const std::lock_guard lock(mutex_);
    return function_;
  }

 private:
  mutable std::mutex mutex_;
  Function function_;
};

}  // namespace weft::detail
