#pragma once

#include <mutex>

namespace weft::arrays {

/// Locks the graph, which is one for the process. A thread may lock it again.
std::unique_lock<std::recursive_mutex> lock_graph();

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
