#pragma once

#include <mutex>

namespace weft::arrays {

/// Lets a thread act for the one that holds `lock_graph` and waits for it: while this lasts,
/// `lock_graph` takes no lock on this thread. Deputies take turns by `turn`.
class Deputy {
 public:
  explicit Deputy(std::mutex& turn);
  Deputy(const Deputy&) = delete;
  Deputy& operator=(const Deputy&) = delete;
  ~Deputy();

 private:
  std::lock_guard<std::mutex> turn_;
};

}  // namespace weft::arrays
