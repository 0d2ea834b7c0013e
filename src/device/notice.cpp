#include "device/notice.hpp"

#include <mutex>
#include <utility>

#include "weft/notice.hpp"

namespace weft {
namespace {

struct Listener {
  std::mutex mutex;
  std::function<void(std::string_view)> handler;
};

/// Never destroyed, so that it is there for the destructors of globals.
Listener& listener() {
  static auto* const instance = new Listener;
  return *instance;
}

}  // namespace

void set_notice_handler(std::function<void(std::string_view message)> handler) {
  const std::lock_guard lock(listener().mutex);
  std::swap(listener().handler, handler);
}

void detail::notify(std::string_view message) {
  std::unique_lock lock(listener().mutex);
  const auto handler = listener().handler;
  lock.unlock();
  if (handler) handler(message);
}

}  // namespace weft
