#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include "weft/notice.hpp"

namespace weft::test {

/// Gives Weft's notices to `handler` while it lives.
class NoticeScope {
 public:
  explicit NoticeScope(std::function<void(std::string_view)> handler) {
    set_notice_handler(std::move(handler));
  }
  NoticeScope(const NoticeScope&) = delete;
  NoticeScope& operator=(const NoticeScope&) = delete;
  ~NoticeScope() { set_notice_handler({}); }
};

}  // namespace weft::test
