#pragma once

#include <cstdint>
#include <memory>

namespace weft::interpreter {

/// A vector clock: a time for each key, which is 0 for most. Clocks share what they have in common,
/// so a chain of n hand-overs, each of which knows all before it, costs n log n and not n squared.
class Clock {
 public:
  Clock() = default;
  /// A clock with one time.
  Clock(std::uint64_t key, std::uint32_t time);

  /// The time for `key`.
  std::uint32_t at(std::uint64_t key) const;
  /// Takes the later time for each key.
  void include(const Clock& other) { root_ = merged(root_, other.root_); }

 private:
  struct Tree;
  using Link = std::shared_ptr<const Tree>;

  static Link merged(const Link& a, const Link& b);

  Link root_;
};

}  // namespace weft::interpreter
