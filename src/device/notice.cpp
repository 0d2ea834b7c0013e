#include "device/notice.hpp"

#include <utility>

#include "device/text_handler.hpp"
#include "weft/notice.hpp"

namespace weft {
namespace {

/// Never destroyed, so that it is there for the destructors of globals.
detail::TextHandler& listener() {
  static auto* const instance = new detail::TextHandler;
  return *instance;
}

}  // namespace

void set_notice_handler(std::function<void(std::string_view message)> handler) {
  listener().set(std::move(handler));
}

void detail::notify(std::string_view message) {
  if (const auto handler = listener().get()) handler(message);
}

}  // namespace weft
