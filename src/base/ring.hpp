#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace weft {

/// A queue of plain values that, unlike `std::deque`, allocates only when it is longer than ever.
template <class T>
class Ring {
 public:
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  T& front() { return items_[first_]; }
  T& back() { return items_[place_of(size_ - 1)]; }

  void push_back(T item) {
    if (size_ == items_.size()) {
      std::rotate(items_.begin(), items_.begin() + std::exchange(first_, 0), items_.end());
      items_.resize(std::max<std::size_t>(4, 2 * size_));
    }
    items_[place_of(size_++)] = std::move(item);
  }
  void pop_back() { --size_; }
  void pop_front() {
    first_ = place_of(1);
    --size_;
  }

 private:
  std::size_t place_of(std::size_t index) const { return (first_ + index) & (items_.size() - 1); }

  std::vector<T> items_;  ///< A power of two of them.
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace weft
