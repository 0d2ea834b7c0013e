#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace weft::arrays {

/// The start of a library kernel's source. Writing its head takes longer than a dispatch does, so
/// that is put off until the kernel proves to be new.
class Prelude {
 public:
  /// One that is all there.
  Prelude(std::string text) : tail_(std::move(text)) {}
  /// The same `facts` must give the same head. What `head` refers to must outlive this.
  Prelude(const std::string& facts, std::function<std::string()> head)
      : facts_(std::to_string(facts.size()) + ':' + facts), head_(std::move(head)) {}

  friend Prelude operator+(Prelude prelude, std::string_view more) {
    prelude.tail_ += more;
    return prelude;
  }

  /// What tells it from any other prelude.
  std::string key() const { return facts_ + tail_; }
  std::string text() const { return head_ ? head_() + tail_ : tail_; }

 private:
  std::string facts_;
  std::function<std::string()> head_;
  std::string tail_;
};

}  // namespace weft::arrays
