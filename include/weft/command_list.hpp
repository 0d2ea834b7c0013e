#pragma once

#include <cstddef>
#include <memory>

#include "weft/kernel.hpp"

namespace weft {

namespace detail {
class Recording;
}

/// Work that is recorded once and queued any number of times, for less than running it again.
/// The list keeps alive all that it refers to.
class CommandList {
 public:
  /// No list; using it is an error.
  CommandList() = default;

  /// Checks and records a dispatch, and returns the command's number, counted from 0.
  std::size_t run(const Kernel& kernel, const Grid& grid, Arguments arguments = {});
  /// Records a copy between slices of one size, and returns the command's number.
  std::size_t copy(const RawBuffer& destination, const RawBuffer& source);
  /// Records setting every byte to `value`, and returns the command's number.
  std::size_t fill(const RawBuffer& destination, std::byte value);

  /// Replaces some arguments of one recorded dispatch, from now on.
  void set(std::size_t command, Arguments arguments);
  /// Queues the commands in order. Each of `arguments` first replaces, from now on, the argument
  /// of that name in every dispatch that has one.
  void replay(Arguments arguments = {});

  /// The number of commands.
  std::size_t size() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::Recording> state_;
};

}  // namespace weft
