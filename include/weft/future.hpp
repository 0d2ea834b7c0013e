#pragma once

#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

namespace weft {

namespace detail {
/// Work that has been queued.
class Pending {
 public:
  virtual ~Pending() = default;
  /// Whether the work has ended, well or not.
  virtual bool ready() = 0;
  /// Blocks until the work has ended, and throws its error if it has one.
  virtual void wait() = 0;
};
}  // namespace detail

/// The result of queued work. Dropping a future neither waits nor cancels.
template <class T>
class Future {
 public:
  /// `take` makes the result, once `pending` has ended.
  Future(std::shared_ptr<detail::Pending> pending, std::function<T()> take)
      : pending_(std::move(pending)), take_(std::move(take)) {}

  /// Whether `get` would return without waiting for the device.
  bool ready() const { return pending_->ready(); }
  /// Waits for this work, and throws its error if it failed.
  void wait() const { pending_->wait(); }
  /// Waits, and returns the result. It can be called again.
  T get() const {
    wait();
    return take_();
  }
  /// A future for `transform` of the result, which runs inside its `get`.
  template <class Transform>
  auto then(Transform transform) const {
    auto take = [first = take_, transform] {
      if constexpr (std::is_void_v<T>) {
        first();
        return transform();
      } else {
        return transform(first());
      }
    };
    return Future<decltype(take())>(pending_, take);
  }

 private:
  std::shared_ptr<detail::Pending> pending_;
  std::function<T()> take_;
};

}  // namespace weft
